"""A filter as a user gives it. Every door builds its `Filter` here."""

import re
import time
from collections.abc import Iterable
from datetime import UTC, date, datetime
from typing import TypedDict

from scrape_yp.errors import InputError
from scrape_yp.leads.filters import Filter
from scrape_yp.targets import areas

UNIQUE_BY = ("phone", "domain", "email")

_UNITS = {"h": 3600, "d": 86400, "w": 7 * 86400}


class AreaFlags(TypedDict, total=False):
    near: str | None
    miles: float | None
    county: str | Iterable[str] | None


class FilterFlags(AreaFlags, total=False):
    has_email: bool
    has_website: bool
    no_website: bool
    new_since: str | date | None
    unique_by: str | None
    located_in: str | Iterable[str] | None


def filter_of(flags: FilterFlags) -> Filter:
    has_website, no_website = flags.get("has_website"), flags.get("no_website")
    if has_website and no_website:
        raise InputError("No business fits both --has-website and --no-website. Give one.")
    since, unique_by, near = flags.get("new_since"), flags.get("unique_by"), flags.get("near")
    if unique_by not in (None, *UNIQUE_BY):
        raise InputError(f"--unique-by cannot be {unique_by!r}. Give {', '.join(UNIQUE_BY)}.")
    return Filter(
        has_email=bool(flags.get("has_email")),
        has_website=bool(has_website) if has_website or no_website else None,
        new_since=None if since is None else _moment(str(since)),
        unique_by=unique_by,
        area=areas.area_of(
            None if near is None else str(near), flags.get("miles"), _texts(flags.get("county"))
        ),
        located_in=areas.location_of(_texts(flags.get("located_in"))),
    )


def _texts(given: object) -> list[str]:
    """One value stands for a list of one. A ZIP may come as a number."""
    if isinstance(given, Iterable) and not isinstance(given, str):
        return list(map(str, given))
    return [] if given is None else [str(given)]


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
