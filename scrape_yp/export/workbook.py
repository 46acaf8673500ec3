"""XLSX: a sheet of leads and a sheet of searches, streamed a row at a time."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from datetime import datetime
from itertools import chain, islice
from pathlib import Path
from typing import Any

import xlsxwriter

from scrape_yp.db.reports.overview import TargetRecord
from scrape_yp.export import excel_limits, rows
from scrape_yp.export.excel_limits import Written
from scrape_yp.export.layouts import Layout
from scrape_yp.leads.columns import Column, Kind
from scrape_yp.leads.lead import LEAD_COLUMNS

_SEARCH_COLUMNS = {
    "category": Column(width=26),
    "place": Column(width=26),
    "status": Column(width=15),
    "outcome": Column(width=18),
    **dict.fromkeys(["pages", "found", "site_total"], Column()),
    "resolved_place": Column(width=26),
    "finished_at": Column(Kind.TIME, width=18),
    "error": Column(width=70),
}
_FILTER_BUTTON = 4  # characters
_HEADING = {"bold": True, "bg_color": "#FFF2B3", "bottom": 1}
_LOOKS = {
    Kind.CODE: {"num_format": "@"},
    Kind.TIME: {"num_format": "yyyy-mm-dd hh:mm"},
    Kind.LINK: {"hyperlink": True},
}

Rows = Iterable[list[rows.Cell]]


def write_workbook(
    layout: Layout, leads: Rows, searches: Iterable[TargetRecord], path: Path
) -> Written:
    """One for a CRM has only the sheet of leads. The folder of `path` takes scratch files."""
    options = {"constant_memory": True, "tmpdir": str(path.parent), "use_zip64": True}
    workbook = xlsxwriter.Workbook(str(path), options)
    book = _Book(workbook)
    try:
        columns = [LEAD_COLUMNS[name] for name in layout.fields]
        sheets = book.sheets("Leads", dict(zip(layout.headings, columns, strict=True)), leads)
        book.written.rows = next(sheets)
        if not layout.crm:  # always the second sheet
            sum(book.sheets("Searches", _SEARCH_COLUMNS, map(_search_cells, searches)))
        book.written.rows += sum(sheets)
        workbook.close()
    finally:  # after a failure they are still open, and Windows deletes no open file
        for sheet in workbook.worksheets():
            with suppress(OSError):
                sheet.row_data_fh.close()
    return book.written


def _search_cells(search: TargetRecord) -> list[rows.Cell]:
    finished = rows.utc(search.finished_at) if search.finished_at else None
    return [
        search.category, search.place, search.status, search.outcome, search.page_current,
        search.found, search.site_total, search.resolved_place, finished, search.last_error,
    ]  # fmt: skip


class _Book:
    def __init__(self, workbook: Any) -> None:
        self.written = Written()
        self._book = workbook
        self._heading = workbook.add_format(_HEADING)
        self._looks = {kind: workbook.add_format(look) for kind, look in _LOOKS.items()}

    def sheets(self, name: str, columns: Mapping[str, Column], table: Rows) -> Iterator[int]:
        """Each step adds a sheet, until the table is used up, and yields its count of rows."""
        rest, room = iter(table), excel_limits.ROWS - 1
        yield self._add_sheet(name, columns, islice(rest, room))
        for number, first in enumerate(rest, 2):
            further, part = f"{name} {number}", chain([first], islice(rest, room - 1))
            self.written.other_notes += [f'A sheet holds {room:,} rows; more are in "{further}".']
            yield self._add_sheet(further, columns, part)

    def _add_sheet(self, name: str, columns: Mapping[str, Column], table: Rows) -> int:
        """The `columns` are given by their headings."""
        sheet, last = self._book.add_worksheet(name), 0
        for number, (heading, column) in enumerate(columns.items()):
            sheet.set_column(number, number, max(column.width, len(heading) + _FILTER_BUTTON))
            sheet.write_string(0, number, heading, self._heading)
        kinds = [column.kind for column in columns.values()]
        for last, cells in enumerate(table, 1):
            self._write_row(sheet, last, kinds, cells)
        sheet.autofilter(0, 0, last, len(columns) - 1)
        sheet.freeze_panes(1, 0)
        sheet.ignore_errors({"number_stored_as_text": f"A1:XFD{excel_limits.ROWS}"})
        return last

    def _write_row(
        self, sheet: Any, row: int, kinds: Sequence[Kind], cells: Sequence[rows.Cell]
    ) -> None:
        """Never with `sheet.write`, which would take some text for a formula."""
        for number, (kind, cell) in enumerate(zip(kinds, cells, strict=True)):
            if cell is None or cell == "":
                continue
            if type(cell) is bool:
                sheet.write_boolean(row, number, cell)
            elif not isinstance(cell, str):
                sheet.write_number(row, number, cell)
            elif kind is Kind.TIME:
                sheet.write_datetime(row, number, datetime.fromisoformat(cell), self._looks[kind])
            elif kind is not Kind.LINK:
                sheet.write_string(row, number, self.written.fitted(cell), self._looks.get(kind))
            elif sheet.hlink_count < excel_limits.LINKS and _can_be_a_link(cell):
                sheet.write_url(row, number, cell, self._looks[kind], string=cell)
            else:
                sheet.write_string(row, number, self.written.fitted(cell))
                self.written.plain_links += 1


def _can_be_a_link(url: str) -> bool:
    """Escaping can treble a byte, and Excel's limit is on the escaped form."""
    is_sound = url.startswith(("http://", "https://")) and url.isprintable()
    return is_sound and len(url.encode()) * 3 <= excel_limits.LINK_LENGTH
