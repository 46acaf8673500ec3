"""A filter as a user gives it. Every door builds its `Filter` here."""

import os
import re
import time
from collections.abc import Iterable
from dataclasses import replace
from datetime import UTC, date, datetime
from pathlib import Path
from typing import Any, Literal, TypedDict

from scrape_yp.errors import InputError
from scrape_yp.leads.company import WebsiteStatus
from scrape_yp.leads.filters import NO_WEBSITE, Filter
from scrape_yp.leads.websites import WebsiteKind
from scrape_yp.settings.layers import flag_of
from scrape_yp.targets import areas, exclusion_file

UNIQUE_BY = ("phone", "domain", "email")
WEBSITE_IS = (NO_WEBSITE, *map(str, WebsiteKind), *map(str, WebsiteStatus))
MOST_LISTS = 10  # each takes two bits of a 64-bit number in `db/sieve.py`

_UNITS = {"h": 3600, "d": 86400, "w": 7 * 86400}
_AGES = "12h, 7d or 2w"

Texts = str | Iterable[str]
File = str | os.PathLike[str]
Files = File | Iterable[File]


class AreaFlags(TypedDict, total=False):
    near: str | None
    miles: float | None
    county: Texts | None


class FilterFlags(AreaFlags, total=False):
    located_in: Texts | None
    has_email: bool
    has_phone: bool
    has_contact: bool
    has_website: bool
    no_website: bool
    website_is: Texts | None
    min_years: int
    min_rating: float | None
    min_reviews: int
    no_chains: bool
    exclude: Files | None
    new_since: str | date | None
    changed_since: str | date | None
    new: bool
    changed: bool
    gone: bool
    not_gone: bool
    include_gone: bool
    merge: bool
    unique_by: Texts | None
    limit: int


def filter_of(flags: FilterFlags) -> Filter:
    """Reads any files."""
    near, lists = flags.get("near"), list(dict.fromkeys(_texts(flags.get("exclude"))))
    _refuse_too_many(len(lists))
    return Filter(
        area=areas.area_of(
            None if near is None else str(near), flags.get("miles"), _texts(flags.get("county"))
        ),
        located_in=areas.location_of(_texts(flags.get("located_in"))),
        has_email=bool(flags.get("has_email")),
        has_phone=bool(flags.get("has_phone")),
        has_contact=bool(flags.get("has_contact")),
        has_website=_either(flags, "has_website", "no_website"),
        website_is=_choices(flags, "website_is", WEBSITE_IS),
        min_years=_number(flags, "min_years", 0, 1000),
        min_rating=_number(flags, "min_rating", 0, 5),
        min_reviews=_number(flags, "min_reviews", 0, 10**9),
        no_chains=bool(flags.get("no_chains")),
        new_since=_moment(flags, "new_since"),
        changed_since=_moment(flags, "changed_since"),
        ages=tuple(
            (name, age)
            for name in ("new_since", "changed_since")
            if (age := _age(str(flags.get(name)))) is not None
        ),
        new=bool(flags.get("new")),
        changed=bool(flags.get("changed")),
        gone=_gone(flags),
        merge=bool(flags.get("merge")),
        unique_by=_choices(flags, "unique_by", UNIQUE_BY) or None,
        limit=_number(flags, "limit", 1, 10**9),
        exclude=tuple(map(exclusion_file.read, lists)),
    )


def with_lists_read(only: Filter) -> Filter:
    """A stored filter, with its files as they are now."""
    _refuse_too_many(len(only.exclude))
    try:
        lists = [x if x.keys else exclusion_file.read(x.name, Path(x.path)) for x in only.exclude]
    except InputError as error:
        raise InputError(
            f"{error} The last crawl leaves out the contacts in that file. To do without it, give "
            "the crawl's own command again."
        ) from error
    return replace(only, exclude=tuple(lists))


def age_of(text: str) -> float:
    """In seconds."""
    if (age := _age(text)) is None:
        raise InputError(f"--older-than cannot be {text!r}. Give an age as {_AGES}.")
    return age


def _refuse_too_many(lists: int) -> None:
    if lists > MOST_LISTS:
        raise InputError(f"--exclude takes at most {MOST_LISTS} files in all. Paste some into one.")


def _texts(given: object) -> list[str]:
    """One value stands for a list of one. A ZIP may come as a number."""
    if isinstance(given, Iterable) and not isinstance(given, str):
        return list(map(str, given))
    return [] if given is None else [str(given)]


def _either(flags: FilterFlags, yes: str, no: str) -> bool | None:
    if flags.get(yes) and flags.get(no):
        raise InputError(f"No business fits both {flag_of(yes)} and {flag_of(no)}. Give one.")
    return bool(flags.get(yes)) if flags.get(yes) or flags.get(no) else None


def _gone(flags: FilterFlags) -> bool | Literal["too"] | None:
    if flags.get("include_gone") and flags.get("not_gone"):
        raise InputError("--include-gone and --not-gone ask for opposite things. Give one.")
    gone = _either(flags, "gone", "not_gone")
    return "too" if flags.get("include_gone") and not gone else gone


def _choices(flags: FilterFlags, name: str, known: tuple[str, ...]) -> tuple[str, ...]:
    given = [
        word for text in _texts(flags.get(name)) for word in re.split(r"\s*[,\n]\s*", text.strip())
    ]
    for word in given:
        if word.lower() not in known:
            raise InputError(f"{flag_of(name)} cannot be {word!r}. Give {', '.join(known)}.")
    return tuple(dict.fromkeys(map(str.lower, given)))


def _number(flags: FilterFlags, name: str, least: int, most: int) -> Any:
    value = flags.get(name)
    if value is not None and not (isinstance(value, int | float) and least <= value <= most):
        raise InputError(f"{flag_of(name)} cannot be {value!r}. Give {least} to {most:,}.")
    return value


def _age(text: str) -> float | None:
    ago = re.fullmatch(r"(\d{1,5}) ?([hdw])", text.strip().lower())
    return int(ago[1]) * _UNITS[ago[2]] if ago else None


def _moment(flags: FilterFlags, name: str) -> float | None:
    if (given := flags.get(name)) is None:
        return None
    if (age := _age(text := str(given))) is not None:
        return time.time() - age
    try:
        moment = datetime.fromisoformat(text)
    except ValueError:
        raise InputError(
            f"{flag_of(name)} cannot be {text!r}. Give a date as 2026-12-01, a time as "
            f'"2026-12-01 14:30", or an age as {_AGES}.'
        ) from None
    return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()
