"""A lead as the exports show it: a value for each of `COLUMNS`."""

from datetime import UTC, datetime
from functools import lru_cache
from operator import attrgetter
from typing import Any

import msgspec
from msgspec.structs import replace

from scrape_yp.leads.changes import Change, Value
from scrape_yp.leads.columns import Kind
from scrape_yp.leads.company import COMPANY_FIELDS
from scrape_yp.leads.lead import LEAD_COLUMNS, Lead
from scrape_yp.words import tidy

Cell = str | int | float | bool | None

COLUMNS = tuple(LEAD_COLUMNS)
_in_order = attrgetter(*(f"company.{name}" if name in COMPANY_FIELDS else name for name in COLUMNS))
_PHONES = [n for n, column in enumerate(LEAD_COLUMNS.values()) if column.kind is Kind.PHONE]
_TIMES = [n for n, column in enumerate(LEAD_COLUMNS.values()) if column.kind is Kind.TIME]
_LISTS = [n for n, column in enumerate(LEAD_COLUMNS.values()) if column.holds is tuple]
_CHANGES = COLUMNS.index("changes")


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
    """A spreadsheet's row: lists joined, phones as they are dialled, and times as `utc` gives."""
    values = _values(lead)
    values[_CHANGES] = [_in_words(change) for change in values[_CHANGES]]
    for index in _PHONES:
        values[index] = values[index] and dialled(values[index])
    for index in _LISTS:
        values[index] = "; ".join(values[index]) if values[index] else None
    for index in _TIMES:
        values[index] = None if values[index] is None else utc(values[index])
    return values


@lru_cache(maxsize=1000)  # the businesses of one page have one time
def utc(timestamp: float) -> str:
    return f"{datetime.fromtimestamp(int(timestamp), UTC):%Y-%m-%d %H:%M:%S}"


def _values(lead: Lead) -> list[Any]:
    row = list(_in_order(lead))
    text = msgspec.json.encode(row)  # a quick way to see that most rows need no cleaning
    is_plain = text.isascii() and b"\\" not in text and b"\x7f" not in text
    return row if is_plain else list(map(_printable, row))


def _printable(value: Any) -> Any:
    """The value without control characters, such as terminal escapes in an old database's links."""
    if type(value) is str:
        return value if value.isprintable() else tidy(value)
    if type(value) is tuple:
        return tuple(filter(None, map(_printable, value)))
    if type(value) is Change:
        return replace(value, old=_printable(value.old), new=_printable(value.new))
    return value


def _iso(timestamp: float) -> str:
    return f"{utc(timestamp).replace(' ', 'T')}Z"


def dialled(e164: Any) -> Any:
    """+15125550142 as (512) 555-0142. A tuple of phones gives a tuple."""
    if isinstance(e164, tuple):
        return tuple(map(dialled, e164))
    return f"({e164[2:5]}) {e164[5:8]}-{e164[8:]}" if e164.startswith("+1") else e164


def _in_words(change: Change) -> str:
    is_a_phone = LEAD_COLUMNS[change.field].kind is Kind.PHONE

    def shown(value: Value) -> str:
        value = dialled(value) if value and is_a_phone else value
        text = ", ".join(value) if isinstance(value, tuple) else value
        return "none" if text in (None, "") else str(text)

    return f"{utc(change.at)[:10]} {change.field}: {shown(change.old)} -> {shown(change.new)}"
