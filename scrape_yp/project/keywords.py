"""`Project`'s keywords, checked as the command line checks its flags.

Values come from notebooks too, where a number may be numpy's and a missing text is NaN.
"""

import difflib
import os
from collections.abc import Collection, Iterable, Mapping
from datetime import date
from pathlib import Path
from typing import Any, cast

from scrape_yp.errors import InputError
from scrape_yp.leads.flags import Flag, Flags, flags_of
from scrape_yp.settings import layers, user_path
from scrape_yp.targets.filter_flags import FilterFlags, WhereFlags
from scrape_yp.targets.request import Request
from scrape_yp.targets.selection import Selection

TargetFlags = flags_of(Request) | WhereFlags
JobFlags = TargetFlags | FilterFlags
LeadFlags = FilterFlags | {
    "category": TargetFlags["categories"],
    "location": TargetFlags["places"],
    "state": TargetFlags["states"],
    "job": Flag("The name of a job.", str),
}

_KNOWN = JobFlags | LeadFlags
_MAY_BE_NUMBERS = {
    "place",
    "contacts",
    "remove",
    *(name for name, flag in _KNOWN.items() if flag.metavar == "PLACE"),
}


def checked(given: Mapping[str, Any], flags: Flags) -> dict[str, Any]:
    """Check the keywords against `flags`. Returns plain values, without those that are None."""
    refuse_unknown(given, flags)
    values: dict[str, Any] = {}
    for name, raw in given.items():
        kind, value = flags[name].kind, plain(raw)
        if value is None:
            continue
        if kind is list:
            if not (value := texts(name, value)):
                raise InputError(f"{name} is an empty list. For no limit by it, leave it out.")
        elif kind is bool:
            value = switch(name, value)
        elif kind is int:
            value = whole_number(name, value)
        elif not isinstance(value, date | int | float):
            value = text(name, value)
        values[name] = value
    if values.get("has_website") is False:
        raise InputError("For businesses without one, give no_website=True, not has_website=False.")
    return values


def taken(options: dict[str, Any], flags: Flags) -> dict[str, Any]:
    """Remove from `options` the keywords that are among `flags`, and return them checked."""
    return checked({name: options.pop(name) for name in flags if name in options}, flags)


def request(job: Mapping[str, Any]) -> Request:
    return Request(**{name: job[name] for name in flags_of(Request) if name in job})


def selection(flags: Mapping[str, Any]) -> Selection:
    return Selection.of(*(flags.get(name, ()) for name in ("category", "location", "state")))


def columns(given: object) -> str | None:
    return None if given is None else ",".join(texts("columns", given))


def crm(given: object) -> str | None:
    return None if given is None else text("for_crm", given)


def file(name: str, given: object) -> str | None:
    return None if given is None else anchored(text(name, given))


def plain(value: Any) -> Any:
    """A path as text, and one of numpy's scalars as Python's."""
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    return value.item() if getattr(value, "shape", None) == () else value


def switch(name: str, value: object) -> bool:
    if not isinstance(value := plain(value), bool):
        raise InputError(f"{name} must be True or False, not {value!r}.")
    return value


def text(name: str, value: object) -> str:
    value = plain(value)
    if name in _MAY_BE_NUMBERS and type(value) in (int, float):
        return str(whole_number(name, value))
    if not isinstance(value, str) or "\0" in value:
        raise InputError(f"{name} must be text, not {repr(value)[:60]}.")
    return value


def text_if_any(name: str, value: object) -> str | None:
    return None if value is None else text(name, value)


def texts(name: str, value: object) -> list[str]:
    """A list of texts, from one value or many. A table is refused: it would give its headings."""
    is_a_list = isinstance(value, Iterable) and not isinstance(value, str | bytes | Mapping)
    if is_a_list and getattr(value, "ndim", 1) == 1:
        return [text(name, item) for item in cast(Iterable[object], value)]
    return [] if value is None else [text(name, value)]


def anchored(name: str) -> str:
    """A file's absolute path, so that a later change of working folder does not affect it."""
    return name if name == "-" else str(Path.cwd() / user_path(name))


def refuse_unknown(given: Iterable[str], known: Collection[str]) -> None:
    """A misspelt filter would otherwise let every row through."""
    for name in given:
        if name in known:
            continue
        close = difflib.get_close_matches(name, [*known, "output"], n=1, cutoff=0.7)
        if name in layers.FIELDS or name in ("config", "preset"):
            cure = "Give it to Project."
        elif name in _KNOWN and not close:
            cure = "Give it to add, crawl or leads."
        else:
            cure = f"Did you mean {close[0]}?" if close else f"Give any of: {', '.join(known)}."
        raise InputError(f"{name} is not an argument here. {cure}")


def whole_number(name: str, value: Any) -> int:
    if type(value) not in (int, float) or not float(value).is_integer():
        raise InputError(f"{name} must be a whole number, not {value!r}.")
    return int(value)
