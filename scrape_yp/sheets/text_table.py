"""A CSV, TSV or plain text file as a table, with every cell exactly as it was saved."""

import csv
import itertools
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress

from scrape_yp.errors import InputError
from scrape_yp.sheets.own_headings import count_known
from scrape_yp.sheets.rows import HEADER_WITHIN, SEPARATORS
from scrape_yp.sheets.table import MAX_COLUMNS, Table
from scrape_yp.sheets.web_cells import address_in, link_in_formula

_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")
_EXCELS_HINT = re.compile(r'"?sep=([^"\r\n])"?[,;\t]*(?:\r\n?|\n)', re.IGNORECASE)


def read_text_table(name: str, text: str) -> Table:
    if hint := _EXCELS_HINT.match(text):
        separator, text = hint[1], text[hint.end() :]
    else:
        separator = max(SEPARATORS, key=lambda separator: _fit(text, separator))
    # Strict, or a quotation mark left open would swallow the rows after it without a word.
    reader = csv.reader(
        _lines(text), delimiter=separator, skipinitialspace=_is_padded(text, separator), strict=True
    )
    table, line = Table(name, separator), 1
    try:
        for number, cells in enumerate(reader, 1):
            table.add(number, cells)
            for column, cell in enumerate(cells):
                if cell.startswith("=") and (link := link_in_formula(cell, number, cells)):
                    table.links[number, column] = link
            line = reader.line_num + 1
    except csv.Error:
        raise InputError(
            f"{name}, line {line}: a quotation mark is out of place, or a cell is far too long. "
            "Mend that line."
        ) from None
    if table.width == 1:
        table.separator = ","
    return table


def _lines(text: str) -> Iterator[str]:
    """The lines of the text. A StringIO would do too, but takes four bytes for each character."""
    return (line[0] for line in _LINE.finditer(text))


def _first_rows(text: str, separator: str) -> list[list[str]]:
    rows: list[list[str]] = []
    filled = (row for row in csv.reader(_lines(text), delimiter=separator) if "".join(row).strip())
    with suppress(csv.Error):  # reading the whole file names the line
        rows.extend(row[:MAX_COLUMNS] for row in itertools.islice(filled, HEADER_WITHIN))
    return rows


def _fit(text: str, separator: str) -> tuple[int, ...]:
    """A sort key for how well a separator fits: it should give headings, equal rows and links.

    If no separator does better than another, the file has one column, and the best splits no line.
    """
    rows = _first_rows(text, separator)
    lengths = Counter(map(len, rows))
    usual = max(lengths, key=lambda length: (lengths[length], length), default=1)
    return (
        max((known for row in rows if (known := count_known(row)) > 1), default=0),
        lengths[usual] if usual > 1 else 0,
        sum(any(map(address_in, row)) for row in rows),
        usual,
        -len(rows),  # a row of bare separators is blank
        lengths[1],
    )


def _is_padded(text: str, separator: str) -> bool:
    """Whether a space follows each separator, and would hide the quotation marks after it."""
    later_cells = [row[1] for row in _first_rows(text, separator) if any(row[1:2])]
    spaced = sum(cell.startswith(" ") for cell in later_cells)
    return spaced > len(later_cells) * 0.9 and f'{separator} "' in text
