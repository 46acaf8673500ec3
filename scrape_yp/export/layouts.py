"""Which columns a file has, under which headings: the user's choice, or an audience's."""

import difflib
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any, Self

from scrape_yp.errors import InputError
from scrape_yp.export.audiences import AUDIENCES, CLIENT, MAIL, Audience, Note
from scrape_yp.export.rows import COLUMNS
from scrape_yp.leads.filters import Filter
from scrape_yp.leads.lead import Lead
from scrape_yp.option_names import as_in, option
from scrape_yp.words import listed, tidy


@dataclass(frozen=True, slots=True)
class Layout:
    fields: tuple[str, ...] = COLUMNS
    titles: tuple[str, ...] = COLUMNS  # one for each field
    audience: Audience | None = None

    @classmethod
    def parse(cls, columns: str | None, for_whom: str | None) -> Self:
        if for_whom is None:
            return cls() if columns is None else cls(*_columns(columns))
        if (audience := AUDIENCES.get(for_whom.lower())) is None:
            known = listed(list(AUDIENCES), joint="or")
            raise InputError(f"{option('for_crm')} cannot be {for_whom!r}. Give {known}.")
        if columns is not None:
            raise InputError(
                f"{option('for_crm', for_whom)} sets the columns. Drop it, or {option('columns')}."
            )
        return cls(*_columns(audience.columns), audience)

    @property
    def headings(self) -> tuple[str, ...]:
        return (*self.titles, *(self.audience.constants if self.audience else ()))

    @property
    def is_for_a_client(self) -> bool:
        return self.audience is AUDIENCES[CLIENT]

    @property
    def most_rows(self) -> int | None:
        """The most rows that one file may have, or None for no limit."""
        return self.audience.most_rows if self.audience else None

    def narrowed(self, filters: Filter) -> Filter:
        """The filters with what this layout needs.

        A mailing has each usable e-mail address only once.
        """
        if self.audience is not AUDIENCES[MAIL]:
            return filters
        unique_by = tuple(dict.fromkeys((*(filters.unique_by or ()), "email")))
        return replace(filters, mailable=True, unique_by=unique_by)

    def without(self, field: str) -> "Layout":
        kept = [pair for pair in zip(self.fields, self.titles, strict=True) if pair[0] != field]
        return Layout(tuple(f for f, _ in kept), tuple(t for _, t in kept), self.audience)

    def rows(
        self, leads: Iterable[Lead], values_of: Callable[[Lead], list[Any]], note: Note
    ) -> Iterator[list[Any]]:
        """The values of each row.

        The calls to `note` are complete once every row has been taken.
        """
        audience = self.audience
        whole = map(values_of, audience.adapt(leads, note) if audience else leads)
        if self.fields == COLUMNS:
            return whole
        positions = list(map(COLUMNS.index, self.fields))
        rows = ([values[position] for position in positions] for values in whole)
        return (self._fitted(row, audience) for row in rows) if audience else rows

    def _fitted(self, row: list[Any], audience: Audience) -> list[Any]:
        for heading, most in audience.longest.items():
            position = self.titles.index(heading)
            row[position] = row[position] and row[position][:most]
        return [*row, *audience.constants.values()]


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


# The reason takes the place of a description, which is as wide.
LEFT_OUT = Layout(
    *_columns("name,description=reason,phone,email,website,street,city,state,zip,ypid")
)
