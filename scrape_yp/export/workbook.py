"""XLSX: a sheet of leads and a sheet about them, streamed a row at a time."""

import dataclasses
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from datetime import datetime
from itertools import chain, islice
from pathlib import Path
from typing import Any

import xlsxwriter
from msgspec.structs import replace

from scrape_yp.db.reports.overview import TargetRecord
from scrape_yp.export import cover, excel_limits, rows, styles
from scrape_yp.export.credits import Credits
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
    "source": Column(width=14),
}
_CREDIT_COLUMNS = {"source": Column(width=24), "credit": Column(width=200)}
_FILTER_BUTTON = 4  # characters
_HEADING = {"bold": True, "bg_color": "#FFF2B3", "bottom": 1}
_STYLES: dict[Kind, dict[str, object]] = {
    Kind.CODE: {"num_format": "@"},
    Kind.TIME: {"num_format": "yyyy-mm-dd hh:mm"},
    Kind.LINK: {"hyperlink": True},
}
_CLIENT_STYLES = {
    Kind.PLAIN: styles.CELL,
    Kind.CODE: styles.CELL | _STYLES[Kind.CODE],
    Kind.LINK: styles.CELL | styles.LINK,
    Kind.COUNT: styles.CELL | styles.CENTRED,
    Kind.DECIMAL: styles.CELL | styles.CENTRED | {"num_format": "0.0"},
}
_CLIENT_WIDTHS = {
    "contact_name": 18,
    "name": 31, "categories": 18, "phone": 15, "email": 34, "website": 32, "street": 23,
    "city": 15, "state": 6, "zip": 7, "miles": 7, "rating": 7, "review_count": 9,
    "years_in_business": 7,
}  # fmt: skip
_TWO_LINES = 32  # points: the heading, above the button of its filter

Style = Mapping[str, object]
Rows = Iterable[list[rows.Cell]]


def write_workbook(
    layout: Layout,
    leads: Rows,
    about: cover.Cover | Iterable[TargetRecord] | None,
    credits: Credits,
    path: Path,
) -> Written:
    """Write the workbook. A CRM's has only the sheet of leads. Scratch files go beside `path`."""
    options = {"constant_memory": True, "tmpdir": str(path.parent), "use_zip64": True}
    workbook = xlsxwriter.Workbook(str(path), options)
    book = _ClientBook(workbook, about.title) if isinstance(about, cover.Cover) else _Book(workbook)
    try:
        columns = [book.column(name) for name in layout.fields]
        sheets = book.sheets("Leads", dict(zip(layout.headings, columns, strict=True)), leads)
        book.written.rows = next(sheets)
        if isinstance(about, cover.Cover):  # the summary or the searches come second
            sources = about.sections["Sources"] | credits.facts()
            cover.add_sheet(
                workbook, dataclasses.replace(about, sections=about.sections | {"Sources": sources})
            )
        elif not layout.audience and about is not None:
            sum(book.sheets("Searches", _SEARCH_COLUMNS, map(_search_cells, about)))
        book.written.rows += sum(sheets)
        if not layout.audience and (facts := credits.facts()):
            sum(book.sheets("Credits", _CREDIT_COLUMNS, map(list, facts.items())))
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
        search.source,
    ]  # fmt: skip


