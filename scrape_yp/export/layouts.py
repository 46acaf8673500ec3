"""Which columns a file has, under which headings: the user's choice, or what a CRM imports."""

import difflib
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any, Self

from scrape_yp.errors import InputError
from scrape_yp.export.rows import COLUMNS
from scrape_yp.leads.lead import Lead
from scrape_yp.words import counted, tidy


@dataclass(frozen=True, slots=True)
class Crm:
    """From the vendors' help pages. No real import was tried."""

    name: str
    columns: str  # as for --columns
    formats: tuple[str, ...]
    most_rows: int  # a file
    stand_ins: dict[str, str] = field(default_factory=dict)  # for headings that it insists on
    key: str | None = None  # the column by which it takes two rows for one business


CRMS = {
    "hubspot": Crm(
        "HubSpot",
        "name=Company name,domain=Company domain name,phone=Phone number,email=Email,"
        "street=Street address,city=City,state=State/Region,zip=Postal code,website=Website URL,"
        "description=Description",
        ("xlsx", "csv"),
        most_rows=249_999,
        key="domain",
    ),
    "salesforce": Crm(
        "Salesforce",
        "name=Company,phone=Phone,email=Email,street=Street,city=City,state=State/Province,"
        "zip=Postal Code,website=Website,description=Description",
        ("csv",),
        most_rows=50_000,
        stand_ins={"Last Name": "[not provided]"},
    ),
}


@dataclass(frozen=True, slots=True)
class Layout:
    fields: tuple[str, ...] = COLUMNS
    titles: tuple[str, ...] = COLUMNS  # one for each field
    crm: Crm | None = None

    @classmethod
    def parse(cls, columns: str | None, crm_name: str | None) -> Self:
        if crm_name is None:
            return cls() if columns is None else cls(*_columns(columns))
        if (crm := CRMS.get(crm_name.lower())) is None:
            raise InputError(f"--for cannot be {crm_name!r}. Give {' or '.join(CRMS)}.")
        if columns is not None:
            raise InputError(f"--for {crm_name} sets the columns. Drop it, or --columns.")
        return cls(*_columns(crm.columns), crm)

    @property
    def headings(self) -> tuple[str, ...]:
        return (*self.titles, *(self.crm.stand_ins if self.crm else ()))


class Table:
    """The rows of one export, which may fill several files."""

    def __init__(self, layout: Layout, values_of: Callable[[Lead], list[Any]]) -> None:
        self._layout = layout
        self._values_of = values_of
        self._keys: set[str] = set()
        self._repeats = 0

    def rows(self, leads: Iterable[Lead]) -> Iterator[list[Any]]:
        whole, fields, crm = map(self._values_of, leads), self._layout.fields, self._layout.crm
        if fields == COLUMNS:
            return whole
        positions = list(map(COLUMNS.index, fields))
        rows = ([values[position] for position in positions] for values in whole)
        return (self._for_crm(row, crm) for row in rows) if crm else rows

    @property
    def notes(self) -> list[str]:
        if not (self._repeats and (crm := self._layout.crm)):
            return []
        return [
            f"{crm.name} would take rows with one {crm.key} for one company, so that column is "
            f"blank in {counted(self._repeats, 'later row')}. --unique-by {crm.key} drops those."
        ]

    def _for_crm(self, row: list[Any], crm: Crm) -> list[Any]:
        if crm.key and (key := row[position := self._layout.fields.index(crm.key)]):
            if key in self._keys:
                row[position], self._repeats = None, self._repeats + 1
            self._keys.add(key)
        return [*row, *crm.stand_ins.values()]


def _columns(text: str) -> tuple[tuple[str, ...], tuple[str, ...]]:
    titles: dict[str, str] = {}
    for part in filter(str.strip, text.split(",")):
        given, _, heading = part.partition("=")
        name = "_".join(given.lower().replace("-", " ").split())
        if name not in COLUMNS:
            close = difflib.get_close_matches(name, COLUMNS, n=1)
            cure = f"Did you mean {close[0]}?" if close else f"Give any of: {', '.join(COLUMNS)}."
            raise InputError(f"--columns names {given.strip()!r}, which is no column. {cure}")
        if (title := tidy(heading) or name) in titles:
            raise InputError(f'--columns has two headed "{title}". Rename one, as in: {name}=Other')
        titles[title] = name
    if not titles:
        raise InputError("--columns is empty. Name some, as in: --columns name=Company,phone,email")
    return tuple(titles.values()), tuple(titles)
