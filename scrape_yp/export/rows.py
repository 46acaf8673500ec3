"""A lead as the exports show it: a value for each of `COLUMNS`."""

from datetime import UTC, datetime
from functools import lru_cache
from operator import itemgetter
from typing import Any

import msgspec
from msgspec.structs import astuple, replace

from scrape_yp.leads import zips
from scrape_yp.leads.changes import Change, Value
from scrape_yp.leads.company import COMPANY_FIELDS, LIST_FIELDS, Company
from scrape_yp.leads.lead import Lead
from scrape_yp.words import tidy

_FIRST = ("name", "phone", "email", "website", "street", "city", "state", "zip")
_AFTER_LAST_SEEN = COMPANY_FIELDS.index("yp_url") + 1
_AS_STORED = (
    *COMPANY_FIELDS[:_AFTER_LAST_SEEN],
    "found_by", "first_seen", "last_seen", "email",
    *COMPANY_FIELDS[_AFTER_LAST_SEEN:],
    "county", "chain", "changes", "changed_at", "gone_at", "merged_ypids",
)  # fmt: skip
COLUMNS = (*_FIRST, *(name for name in _AS_STORED if name not in _FIRST))
_in_column_order = itemgetter(*map(_AS_STORED.index, COLUMNS))

TIMES = ("first_seen", "last_seen", "changed_at", "gone_at")

Cell = str | int | float | bool | None

_PHONE_FIELDS = ("phone", "fax", "extra_phones")
_PHONES = tuple(map(COLUMNS.index, _PHONE_FIELDS))
_LISTS = tuple(map(COLUMNS.index, (*LIST_FIELDS, "found_by", "merged_ypids")))
_TIMES = tuple(map(COLUMNS.index, TIMES))
_CHANGES = COLUMNS.index("changes")


def company_json(company: Company) -> dict[str, object]:
    return dict(zip(COMPANY_FIELDS, astuple(company), strict=True))


def lead_json(lead: Lead) -> dict[str, object]:
    return dict(zip(COLUMNS, json_values(lead), strict=True))


def json_values(lead: Lead) -> list[Any]:
    values = _values(lead)
    for index in _TIMES:
        values[index] = None if values[index] is None else _iso(values[index])
    values[_CHANGES] = [
        {"field": each.field, "old": each.old, "new": each.new, "at": _iso(each.at)}
        for each in values[_CHANGES]
    ]
    return values


def cells(lead: Lead) -> list[Cell]:
    """A spreadsheet's row: lists joined, phones as they are dialled, and `TIMES` as `utc` gives."""
    values = _values(lead)
    for index in _PHONES:
        values[index] = values[index] and _dialled(values[index])
    for index in _LISTS:
        values[index] = "; ".join(values[index]) if values[index] else None
    for index in _TIMES:
        values[index] = None if values[index] is None else utc(values[index])
    values[_CHANGES] = "; ".join(map(_in_words, values[_CHANGES])) or None
    return values


@lru_cache(maxsize=1000)  # the businesses of one page have one time
def utc(timestamp: float) -> str:
    return f"{datetime.fromtimestamp(int(timestamp), UTC):%Y-%m-%d %H:%M:%S}"


def _values(lead: Lead) -> list[Any]:
    company, changes, stored = lead.company, lead.changes, astuple(lead.company)
    values = (
        *stored[:_AFTER_LAST_SEEN],
        lead.found_by, lead.first_seen, lead.last_seen, company.email,
        *stored[_AFTER_LAST_SEEN:],
        zips.county_of(company.zip), lead.chain, changes, changes[-1].at if changes else None,
        lead.gone_at, lead.merged_ypids,
    )  # fmt: skip
    row = list(_in_column_order(values))
    text = msgspec.json.encode(row)  # a quick way to see that most rows need no cleaning
    is_plain = text.isascii() and b"\\" not in text and b"\x7f" not in text
    return row if is_plain else list(map(_printable, row))


def _printable(value: Any) -> Any:
    """A database may hold links with terminal escapes in them, which earlier releases stored."""
    if type(value) is str:
        return value if value.isprintable() else tidy(value)
    if type(value) is tuple:
        return tuple(filter(None, map(_printable, value)))
    if type(value) is Change:
        return replace(value, old=_printable(value.old), new=_printable(value.new))
    return value


def _iso(timestamp: float) -> str:
    return f"{utc(timestamp).replace(' ', 'T')}Z"


def _dialled(e164: Any) -> Any:
    """A phone, or each of several."""
    if isinstance(e164, tuple):
        return tuple(map(_dialled, e164))
    return f"({e164[2:5]}) {e164[5:8]}-{e164[8:]}" if e164.startswith("+1") else e164


def _in_words(change: Change) -> str:
    def shown(value: Value) -> str:
        value = _dialled(value) if value and change.field in _PHONE_FIELDS else value
        text = ", ".join(value) if isinstance(value, tuple) else value
        return "none" if text in (None, "") else str(text)

    return f"{utc(change.at)[:10]} {change.field}: {shown(change.old)} -> {shown(change.new)}"
