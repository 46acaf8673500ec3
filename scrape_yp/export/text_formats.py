"""CSV and JSON Lines. Each writer streams."""

import codecs
import csv
from collections.abc import Iterable, Sequence
from typing import Any, BinaryIO

import msgspec

from scrape_yp.export import excel_limits
from scrape_yp.export.excel_limits import Written

Rows = Iterable[list[Any]]

_FORMULA_STARTS = frozenset("=+-@\t\r\uff1d\uff0b\uff0d\uff20")


def write_csv(headings: Sequence[str], rows: Rows, file: BinaryIO, *, bom: bool) -> Written:
    """For spreadsheets. Without the byte-order mark, Excel reads UTF-8 as the local code page."""
    written = Written()
    writer = csv.writer(codecs.getwriter("utf-8-sig" if bom else "utf-8")(file))
    writer.writerow(headings)
    for row in rows:
        for column, cell in enumerate(row):
            if isinstance(cell, str):
                if cell[:1] in _FORMULA_STARTS:
                    row[column] = written.fitted(f"'{cell}")
                elif len(cell) > excel_limits.ALWAYS_FITS:
                    row[column] = written.fitted(cell)
            elif type(cell) is bool:
                row[column] = "true" if cell else "false"
        writer.writerow(row)
        written.rows += 1
    if written.rows >= excel_limits.ROWS:
        written.other_notes.append(
            f"Excel shows only the first {excel_limits.ROWS - 1:,} rows of a CSV file. An .xlsx "
            "export goes on in further sheets."
        )
    return written


def write_plain_csv(headings: Sequence[str], rows: Rows, file: BinaryIO) -> Written:
    """For scripts: the values of the JSON, unchanged but for joining lists."""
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


def _plain(value: object) -> object:
    if isinstance(value, tuple):
        return "; ".join(value)
    if isinstance(value, list):  # of changes
        return msgspec.json.encode(value).decode() if value else ""
    return str(value).lower() if isinstance(value, bool) else value
