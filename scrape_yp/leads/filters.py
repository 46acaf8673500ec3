"""Which businesses are wanted. `targets/filter_flags.py` makes this from what a user gives."""

from dataclasses import dataclass, fields, replace
from typing import Self

import msgspec

from scrape_yp.leads.areas import Area


@dataclass(frozen=True, slots=True)
class Filter:
    """Stored as JSON with searches and runs, so a field is never renamed."""

    has_email: bool = False
    has_website: bool | None = None
    new_since: float | None = None
    unique_by: str | None = None  # of those that share this value, the oldest
    words: str | None = None  # each must occur in the name, a category, the place or a contact
    area: Area | None = None  # it also names the towns to search
    located_in: Area | None = None

    @classmethod
    def decode(cls, stored: str) -> Self:
        return msgspec.json.decode(stored, type=cls)

    def encode(self) -> str:
        return msgspec.json.encode(self).decode()

    def known_from_cards(self) -> "Filter":
        """As much of it as can be told before a business's own page is read."""
        return replace(self, has_email=False, unique_by=None, words=None)

    def over(self, earlier: "Filter") -> "Filter":
        """`earlier`, with whatever this one sets."""
        given = (field for field in fields(self) if getattr(self, field.name) != field.default)
        return replace(earlier, **{field.name: getattr(self, field.name) for field in given})
