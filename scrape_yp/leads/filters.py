"""Which businesses are wanted."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Filter:
    """Which businesses are wanted."""

    has_email: bool = False
    has_website: bool | None = None
    new_since: float | None = None
    unique_by: str | None = None  # phone, domain or email: of those that share one, the oldest
    words: str | None = None  # each must occur in the name, a category, the place or a contact
