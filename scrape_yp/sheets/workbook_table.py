"""The sheets of a workbook as tables: each cell's value as text, and the link behind it.

openpyxl's public readers give links only with every cell in memory, and a formula only in place
of its value. The parser beneath them gives all three in one pass, a row at a time.
"""

import io
import re
import zipfile
from array import array
from collections.abc import Iterator
from datetime import datetime, time
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import iterparse

from openpyxl.cell.read_only import ReadOnlyCell
from openpyxl.packaging.relationship import get_rels_path
from openpyxl.utils.cell import range_boundaries
from openpyxl.worksheet._reader import FORMULA_TAG, WorkSheetParser

from scrape_yp.errors import InputError
from scrape_yp.option_names import file_name
from scrape_yp.sheets import saved_files
from scrape_yp.sheets.table import MAX_COLUMNS, Origin, Table
from scrape_yp.sheets.web_cells import link_in_formula
from scrape_yp.words import tidy

MAX_UNPACKED = 200_000_000  # bytes

_OTHER_KINDS = re.compile(rb"(?:macroEnabled|template)\.main\+xml")
_ZEROS = re.compile(r"0[0 -]*0")  # the format of a ZIP code, and the like
_ESCAPE = re.compile(r"_x(00[01][0-9A-Fa-f])_")  # of a control character


def read_workbook_tables(path: Path, content: bytes) -> Iterator[Table]:
    """A table for each sheet that is not hidden."""
    book, _ = saved_files.open_workbook(path, content, MAX_UNPACKED)
    with saved_files.unreadable_as_input_error(path):
        if _OTHER_KINDS.search(zipfile.ZipFile(io.BytesIO(content)).read("[Content_Types].xml")):
            raise InputError(
                f"{file_name(path)} is a template, or a workbook with macros. Save it as .xlsx."
            )
        strings = _SharedStrings(book.worksheets[0]._shared_strings)
        for sheet in (sheet for sheet in book.worksheets if sheet.sheet_state == "visible"):
            origin = Origin(content, sheet.title, sheet._worksheet_path, len(book.sheetnames) == 1)
            table = Table(f'{file_name(path)}, sheet "{tidy(sheet.title)}"', origin=origin)
            _fill(table, sheet, strings)
            yield table
        book.close()


class _SharedStrings:
    """Takes over a workbook's list of texts, and holds them in a quarter of the memory."""

    def __init__(self, texts: list[str]) -> None:
        self._joined, self._ends = bytearray(), array("L", [0])
        for text in texts:
            self._joined += text.encode()
            self._ends.append(len(self._joined))
        texts.clear()

    def __getitem__(self, index: int) -> str:
        return self._joined[self._ends[index] : self._ends[index + 1]].decode()


class _Parser(WorkSheetParser):
    def parse_cell(self, element: Any) -> Any:
        cell: Any = super().parse_cell(element)
        if element.find(FORMULA_TAG) is not None:
            formula = self.parse_formula(element)  # type: ignore[no-untyped-call]
            cell["formula"] = formula if isinstance(formula, str) else getattr(formula, "text", "=")
        return cell


def _fill(table: Table, sheet: Any, strings: Any) -> None:
    book = sheet.parent
    with sheet._get_source() as source:
        parser = _Parser(
            source, strings, data_only=True, epoch=book.epoch,
            date_formats=book._date_formats, timedelta_formats=book._timedelta_formats,
        )  # fmt: skip
        for number, parsed in parser.parse():
            parser.row_dimensions.clear()
            if filled := [c for c in parsed if c["value"] is not None or "formula" in c]:
                _add_row(table, sheet, number, filled)
    _add_links(table, sheet, parser.hyperlinks.hyperlink)
    merged: Any = parser.merged_cells
    for area in merged.mergeCell if merged else ():  # a merged area would hide cells added under it
        if area.max_col <= MAX_COLUMNS:
            table.width = max(table.width, area.max_col)


def _add_row(table: Table, sheet: Any, number: int, filled: list[Any]) -> None:
    cells = [""] * max(cell["column"] for cell in filled)
    for cell in filled:
        cells[cell["column"] - 1] = _text_of(sheet, cell)
    table.add(number, cells)
    for cell in filled:
        if "formula" in cell and (link := link_in_formula(cell["formula"], number, cells)):
            table.links[number, cell["column"] - 1] = link


def _add_links(table: Table, sheet: Any, links: Any) -> None:
    if not (outward := [link for link in links if link.id]):
        return
    part = get_rels_path(sheet._worksheet_path)  # type: ignore[no-untyped-call]
    targets = {}
    with sheet.parent._archive.open(part) as related:
        for _, each in iterparse(related):
            targets[each.get("Id")] = each.get("Target", "")
            each.clear()
    for link in (link for link in outward if link.id in targets):
        left, top, right, bottom = range_boundaries(link.ref)
        target = targets[link.id] + (f"#{link.location}" if link.location else "")
        for number in range(top or 1, min(bottom or len(table), len(table)) + 1):
            for column in range((left or 1) - 1, min(right or table.width, table.width)):
                table.links[number, column] = target


def _text_of(sheet: Any, cell: dict[str, Any]) -> str:
    match value := cell["value"]:
        case str():
            return _ESCAPE.sub(lambda code: chr(int(code[1], 16)), value)
        case None:  # a formula: its result is empty text, or it has never been worked out
            return "" if cell["data_type"] == "str" else str(cell["formula"])
        case bool():
            return str(value).upper()
        case datetime() if value.time() == time():
            return str(value.date())
        case int() | float() if value % 1 == 0 and abs(value) < 1e16:
            styled = ReadOnlyCell(sheet, 1, 1, value, style_id=cell["style_id"] or 0)
            return _with_zeros(str(int(value)), styled.number_format if cell["style_id"] else "")
    return str(value)


def _with_zeros(digits: str, number_format: str) -> str:
    """501 in the format 00000 is 00501."""
    if number_format.startswith("[<=99999]"):  # a ZIP code, with or without four more digits
        number_format = "00000" if len(digits) <= 5 else "00000-0000"
    shape = re.sub(r'[\\"]', "", number_format)
    if not (digits.isdigit() and _ZEROS.fullmatch(shape) and len(digits) <= shape.count("0")):
        return digits
    return shape.replace("0", "{}").format(*digits.zfill(shape.count("0")))
