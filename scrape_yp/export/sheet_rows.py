"""A worksheet's rows as XML, and putting them into a workbook that XlsxWriter has made.

XlsxWriter makes everything else, but takes several times as long over a row. The compiled writers
that were tried panic on a full disk, or write XML that is not well formed.
"""

import html
import re
import shutil
from collections.abc import Sequence
from datetime import datetime, timedelta
from enum import IntEnum
from pathlib import Path
from typing import NamedTuple
from zipfile import ZIP64_LIMIT, ZIP_DEFLATED, ZipFile

from xlsxwriter.utility import xl_col_to_name

from scrape_yp.export.excel_limits import Written
from scrape_yp.export.rows import Cell

_DAY_ZERO, _DAY = datetime(1899, 12, 30), timedelta(days=1)
# What XML cannot hold, and text that Excel would take for the escape of such a character.
_UNFIT = re.compile("[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4})")
_ROWS = re.compile(b"<sheetData>.*</sheetData>", re.DOTALL)
_EXTENT = re.compile(b'(?<=<dimension ref=")[^"]*')
_COMPRESSION = 2  # the usual 6 takes far longer, for a file that is a quarter smaller


class Style(IntEnum):
    """Numbered as in the workbook."""

    PLAIN = 0
    HEADING = 1
    TEXT = 2
    TIME = 3
    LINK = 4


class RowFormat:
    """A style for each column. Text is always written as text, and never as a formula."""

    def __init__(self, styles: Sequence[Style]) -> None:
        self._columns = [
            (xl_col_to_name(number), f' s="{style:d}"' if style else "", style is Style.TIME)
            for number, style in enumerate(styles)
        ]

    def xml(self, row: int, cells: Sequence[Cell], written: Written) -> str:
        """`row` counts from 0."""
        number = str(row + 1)
        parts = [f'<row r="{number}">']
        for (letter, style, is_time), cell in zip(self._columns, cells, strict=True):
            if cell is None:
                continue
            if type(cell) is bool:
                content = f' t="b"><v>{cell:d}</v>'
            elif not isinstance(cell, str):
                content = f"><v>{cell}</v>"
            elif is_time:
                content = f"><v>{(datetime.fromisoformat(cell) - _DAY_ZERO) / _DAY}</v>"
            else:
                content = f' t="inlineStr"><is>{_text(written.fitted(cell))}</is>'
            parts.append(f'<c r="{letter}{number}"{style}{content}</c>')
        return "".join(parts) + "</row>"


class SheetRows(NamedTuple):
    file: Path  # of their XML
    extent: str  # as in A1:C9


def assemble(frame: Path, sheets: Sequence[SheetRows], path: Path) -> None:
    """Copy the workbook `frame`, with these in place of each of its sheets' rows."""
    by_name = {f"xl/worksheets/sheet{number}.xml": rows for number, rows in enumerate(sheets, 1)}
    with (
        ZipFile(frame) as parts,
        ZipFile(path, "w", ZIP_DEFLATED, compresslevel=_COMPRESSION) as book,
    ):
        for name in parts.namelist():
            if (rows := by_name.get(name)) is None:
                book.writestr(name, parts.read(name))
                continue
            head, tail = _ROWS.split(_EXTENT.sub(rows.extent.encode(), parts.read(name), 1))
            is_huge = rows.file.stat().st_size + len(head + tail) > ZIP64_LIMIT * 0.99
            with book.open(name, "w", force_zip64=is_huge) as sheet, rows.file.open("rb") as xml:
                sheet.write(head + b"<sheetData>")
                shutil.copyfileobj(xml, sheet)
                sheet.write(b"</sheetData>" + tail)


def _text(text: str) -> str:
    if "_x" in text or not text.isprintable():
        text = _UNFIT.sub(lambda unfit: f"_x{ord(unfit[0]):04X}_", text)
    spaces = "" if text == text.strip() else ' xml:space="preserve"'
    return f"<t{spaces}>{html.escape(text, quote=False)}</t>"
