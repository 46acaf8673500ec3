"""XLSX: a sheet of leads and a sheet of searches, streamed a row at a time."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import Any, TextIO

import xlsxwriter
from xlsxwriter.utility import xl_range

from scrape_yp.db.overview import TargetRecord
from scrape_yp.export import excel_limits, rows
from scrape_yp.export.excel_limits import Written
from scrape_yp.export.layouts import Layout
from scrape_yp.export.sheet_rows import RowFormat, SheetRows, Style, assemble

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
_STYLES = {
    **dict.fromkeys(["ypid", "zip"], Style.TEXT),  # or editing a ZIP would drop its zero
    **dict.fromkeys([*rows.TIMES, "finished_at"], Style.TIME),
    "website": Style.LINK,
}
_LOOKS = {
    Style.HEADING: {"bold": True, "bg_color": "#FFF2B3", "bottom": 1},
    Style.TEXT: {"num_format": "@"},
    Style.TIME: {"num_format": "yyyy-mm-dd hh:mm"},
    Style.LINK: {"hyperlink": True},
}

Rows = Iterable[list[rows.Cell]]


def write_workbook(
    layout: Layout, leads: Rows, searches: Iterable[TargetRecord], path: Path
) -> Written:
    """One for a CRM has only the sheet of leads. The folder of `path` takes scratch files."""
    book = _Book(path)
    sheets = book.sheets("Leads", layout.fields, layout.headings, leads)
    book.written.rows = next(sheets)
    if not layout.crm:  # always the second sheet
        sum(book.sheets("Searches", _SEARCH_COLUMNS, _SEARCH_COLUMNS, map(_search_cells, searches)))
    book.written.rows += sum(sheets)
    book.close()
    return book.written


def _search_cells(search: TargetRecord) -> list[rows.Cell]:
    finished = rows.utc(search.finished_at) if search.finished_at else None
    return [
        search.category, search.place, search.status, search.outcome, search.page_current,
        search.found, search.site_total, search.resolved_place, finished, search.last_error,
    ]  # fmt: skip


class _Book:
    def __init__(self, path: Path) -> None:
        self.written = Written()
        self._path = path
        self._frame = path.with_name(f"{path.name}.frame")
        options = {"constant_memory": True, "tmpdir": str(path.parent)}
        self._book = xlsxwriter.Workbook(str(self._frame), options)
        self._looks = {style: self._book.add_format(look) for style, look in _LOOKS.items()}
        self._rows: list[SheetRows] = []

    def sheets(
        self, name: str, columns: Sequence[str], headings: Sequence[str], table: Rows
    ) -> Iterator[int]:
        """Each step adds a sheet, until the table is used up, and yields its count of rows."""
        rest, room = iter(table), excel_limits.ROWS - 1
        yield self._add_sheet(name, columns, headings, islice(rest, room))
        for number, first in enumerate(rest, 2):
            further, part = f"{name} {number}", chain([first], islice(rest, room - 1))
            self.written.other_notes += [f'A sheet holds {room:,} rows; more are in "{further}".']
            yield self._add_sheet(further, columns, headings, part)

    def close(self) -> None:
        self._book.close()
        assemble(self._frame, self._rows, self._path)

    def _add_sheet(
        self, name: str, columns: Sequence[str], headings: Sequence[str], table: Rows
    ) -> int:
        sheet = self._book.add_worksheet(name)
        for column, look in enumerate(self._looks.values()):  # styles are numbered by first use
            sheet.write_blank(0, column, None, look)
        scratch = self._path.with_name(f"{self._path.name}.{len(self._rows)}")
        with scratch.open("w", encoding="utf-8", newline="") as file:
            file.write(RowFormat([Style.HEADING] * len(headings)).xml(0, headings, self.written))
            last = self._write_rows(sheet, columns, table, file)
        self._rows.append(SheetRows(scratch, xl_range(0, 0, last, len(columns) - 1)))

        for column, (field, heading) in enumerate(zip(columns, headings, strict=True)):
            width = max(_WIDTHS.get(field, 0), len(heading) + _FILTER_BUTTON)
            sheet.set_column(column, column, width)
        sheet.autofilter(0, 0, last, len(columns) - 1)
        sheet.freeze_panes(1, 0)
        sheet.ignore_errors({"number_stored_as_text": f"A1:XFD{excel_limits.ROWS}"})
        return last

    def _write_rows(self, sheet: Any, columns: Sequence[str], table: Rows, file: TextIO) -> int:
        styles = [_STYLES.get(column, Style.PLAIN) for column in columns]
        websites = [number for number, style in enumerate(styles) if style is Style.LINK]
        linked = RowFormat(styles)
        unlinked = RowFormat([Style.PLAIN if each is Style.LINK else each for each in styles])
        row = links = 0
        for row, cells in enumerate(table, 1):
            format_ = linked
            if websites and (url := str(cells[websites[0]] or "")):
                # Escaping can treble a byte, and the limit is on the escaped form.
                fits = url.isprintable() and len(url.encode()) * 3 <= excel_limits.LINK_LENGTH
                if fits and (links := links + len(websites)) <= excel_limits.LINKS:
                    for column in websites:
                        sheet.write_url(row, column, url, self._looks[Style.LINK], string="link")
                else:
                    format_ = unlinked
                    self.written.plain_links += 1
            file.write(format_.xml(row, cells, self.written))
        return row
