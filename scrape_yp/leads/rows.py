"""A lead as the exports show it."""

from datetime import UTC, datetime

from msgspec.structs import asdict, astuple

from db.leads import Lead
from db.records import COMPANY_FIELDS, Company

COLUMNS = (*COMPANY_FIELDS, "found_by", "first_seen", "last_seen")

Cell = str | int | float | bool | datetime | None

_PHONES = tuple(map(COLUMNS.index, ("phone", "fax", "extra_phones")))


def company_json(company: Company) -> dict[str, object]:
    return asdict(company)


def lead_json(lead: Lead) -> dict[str, object]:
    return {
        **company_json(lead.company),
        "found_by": lead.found_by,
        "first_seen": f"{utc(lead.first_seen).isoformat()}Z",
        "last_seen": f"{utc(lead.last_seen).isoformat()}Z",
    }


def cells(lead: Lead) -> list[Cell]:
    """A spreadsheet's row: lists joined, phones as they are dialled, times in UTC."""
    values = list(astuple(lead.company))
    for index in _PHONES:
        if phones := values[index]:
            values[index] = (
                _dialled(phones) if isinstance(phones, str) else tuple(map(_dialled, phones))
            )
    values += [lead.found_by, utc(lead.first_seen), utc(lead.last_seen)]
    return ["; ".join(value) or None if isinstance(value, tuple) else value for value in values]


def _dialled(e164: str) -> str:
    return f"({e164[2:5]}) {e164[5:8]}-{e164[8:]}" if e164.startswith("+1") else e164


def utc(timestamp: float) -> datetime:
    return datetime.fromtimestamp(int(timestamp), UTC).replace(tzinfo=None)
