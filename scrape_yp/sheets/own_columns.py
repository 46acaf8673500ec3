"""Finding a table's row of headings, and the column that has the websites."""

import itertools
import re
from collections import Counter
from dataclasses import dataclass

from scrape_yp.leads.websites import WebsiteKind, kind_of
from scrape_yp.sheets.own_headings import Role, count_known, role_of, spelling
from scrape_yp.sheets.rows import HEADER_WITHIN
from scrape_yp.sheets.table import Table, TableRow, letters_of
from scrape_yp.sheets.web_cells import address_at
from scrape_yp.words import tidy

_SAMPLE = 200  # cells of each column that are not empty
_RANKS: dict[Role | None, int] = {Role.WEBSITE: 2, Role.LINK: 1}
_NOTHING = re.compile(r"\W*+(n/?a|no|none|null|unknown|tbd|no (web)?site)?\W*+", re.IGNORECASE)
_NO_HEADINGS = TableRow(0, [], {})
_EMAIL_OR_PHONE = re.compile(r"\w@\w|\d{3}\W{0,2}\d{3}\W?\d{4}")


@dataclass(frozen=True, slots=True)
class Columns:
    table: Table
    headings: TableRow  # its number is 0 if there are none
    websites: list[int]  # the columns that are equally likely to be the one
    likelihood: tuple[int, ...]  # a sort key: how likely this is to be the sheet with the list

    def label(self, column: int) -> str:
        return tidy(self.headings.cell(column)) or letters_of(column)

    def first_for(self, *roles: Role) -> int | None:
        named = list(map(role_of, self.headings.cells))
        return next((named.index(role) for role in roles if role in named), None)


def find_columns(table: Table, wanted: str | None) -> Columns:
    """`wanted` is the website column's heading, or else its letter."""
    headings = _heading_row(table, wanted)
    filled, addresses, own = _count_cells(table, headings.number)
    roles = [role_of(headings.cell(column)) for column in range(table.width)]

    def is_likely(column: int) -> bool:
        if roles[column] in (Role.WEBSITE, Role.NOT_THE_WEBSITE):
            return roles[column] is Role.WEBSITE and addresses[column] > 0
        is_named = roles[column] is Role.LINK or table.width == 1
        if table.width > 1 and own[column] * 2 < addresses[column]:  # Facebook pages, and the like
            return False
        return addresses[column] > 0 and (is_named or addresses[column] * 3 >= filled[column])

    if wanted:
        named = _called(headings, wanted)
        rank = 2 if named else 0
        best = named or [c for c in range(table.width) if letters_of(c) == wanted.strip().upper()]
    else:
        likely = list(filter(is_likely, range(table.width)))
        likely = likely or [c for c, role in enumerate(roles) if role is Role.WEBSITE]
        rank = max((_RANKS.get(roles[column], 0) for column in likely), default=0)
        best = [column for column in likely if _RANKS.get(roles[column], 0) == rank]
    count = sum(addresses[column] for column in best)
    return Columns(table, headings, best, (count > 0, bool(best), rank > 0, 0 if rank else count))


def _called(row: TableRow, wanted: str) -> list[int]:
    return [at for at, cell in enumerate(row.cells) if spelling(cell) == spelling(wanted)]


def _heading_row(table: Table, wanted: str | None) -> TableRow:
    """The row that names the most roles, or else the fullest above the first contact."""
    top = list(itertools.islice((row for row in table.rows() if not row.is_blank), HEADER_WITHIN))

    def known(row: TableRow) -> int:
        return count_known(row.cells) + (2 if wanted and _called(row, wanted) else 0)

    def likeness(row: TableRow) -> tuple[int, int]:
        """Rank by filled cells.

        On a tie, take the later row if it names a role, or else the earlier.

        A title above the headings may name a role too, and data below them does not.
        """
        return sum(bool(cell.strip()) for cell in row.cells), row.number if known(row) else 0

    above = list(itertools.takewhile(lambda row: not _has_contact(row), top))
    # A business's own cells can name roles too, as in "Website" for how it heard of the user.
    named = [row for row in top if known(row) > (2 if _has_contact(row) else 1)]
    if named:
        return max(named, key=known)
    linked = {column for row in top for column in _address_columns(row)}
    over_them = [row for row in above if not linked or any(row.cell(c).strip() for c in linked)]
    return max(over_them, key=likeness, default=_NO_HEADINGS)


def _has_contact(row: TableRow) -> bool:
    return bool(_address_columns(row)) or any(map(_EMAIL_OR_PHONE.search, row.cells))


def _address_columns(row: TableRow) -> list[int]:
    return [column for column in range(len(row.cells)) if address_at(row, column)]


def _count_cells(table: Table, after: int) -> tuple[Counter[int], Counter[int], Counter[int]]:
    """For a sample of each column, count filled cells, links, and businesses' own websites."""
    filled, addresses, own = Counter[int](), Counter[int](), Counter[int]()
    for row in table.rows(after):
        for column, cell in enumerate(row.cells):
            if filled[column] < _SAMPLE and (column in row.links or not _NOTHING.fullmatch(cell)):
                address = address_at(row, column)
                filled[column] += 1
                addresses[column] += address is not None
                own[column] += kind_of(address) is WebsiteKind.OWN
    return filled, addresses, own
