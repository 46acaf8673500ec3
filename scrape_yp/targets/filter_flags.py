"""A filter as a user gives it. The command line, the dashboard and `Project` all build it here."""

import os
import re
import time
from collections.abc import Iterable, Mapping
from dataclasses import replace
from datetime import UTC, date, datetime
from pathlib import Path
from typing import Any, Literal

from scrape_yp.errors import InputError
from scrape_yp.leads.filters import Filter
from scrape_yp.leads.flags import Flag, flags_of
from scrape_yp.option_names import option
from scrape_yp.places import area_names
from scrape_yp.sheets import exclusion_file
from scrape_yp.targets.categories import synonyms_in
from scrape_yp.words import tidy

FilterFlags = flags_of(Filter)
AreaFlags = {name: FilterFlags[name] for name in ("near", "miles", "county")}
WhereFlags = AreaFlags | {"source": FilterFlags["source"]}  # those that also name searches
MOST_LISTS = 10  # each takes two bits of a 64-bit number in `db/lists/filtering.py`

_UNITS = {"h": 3600, "d": 86400, "w": 7 * 86400}
_AGES = "12h, 7d or 2w"

Texts = str | Iterable[str]
File = str | os.PathLike[str]
Files = File | Iterable[File]


def filter_of(flags: Mapping[str, Any]) -> Filter:
    """Build a `Filter`, reading any files that it names. Most flags set the field of their name."""
    given = {
        name: _value(flag, flags[name])
        for name, flag in FilterFlags.items()
        if flags.get(name) not in (None, (), [])
    }
    dates = (name for name in given if FilterFlags[name].kind is date)
    ages = tuple((name, age) for name in dates if (age := _age(str(flags[name]))) is not None)
    lists = dict.fromkeys(given.pop("exclude", ()))
    _refuse_too_many(len(lists))
    near, miles, counties = (given.pop(name, None) for name in AreaFlags)
    given["area"] = area_names.area_of(near, miles, counties or [])
    given["located_in"] = area_names.location_of(given.get("located_in", []))
    given["has_website"] = _either(given, "has_website", "no_website")
    given["synonyms"] = tuple(synonyms_in(given["search"]).items()) if given.get("search") else ()
    given["gone"] = _gone(given)
    return Filter(**given, ages=ages, exclude=tuple(map(exclusion_file.read, lists)))


def with_lists_read(filters: Filter) -> Filter:
    """A stored filter, with its files as they are now."""
    _refuse_too_many(len(filters.exclude))
    try:
        lists = [
            x if x.keys else exclusion_file.read(x.name, Path(x.path)) for x in filters.exclude
        ]
    except InputError as error:
        raise InputError(
            f"{error} The job leaves out the contacts in that file. Put it back, or give the job's "
            "own command again without it."
        ) from error
    return replace(filters, exclude=tuple(lists))


def age_of(text: str) -> float:
    """An age such as 7d, in seconds."""
    if (age := _age(text)) is None:
        raise InputError(f"{option('older_than')} cannot be {text!r}. Give an age as {_AGES}.")
    return age


def _refuse_too_many(lists: int) -> None:
    if lists > MOST_LISTS:
        raise InputError(
            f"{option('exclude')} takes at most {MOST_LISTS} files in all. Paste some into one."
        )


def _value(flag: Flag, given: Any) -> Any:
    if flag.kind is list:
        is_many = isinstance(given, Iterable) and not isinstance(given, str)
        texts = tuple(map(str, given if is_many else [given]))  # a ZIP may come as a number
        return _chosen(flag, texts) if flag.choices else texts
    if flag.kind is date:
        return _moment(flag.name, str(given))
    if flag.choices:
        return _choice(flag, str(given).strip())
    if flag.kind is str and flag.metavar == "WORDS":
        return tidy(str(given))
    if flag.within:
        least, most = flag.within
        if not (isinstance(given, int | float) and least <= given <= most):
            raise InputError(f"{option(flag.name)} cannot be {given!r}. Give {least} to {most:,}.")
    return flag.kind(given) if flag.kind in (bool, str) else given


def _either(given: dict[str, Any], yes: str, no: str) -> bool | None:
    """True or False for whichever of two opposite flags was given.

    Both are removed from `given`.
    """
    wanted, unwanted = given.pop(yes, False), given.pop(no, False)
    if wanted and unwanted:
        raise InputError(f"No business fits both {option(yes)} and {option(no)}. Give one.")
    return wanted if wanted or unwanted else None


def _gone(given: dict[str, Any]) -> bool | Literal["too"] | None:
    if (included := given.pop("include_gone", False)) and given.get("not_gone"):
        raise InputError(f"Give {option('include_gone')} or {option('not_gone')}, but not both.")
    gone = _either(given, "gone", "not_gone")
    return "too" if included and not gone else gone


def _chosen(flag: Flag, texts: Iterable[str]) -> tuple[str, ...]:
    words = [word for text in texts for word in re.split(r"\s*[,\n]\s*", text.strip())]
    return tuple(dict.fromkeys(_choice(flag, word) for word in words))


def _choice(flag: Flag, word: str) -> str:
    if word.lower() not in flag.choices:
        known = ", ".join(flag.choices)
        raise InputError(f"{option(flag.name)} cannot be {word!r}. Give {known}.")
    return word.lower()


def _age(text: str) -> float | None:
    ago = re.fullmatch(r"(\d{1,5}) ?([hdw])", text.strip().lower())
    return int(ago[1]) * _UNITS[ago[2]] if ago else None


def _moment(name: str, text: str) -> float:
    if (age := _age(text)) is not None:
        return time.time() - age
    try:
        moment = datetime.fromisoformat(text)
    except ValueError:
        raise InputError(
            f"{option(name)} cannot be {text!r}. Give a date as 2026-12-01, a time as "
            f'"2026-12-01 14:30", or an age as {_AGES}.'
        ) from None
    return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()