class _Book:
    def __init__(
        self, workbook: Any, heading: Style = _HEADING, cells: Mapping[Kind, Style] = _STYLES
    ) -> None:
        self.written = Written()
        self._book = workbook
        self._heading = workbook.add_format(heading)
        self._styles = {kind: workbook.add_format(style) for kind, style in cells.items()}

    def column(self, name: str) -> Column:
        return LEAD_COLUMNS[name]

    def sheets(self, name: str, columns: Mapping[str, Column], table: Rows) -> Iterator[int]:
        """Each step adds a sheet, until the table is used up, and yields its count of rows."""
        rest, room = iter(table), excel_limits.ROWS - 1
        yield self._add_sheet(name, columns, islice(rest, room))
        for number, first in enumerate(rest, 2):
            further, part = f"{name} {number}", chain([first], islice(rest, room - 1))
            self.written.other_notes += [f'A sheet holds {room:,} rows; more are in "{further}".']
            yield self._add_sheet(further, columns, part)

    def _add_sheet(self, name: str, columns: Mapping[str, Column], table: Rows) -> int:
        """Write one sheet, and return its number of rows. `columns` is keyed by heading."""
        sheet, last = self._book.add_worksheet(name), 0
        self._set_up(sheet, columns)
        for number, heading in enumerate(columns):
            sheet.write_string(0, number, heading, self._heading_for(columns[heading]))
        kinds = [column.kind for column in columns.values()]
        for last, cells in enumerate(table, 1):
            self._write_row(sheet, last, kinds, cells)
        sheet.autofilter(0, 0, last, len(columns) - 1)
        sheet.ignore_errors({"number_stored_as_text": f"A1:XFD{excel_limits.ROWS}"})
        return last

    def _set_up(self, sheet: Any, columns: Mapping[str, Column]) -> None:
        for number, (heading, column) in enumerate(columns.items()):
            sheet.set_column(number, number, max(column.width, len(heading) + _FILTER_BUTTON))
        sheet.freeze_panes(1, 0)

    def _heading_for(self, column: Column) -> Any:
        return self._heading

    def _link_text(self, url: str) -> str:
        return url

    def _write_row(
        self, sheet: Any, row: int, kinds: Sequence[Kind], cells: Sequence[rows.Cell]
    ) -> None:
        """This avoids `sheet.write`, which would take some text for a formula."""
        plain = self._styles.get(Kind.PLAIN)
        for number, (kind, cell) in enumerate(zip(kinds, cells, strict=True)):
            style = self._styles.get(kind, plain)
            if cell is None or cell == "":
                if plain:  # a client's sheet has a rule under empty cells too
                    sheet.write_blank(row, number, None, plain)
            elif type(cell) is bool:
                sheet.write_boolean(row, number, cell)
            elif not isinstance(cell, str):
                sheet.write_number(row, number, cell, style)
            elif kind is Kind.TIME:
                sheet.write_datetime(row, number, datetime.fromisoformat(cell), style)
            elif kind is not Kind.LINK:
                sheet.write_string(row, number, self.written.fitted(cell), style)
            elif sheet.hlink_count < excel_limits.LINKS and _can_be_a_link(cell):
                sheet.write_url(row, number, cell, style, string=self._link_text(cell))
            else:
                sheet.write_string(row, number, self.written.fitted(cell), plain)
                self.written.plain_links += 1


class _ClientBook(_Book):
    """A workbook for a person to read and print. Long text wraps, so that nothing is cut off."""

    def __init__(self, workbook: Any, title: str) -> None:
        super().__init__(workbook, styles.HEADING, _CLIENT_STYLES)
        workbook.set_properties({"title": title})
        self._title, self._widths, self._longest = title, list[float](), list[int]()

    def column(self, name: str) -> Column:
        column = LEAD_COLUMNS[name]
        kind = {int: Kind.COUNT, float: Kind.DECIMAL}.get(column.holds, column.kind)
        return replace(column, kind=kind, width=_CLIENT_WIDTHS[name])

    def _add_sheet(self, name: str, columns: Mapping[str, Column], table: Rows) -> int:
        """No column is wider than its text needs, so that the print is as large as it can be."""
        count, sheet = super()._add_sheet(name, columns, table), self._book.worksheets()[-1]
        for number, (most, longest) in enumerate(zip(self._widths, self._longest, strict=True)):
            sheet.set_column(number, number, min(most, longest + _FILTER_BUTTON))
        return count

    def _set_up(self, sheet: Any, columns: Mapping[str, Column]) -> None:
        self._widths = [column.width for column in columns.values()]
        self._longest = [len(heading) for heading in columns]
        sheet.set_row(0, _TWO_LINES)
        sheet.freeze_panes(1, 1)
        sheet.repeat_rows(0)
        styles.set_up_page(sheet, self._title)

    def _heading_for(self, column: Column) -> Any:
        is_a_number = column.holds in (int, float)
        return self._book.add_format(styles.HEADING | (styles.CENTRED if is_a_number else {}))

    def _link_text(self, url: str) -> str:
        return styles.short_link(url, _CLIENT_WIDTHS["website"])

    def _write_row(
        self, sheet: Any, row: int, kinds: Sequence[Kind], cells: Sequence[rows.Cell]
    ) -> None:
        wrapped = (None if kind is Kind.LINK else c for kind, c in zip(kinds, cells, strict=True))
        self._longest = list(map(max, self._longest, (len(str(cell or "")) for cell in cells)))
        sheet.set_row(row, styles.height(wrapped, self._widths))
        super()._write_row(sheet, row, kinds, cells)


def _can_be_a_link(url: str) -> bool:
    """Whether Excel accepts the URL.

    Its limit is on the escaped form, which may be thrice as long.
    """
    is_sound = url.startswith(("http://", "https://")) and url.isprintable()
    return is_sound and len(url.encode()) * 3 <= excel_limits.LINK_LENGTH
