"""CSV and JSON Lines. Each writer streams."""

import codecs
import csv
import re
from collections.abc import Iterable, Sequence
from typing import Any, BinaryIO

import msgspec

from scrape_yp.export import excel_limits
from scrape_yp.export.excel_limits import Written
from scrape_yp.option_names import option, phrase
from scrape_yp.words import counted

Rows = Iterable[list[Any]]

# A spreadsheet that is set to another separator, as most in Europe are to the semicolon, does not
# see our quotation marks, and may begin a cell after any of these characters. It may also drop
# spaces and quotation marks from the start of that cell.
_BEFORE_A_FORMULA = re.compile(
    r"[;|\t\r\n]"
    r"(?!(?<=;) \+[0-9]+(?:;|\Z))"  # a foreign phone in a list is harmless
    r'[\s"]*+(?=[=+@\uff1d\uff0b\uff0d\uff20-])'
)


def write_csv(headings: Sequence[str], rows: Rows, file: BinaryIO, *, bom: bool) -> Written:
    """Write CSV for spreadsheets. Without the `bom`, Excel reads UTF-8 as the local code page."""
    written, guarded = Written(), 0
    writer = csv.writer(codecs.getwriter("utf-8-sig" if bom else "utf-8")(file))
    writer.writerow(headings)
    for row in rows:
        # One look at the whole row is quicker than one at each cell, and most rows need no more.
        whole = "\n" + "\n".join([cell for cell in row if type(cell) is str])
        if len(whole) > excel_limits.ALWAYS_FITS or _BEFORE_A_FORMULA.search(whole):
            for column, cell in enumerate(row):
                if type(cell) is str:
                    text = as_text(cell)
                    guarded += text != cell
                    row[column] = written.fitted(text)
        writer.writerow(["true" if c is True else "false" if c is False else c for c in row])
        written.rows += 1
    if written.rows >= excel_limits.ROWS:
        written.other_notes.append(
            f"Excel shows only the first {excel_limits.ROWS - 1:,} rows of a CSV file. An .xlsx "
            "export goes on in further sheets."
        )
    if guarded:
        to_import = f" For a file that you will only import, {option('plain')} leaves it off."
        written.other_notes.append(
            f"{counted(guarded, 'cell has', 'cells have')} an apostrophe added before =, +, - or "
            f"@, so that no spreadsheet runs the text as a formula.{phrase(to_import, page='')}"
        )
    return written


def write_plain_csv(headings: Sequence[str], rows: Rows, file: BinaryIO) -> Written:
    """Write CSV for scripts: the same values as in the JSON, except that lists are joined."""
    written = Written()
    writer = csv.writer(codecs.getwriter("utf-8")(file), lineterminator="\n")
    writer.writerow(headings)
    for row in rows:
        writer.writerow(map(_plain, row))
        written.rows += 1
    return written


def write_jsonl(headings: Sequence[str], rows: Rows, file: BinaryIO) -> Written:
    written = Written()
    for row in rows:
        file.write(msgspec.json.encode(dict(zip(headings, row, strict=True))) + b"\n")
        written.rows += 1
    return written


def as_text(cell: str) -> str:
    """The cell with an apostrophe wherever a formula could begin.

    A line break is put in front for a moment, so that the pattern also matches at the start.
    """
    return _BEFORE_A_FORMULA.sub(r"\g<0>'", f"\n{cell}")[1:]


def _plain(value: object) -> object:
    if isinstance(value, tuple):
        return "; ".join(value)
    if isinstance(value, list):  # of changes
        return msgspec.json.encode(value).decode() if value else ""
    return str(value).lower() if isinstance(value, bool) else value
