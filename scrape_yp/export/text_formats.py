"""CSV and JSON Lines. Each writer streams."""

import codecs
import csv
from collections.abc import Iterable
from typing import BinaryIO

import msgspec

from scrape_yp.db.lead_queries import Lead
from scrape_yp.export import excel_limits, rows
from scrape_yp.export.excel_limits import Written

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "\uff1d", "\uff0b", "\uff0d", "\uff20")


def write_csv(leads: Iterable[Lead], file: BinaryIO, *, bom: bool) -> Written:
    """For spreadsheets. Without the byte-order mark, Excel reads UTF-8 as the local code page."""
    written = Written()

    def safe(cell: rows.Cell) -> rows.Cell:
        if isinstance(cell, str):
            return written.fitted(f"'{cell}" if cell.startswith(_FORMULA_STARTS) else cell)
        return str(cell).lower() if isinstance(cell, bool) else cell

    writer = csv.writer(codecs.getwriter("utf-8-sig" if bom else "utf-8")(file))
    writer.writerow(rows.COLUMNS)
    for lead in leads:
        writer.writerow([cell if cell is None else safe(cell) for cell in rows.cells(lead)])
        written.rows += 1
    if written.rows >= excel_limits.ROWS:
        written.other_notes.append(
            f"Excel shows only the first {excel_limits.ROWS - 1:,} rows of a CSV file. An .xlsx "
            "export goes on in further sheets."
        )
    return written


def write_plain_csv(leads: Iterable[Lead], file: BinaryIO) -> Written:
    """For scripts: the values of the JSON, unchanged but for joining lists."""
    written = Written()
    writer = csv.writer(codecs.getwriter("utf-8")(file), lineterminator="\n")
    writer.writerow(rows.COLUMNS)
    for lead in leads:
        writer.writerow(map(_plain, rows.lead_json(lead).values()))
        written.rows += 1
    return written


def write_jsonl(leads: Iterable[Lead], file: BinaryIO) -> Written:
    written = Written()
    for lead in leads:
        file.write(msgspec.json.encode(rows.lead_json(lead)) + b"\n")
        written.rows += 1
    return written


def _plain(value: object) -> object:
    if isinstance(value, tuple):
        return "; ".join(value)
    return str(value).lower() if isinstance(value, bool) else value
