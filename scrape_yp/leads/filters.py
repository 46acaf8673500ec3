"""Which businesses are wanted. Every door builds its filter here."""

import re
import time
from dataclasses import asdict, dataclass, replace
from datetime import UTC, date, datetime
from typing import Self, TypedDict

from scrape_yp.errors import InputError

UNIQUE_BY = ("phone", "domain", "email")

_UNITS = {"h": 3600, "d": 86400, "w": 7 * 86400}


class FilterFlags(TypedDict, total=False):
    """A filter as a user gives it."""

    has_email: bool
    has_website: bool
    no_website: bool
    new_since: str | date | None
    unique_by: str | None


@dataclass(frozen=True, slots=True)
class Filter:
    """Stored as JSON with searches and runs, so a field is never renamed."""

    has_email: bool = False
    has_website: bool | None = None
    new_since: float | None = None
    unique_by: str | None = None  # of those that share this value, the oldest
    words: str | None = None  # each must occur in the name, a category, the place or a contact

    @classmethod
    def of(cls, flags: FilterFlags) -> Self:
        has_website, no_website = flags.get("has_website"), flags.get("no_website")
        if has_website and no_website:
            raise InputError("No business fits both --has-website and --no-website. Give one.")
        since, unique_by = flags.get("new_since"), flags.get("unique_by")
        if unique_by not in (None, *UNIQUE_BY):
            raise InputError(f"--unique-by cannot be {unique_by!r}. Give {', '.join(UNIQUE_BY)}.")
        return cls(
            has_email=bool(flags.get("has_email")),
            has_website=bool(has_website) if has_website or no_website else None,
            new_since=None if since is None else _moment(str(since)),
            unique_by=unique_by,
        )

    def known_from_cards(self) -> "Filter":
        """As much of it as can be told before a business's own page is read."""
        return Filter(has_website=self.has_website, new_since=self.new_since)

    def over(self, earlier: "Filter") -> "Filter":
        """`earlier`, with whatever this one sets."""
        unset = asdict(Filter())
        return replace(earlier, **{name: v for name, v in asdict(self).items() if v != unset[name]})


def _moment(text: str) -> float:
    if ago := re.fullmatch(r"(\d{1,5}) ?([hdw])", text):
        return time.time() - int(ago[1]) * _UNITS[ago[2]]
    try:
        moment = datetime.fromisoformat(text)
    except ValueError:
        raise InputError(
            f"--new-since cannot be {text!r}. Give a date as 2026-12-01, a time as "
            '"2026-12-01 14:30", or an age as 12h, 7d or 2w.'
        ) from None
    return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()
