"""A lead as the exports show it."""

from datetime import UTC, datetime
from typing import Any

from msgspec.structs import asdict, astuple

from scrape_yp.db.lead_queries import Lead
from scrape_yp.leads import zips
from scrape_yp.leads.company import COMPANY_FIELDS, Company

# Scripts go by position, so a new field goes at the end.
_AFTER_LAST_SEEN = COMPANY_FIELDS.index("yp_url") + 1
COLUMNS = (
    *COMPANY_FIELDS[:_AFTER_LAST_SEEN],
    "found_by",
    "first_seen",
    "last_seen",
    "email",
    *COMPANY_FIELDS[_AFTER_LAST_SEEN:],
    "county",
)

Cell = str | int | float | bool | datetime | None

_PHONES = tuple(map(COLUMNS.index, ("phone", "fax", "extra_phones")))


def company_json(company: Company) -> dict[str, object]:
    return asdict(company)


def lead_json(lead: Lead) -> dict[str, object]:
    times = (f"{utc(seen).isoformat()}Z" for seen in (lead.first_seen, lead.last_seen))
    return dict(zip(COLUMNS, _values(lead, *times), strict=True))


def cells(lead: Lead) -> list[Cell]:
    """A spreadsheet's row: lists joined, phones as they are dialled, times in UTC."""
    values = _values(lead, utc(lead.first_seen), utc(lead.last_seen))
    for index in _PHONES:
        if phones := values[index]:
            values[index] = (
                _dialled(phones) if isinstance(phones, str) else tuple(map(_dialled, phones))
            )
    return ["; ".join(value) or None if isinstance(value, tuple) else value for value in values]


def _values(lead: Lead, first_seen: object, last_seen: object) -> list[Any]:
    values = list(astuple(lead.company))
    derived = lead.found_by, first_seen, last_seen, lead.company.email
    values[_AFTER_LAST_SEEN:_AFTER_LAST_SEEN] = derived
    entry = zips.of_code(lead.company.zip)
    return [*values, (entry and entry.county) or None]


def _dialled(e164: str) -> str:
    return f"({e164[2:5]}) {e164[5:8]}-{e164[8:]}" if e164.startswith("+1") else e164


def utc(timestamp: float) -> datetime:
    return datetime.fromtimestamp(int(timestamp), UTC).replace(tzinfo=None)
