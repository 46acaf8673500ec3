"""XLSX: a sheet of leads and a sheet of searches, streamed a row at a time."""

from collections.abc import Iterable, Sequence
from datetime import datetime
from pathlib import Path
from typing import Any

import xlsxwriter

from scrape_yp.db.overview import TargetRecord
from scrape_yp.export import excel_limits, rows
from scrape_yp.export.excel_limits import Written
from scrape_yp.export.layouts import Layout

_SEARCH_COLUMNS = (
    "category", "place", "status", "outcome", "pages", "found", "site_total", "resolved_place",
    "finished_at", "error",
)  # fmt: skip
_WIDTHS = {
    **dict.fromkeys(["name", "website", "emails", "categories", "description", "found_by"], 36),
    **dict.fromkeys(["email", "email_source", "contact_form", "website_note"], 36),
    **dict.fromkeys(["street", "domain", "hours", "amenities", "social_links", "services"], 26),
    **dict.fromkeys(["category", "place", "resolved_place", "yp_url"], 26),
    **dict.fromkeys(["city", "county", "outcome", "first_seen", "last_seen", "finished_at"], 18),
    **dict.fromkeys(["changed_at", "gone_at"], 18),
    **dict.fromkeys(["phone", "fax", "status"], 15),
    "ypid": 12,
    "error": 70,
    "changes": 70,
}
_FILTER_BUTTON = 4  # characters


def write_workbook(
    layout: Layout,
    leads: Iterable[Sequence[rows.Cell]],
    searches: Iterable[TargetRecord],
    path: Path,
) -> Written:
    """One for a CRM has only the sheet of leads."""
    written = Written()
    options = {"constant_memory": True, "tmpdir": str(path.parent), "use_zip64": True}
    book = xlsxwriter.Workbook(str(path), options)
    tables = [_Table(book, "Leads", layout.fields, layout.headings, written)]
    if not layout.crm:
        tables.append(_Table(book, "Searches", _SEARCH_COLUMNS, _SEARCH_COLUMNS, written))
        for search in searches:
            tables[1].append(_search_cells(search))
    for cells in leads:
        tables[0].append(cells)
        written.rows += 1
    for table in tables:
        table.finish()
    book.close()
    return written


def _search_cells(search: TargetRecord) -> list[rows.Cell]:
    finished = rows.utc(search.finished_at) if search.finished_at else None
    return [
        search.category, search.place, search.status, search.outcome, search.page_current,
        search.found, search.site_total, search.resolved_place, finished, search.last_error,
    ]  # fmt: skip


class _Table:
    """Rows under a frozen heading. When a sheet is full, it goes on in another."""

    def __init__(
        self,
        book: Any,
        name: str,
        columns: Sequence[str],
        headings: Sequence[str],
        written: Written,
    ) -> None:
        self._headings = headings
        self._book = book
        self._name = name
        self._columns = columns
        self._written = written
        self._bold = book.add_format({"bold": True, "bg_color": "#FFF2B3", "bottom": 1})
        self._text = book.add_format({"num_format": "@"})  # or editing a ZIP would drop its zero
        self._time = book.add_format({"num_format": "yyyy-mm-dd hh:mm"})
        self._sheets = 0
        self._start_sheet()

    def append(self, cells: Sequence[rows.Cell]) -> None:
        if self._row + 1 == excel_limits.ROWS:
            self.finish()
            self._start_sheet()
            self._written.other_notes.append(
                f'A sheet holds {excel_limits.ROWS - 1:,} rows; more are in "{self._sheet.name}".'
            )
        self._row += 1
        for column, cell in enumerate(cells):
            if isinstance(cell, str):
                self._write_text(column, cell)
            elif isinstance(cell, datetime):
                self._sheet.write_datetime(self._row, column, cell, self._time)
            elif cell is not None:
                self._sheet.write(self._row, column, cell)

    def finish(self) -> None:
        self._sheet.autofilter(0, 0, self._row, len(self._columns) - 1)

    def _start_sheet(self) -> None:
        self._sheets += 1
        name = self._name if self._sheets == 1 else f"{self._name} {self._sheets}"
        self._sheet = self._book.add_worksheet(name)
        self._row = self._links = 0
        self._sheet.freeze_panes(1, 0)
        self._sheet.ignore_errors({"number_stored_as_text": f"A1:XFD{excel_limits.ROWS}"})
        for column, (name, heading) in enumerate(zip(self._columns, self._headings, strict=True)):
            width = max(_WIDTHS.get(name, 0), len(heading) + _FILTER_BUTTON)
            self._sheet.set_column(column, column, width)
            self._sheet.write_string(0, column, heading, self._bold)

    def _write_text(self, column: int, text: str) -> None:
        """Never through `write`, which would turn text that starts with = into a formula."""
        if self._columns[column] == "website":
            # Escaping can treble a character, and the limit is on the escaped form.
            fits = len(text) * 3 <= excel_limits.LINK_LENGTH
            if fits and self._links < excel_limits.LINKS:
                self._links += 1
                self._sheet.write_url(self._row, column, text, string=text)
                return
            self._written.plain_links += 1
        style = self._text if self._columns[column] in ("ypid", "zip") else None
        self._sheet.write_string(self._row, column, self._written.fitted(text), style)
