"""Every cell of one sheet, as text, held in little memory."""

from collections.abc import Iterator
from dataclasses import dataclass, field

import msgspec

from scrape_yp.errors import InputError
from scrape_yp.export import excel_limits

MAX_ROWS = excel_limits.ROWS - 1  # leaves room for a row of headings
MAX_COLUMNS = 1000


@dataclass(frozen=True, slots=True)
class TableRow:
    number: int  # from 1, as a spreadsheet shows it
    cells: list[str]
    links: dict[int, str]  # behind the cells, by column from 0

    def cell(self, column: int | None) -> str:
        return self.cells[column] if column is not None and column < len(self.cells) else ""

    @property
    def is_blank(self) -> bool:
        return not (self.links or any(map(str.strip, self.cells)))


@dataclass(frozen=True, slots=True)
class Origin:
    """Where in a workbook a table is."""

    content: bytes = field(repr=False)  # of the whole file
    title: str
    part: str  # the sheet's name in the archive
    is_only_sheet: bool


class Table:
    def __init__(self, name: str, separator: str = ",", origin: Origin | None = None) -> None:
        self.name = name  # as errors name it
        self.separator = separator
        self.origin = origin
        self.width = 0
        self.links: dict[tuple[int, int], str] = {}  # by row number and column
        self._rows: list[bytes] = []  # packed, as lists of strings take five times the memory

    def __len__(self) -> int:
        return len(self._rows)

    def add(self, number: int, cells: list[str]) -> None:
        """Add the row with this number. Any rows that were skipped before it are blank."""
        if number > MAX_ROWS:
            raise InputError(f"{self.name} has over {MAX_ROWS:,} rows, the limit. Split it up.")
        if len(cells) > MAX_COLUMNS:
            raise InputError(
                f"{self.name}, row {number}: there are over {MAX_COLUMNS:,} columns, the limit. "
                "Delete those that are not needed."
            )
        if max(map(len, cells), default=0) > excel_limits.CELL:
            raise InputError(
                f"{self.name}, row {number}: a cell has over {excel_limits.CELL:,} characters, "
                "which is Excel's limit. Shorten it."
            )
        if number <= len(self._rows):
            raise InputError(f"{self.name} has its rows out of order. Open it and save it again.")
        self._rows += [msgspec.msgpack.encode([])] * (number - 1 - len(self._rows))
        self._rows.append(msgspec.msgpack.encode(cells))
        self.width = max(self.width, len(cells))

    def rows(self, after: int = 0) -> Iterator[TableRow]:
        """The rows after that number, including the blank ones."""
        linked = sorted({column for _, column in self.links})
        for number in range(after + 1, len(self._rows) + 1):
            links = {at: link for at in linked if (link := self.links.get((number, at)))}
            yield TableRow(number, msgspec.msgpack.decode(self._rows[number - 1]), links)


def letters_of(column: int) -> str:
    """A for 0, and AA for 26."""
    before, last = divmod(column, 26)
    return (letters_of(before - 1) if before else "") + chr(ord("A") + last)


def column_of(letters: str) -> int:
    return ord(letters[-1]) - ord("A") + (26 * (column_of(letters[:-1]) + 1) if letters[1:] else 0)
