"""Writing a user's own list again, with what was found in further columns."""

import csv
import itertools
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from scrape_yp.errors import InputError
from scrape_yp.export.destination import check_writable
from scrape_yp.export.excel_limits import Written
from scrape_yp.export.text_formats import as_text
from scrape_yp.option_names import file_name
from scrape_yp.sheets.own_columns import Columns
from scrape_yp.sheets.own_headings import spelling
from scrape_yp.sheets.own_list import OwnList, Prospect
from scrape_yp.sheets.table import letters_of
from scrape_yp.sheets.workbook_copy import COLUMN_WIDTH, Addition, copy_with
from scrape_yp.system.atomic_file import replacing
from scrape_yp.words import listed

Added = Iterable[tuple[int, Sequence[str]]]  # cells for the row of each number, in order
Rows = Iterable[tuple[list[str], Sequence[str]]]  # the user's cells, and ours


def check_destination(path: Path, out: Path) -> None:
    if out.suffix.lower() not in (".csv", ".xlsx"):
        raise InputError(
            f"Cannot tell the format of {file_name(out)}. End the name with .csv or .xlsx."
        )
    with suppress(OSError):  # one of them does not exist
        if out.resolve().samefile(path):
            raise InputError(
                f"{file_name(out)} is the list itself, which is never written over. "
                f"Give another name, such as {out.stem}-enriched{out.suffix}."
            )
    check_writable(out)


def write_enriched(
    own: OwnList,
    out: Path,
    headings: Sequence[str],
    found: Callable[[Prospect], Sequence[str | None]],
) -> list[str]:
    """`found` is called once for each prospect, in order. Returns any notes for the user."""
    check_destination(own.path, out)  # again, as hours may have passed
    columns, table, written = own.columns, own.columns.table, Written()
    headings, heading_row = _unused(headings, columns.headings.cells), columns.headings.number
    added: Added = itertools.chain(
        [(heading_row, headings)] if heading_row else [],
        ((it.row, [written.fitted(cell or "") for cell in found(it)]) for it in own.prospects()),
    )
    notes, detours = list[str](), list[Path]()
    with replacing(out, detours.append) as draft:
        if out.suffix.lower() == ".csv":
            # Excel splits no CSV in UTF-8 at tabs.
            _write_csv(_rows(columns, headings, added), table.separator.replace("\t", ","), draft)
            if table.origin:
                notes.append(
                    "A CSV file holds only the values of one sheet, and Excel may take its text "
                    "for numbers or formulas. To keep everything, end the name with .xlsx."
                )
        elif table.origin and not _is_a_bare_list(columns):
            addition = Addition(table.width, heading_row, len(table), headings, added)
            copy_with(table.origin, addition, draft)
            if not heading_row:
                notes.append(
                    f"The sheet has no row of headings. From column {letters_of(table.width)} on, "
                    f"the columns are {listed(headings)}."
                )
        else:
            _write_workbook(_rows(columns, headings, added), columns, len(headings), draft)
    notes += [
        f"{file_name(out)} cannot be replaced, as when it is open in Excel, so it is unchanged. "
        f"The list is in {file_name(detour)}."
        for detour in detours
    ]
    return notes


def _unused(headings: Sequence[str], theirs: Sequence[str]) -> list[str]:
    """Our headings, with a number added to any that the file already has, as in "email (2)"."""
    taken, unused = set(map(spelling, theirs)), []
    for heading in headings:
        names = itertools.chain([heading], (f"{heading} ({n})" for n in itertools.count(2)))
        unused.append(next(name for name in names if spelling(name) not in taken))
        taken.add(spelling(unused[-1]))
    return unused


def _is_a_bare_list(columns: Columns) -> bool:
    """Whether a workbook is only a column of links, which can move down to make room for headings.

    In any other workbook, formulas and links may depend on where each row is.
    """
    table = columns.table
    is_alone = table.origin is not None and table.origin.is_only_sheet
    return is_alone and table.width == 1 and not (columns.headings.number or table.links)


def _rows(
    columns: Columns, headings: Sequence[str], added: Added
) -> Iterator[tuple[list[str], Sequence[str]]]:
    """The user's cells and ours, for each row. A list with no headings gets a row of them first."""
    width, rest = columns.table.width, iter(added)
    if not columns.headings.number:
        theirs = ["website" if column in columns.websites else "" for column in range(width)]
        yield theirs, _unused(headings, theirs)
    number, ours = next(rest, (0, ()))
    for row in columns.table.rows():
        if row.number == number:
            yield row.cells + [""] * (width - len(row.cells)), ours
            number, ours = next(rest, (0, ()))
        else:
            yield row.cells, ()


def _write_csv(rows: Rows, separator: str, path: Path) -> None:
    """Without the byte-order mark, Excel reads UTF-8 as the local code page."""
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.writer(file, delimiter=separator)
        for theirs, ours in rows:
            # The exports' guard leaves commas alone, but here they may not be the separator.
            guarded = (",".join(map(as_text, cell.split(","))) for cell in ours)
            writer.writerow([*theirs, *guarded])


def _write_workbook(rows: Rows, columns: Columns, added: int, path: Path) -> None:
    """Every cell is text, so that 00501 and =1+1 stay as they are."""
    import xlsxwriter  # slow to import

    options = {"constant_memory": True, "tmpdir": str(path.parent), "use_zip64": True}
    book, origin = xlsxwriter.Workbook(str(path), options), columns.table.origin
    sheet = book.add_worksheet(origin.title if origin else None)
    text, bold = book.add_format({"num_format": "@"}), book.add_format({"bold": True})
    heading_row = columns.headings.number or 1
    try:
        sheet.set_column(0, columns.table.width + added - 1, COLUMN_WIDTH)
        sheet.freeze_panes(heading_row, 0)
        for number, (theirs, ours) in enumerate(rows):
            style = bold if number + 1 == heading_row else text
            for column, cell in enumerate([*theirs, *ours]):
                if cell:
                    sheet.write_string(number, column, cell, style)
        book.close()
    finally:  # after a failure it is still open, and Windows deletes no open file
        with suppress(OSError):
            sheet.row_data_fh.close()
