"""CSV and JSON Lines. Each writer streams, and returns the number of rows."""

import codecs
import csv
from collections.abc import Iterable
from typing import BinaryIO

import msgspec

from db.companies import Lead
from scrape_yp.leads import rows

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "\uff1d", "\uff0b", "\uff0d", "\uff20")


def write_csv(leads: Iterable[Lead], file: BinaryIO, *, bom: bool) -> int:
    """Without the byte-order mark, Excel reads UTF-8 as the local code page."""
    writer = csv.writer(codecs.getwriter("utf-8-sig" if bom else "utf-8")(file))
    writer.writerow(rows.COLUMNS)
    count = 0
    for lead in leads:
        count += 1
        writer.writerow(map(_csv_cell, rows.cells(lead)))
    return count


def write_jsonl(leads: Iterable[Lead], file: BinaryIO) -> int:
    count = 0
    for lead in leads:
        count += 1
        file.write(msgspec.json.encode(rows.lead_json(lead)) + b"\n")
    return count


def _csv_cell(cell: rows.Cell) -> rows.Cell:
    if isinstance(cell, str):
        return f"'{cell}" if cell.startswith(_FORMULA_STARTS) else cell
    return str(cell).lower() if isinstance(cell, bool) else cell
