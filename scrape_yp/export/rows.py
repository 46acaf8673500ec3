"""A lead as the exports show it: a value for each of `COLUMNS`."""

from datetime import UTC, datetime
from typing import Any

from msgspec.structs import astuple

from scrape_yp.leads import zips
from scrape_yp.leads.changes import Change, Value
from scrape_yp.leads.company import COMPANY_FIELDS, Company
from scrape_yp.leads.lead import Lead

# Scripts go by position, so a new field goes at the end.
_AFTER_LAST_SEEN = COMPANY_FIELDS.index("yp_url") + 1
COLUMNS = (
    *COMPANY_FIELDS[:_AFTER_LAST_SEEN],
    "found_by", "first_seen", "last_seen", "email",
    *COMPANY_FIELDS[_AFTER_LAST_SEEN:],
    "county", "chain", "changes", "changed_at", "gone_at", "merged_ypids",
)  # fmt: skip

Cell = str | int | float | bool | datetime | None

_PHONE_FIELDS = ("phone", "fax", "extra_phones")
_PHONES = tuple(map(COLUMNS.index, _PHONE_FIELDS))
_TIMES = tuple(map(COLUMNS.index, ("first_seen", "last_seen", "changed_at", "gone_at")))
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
        for each in lead.changes
    ]
    return values


def cells(lead: Lead) -> list[Cell]:
    """A spreadsheet's row: lists joined, phones as they are dialled, times in UTC."""
    values = _values(lead)
    for index in _PHONES:
        values[index] = values[index] and _dialled(values[index])
    for index in _TIMES:
        values[index] = None if values[index] is None else utc(values[index])
    values[_CHANGES] = tuple(map(_in_words, lead.changes))
    return ["; ".join(value) or None if isinstance(value, tuple) else value for value in values]


def utc(timestamp: float) -> datetime:
    return datetime.fromtimestamp(int(timestamp), UTC).replace(tzinfo=None)


def _values(lead: Lead) -> list[Any]:
    values = list(astuple(lead.company))
    derived = lead.found_by, lead.first_seen, lead.last_seen, lead.company.email
    values[_AFTER_LAST_SEEN:_AFTER_LAST_SEEN] = derived
    entry, changed_at = (
        zips.of_code(lead.company.zip),
        lead.changes[-1].at if lead.changes else None,
    )
    county = (entry and entry.county) or None
    return [*values, county, lead.chain, lead.changes, changed_at, lead.gone_at, lead.merged_ypids]


def _iso(timestamp: float) -> str:
    return f"{utc(timestamp).isoformat()}Z"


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

    return f"{utc(change.at):%Y-%m-%d} {change.field}: {shown(change.old)} -> {shown(change.new)}"
