"""Which columns a file has, under which headings: the user's choice, or what a CRM imports."""

import difflib
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any, Self

from scrape_yp.errors import InputError
from scrape_yp.export.crms import CRMS, Crm, Note
from scrape_yp.export.rows import COLUMNS
from scrape_yp.leads.lead import Lead
from scrape_yp.option_names import as_in, option
from scrape_yp.words import tidy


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
            raise InputError(
                f"{option('for_crm')} cannot be {crm_name!r}. Give {' or '.join(CRMS)}."
            )
        if columns is not None:
            raise InputError(
                f"{option('for_crm', crm_name)} sets the columns. Drop it, or {option('columns')}."
            )
        return cls(*_columns(crm.columns), crm)

    @property
    def headings(self) -> tuple[str, ...]:
        return (*self.titles, *(self.crm.constants if self.crm else ()))

    def rows(
        self, leads: Iterable[Lead], values_of: Callable[[Lead], list[Any]], note: Note
    ) -> Iterator[list[Any]]:
        """The notes are complete once every row has been taken."""
        whole = map(values_of, self.crm.adapt(leads, note) if self.crm else leads)
        if self.fields == COLUMNS:
            return whole
        positions = list(map(COLUMNS.index, self.fields))
        rows = ([values[position] for position in positions] for values in whole)
        return (self._for_crm(row, self.crm) for row in rows) if self.crm else rows

    def _for_crm(self, row: list[Any], crm: Crm) -> list[Any]:
        for heading, most in crm.longest.items():
            position = self.titles.index(heading)
            row[position] = row[position] and row[position][:most]
        return [*row, *crm.constants.values()]


def _columns(text: str) -> tuple[tuple[str, ...], tuple[str, ...]]:
    titles: dict[str, str] = {}
    for part in filter(str.strip, text.split(",")):
        given, _, heading = part.partition("=")
        name = "_".join(given.lower().replace("-", " ").split())
        if name not in COLUMNS:
            close = difflib.get_close_matches(name, COLUMNS, n=1)
            cure = f"Did you mean {close[0]}?" if close else f"Give any of: {', '.join(COLUMNS)}."
            raise InputError(
                f"{option('columns')} names {given.strip()!r}, which is no column. {cure}"
            )
        if (title := tidy(heading) or name) in titles:
            raise InputError(f'Two columns are headed "{title}". Rename one, as in: {name}=Other')
        titles[title] = name
    if not titles:
        raise InputError(
            "No column is named. Name some" + as_in(columns="name=Company,phone,email")
        )
    return tuple(titles.values()), tuple(titles)
