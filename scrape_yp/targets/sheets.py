"""Getting rows of text out of a file, however it was saved: CSV, TSV, plain text or XLSX."""

import csv
import io
import itertools
import re
import warnings
import zipfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import reduce
from pathlib import Path
from typing import Any

from scrape_yp.errors import InputError
from scrape_yp.export import excel_limits
from scrape_yp.targets.searches import refuse_too_many
from scrape_yp.words import counted, tidy

MAX_BYTES = 100_000_000  # also for a workbook, once unpacked
MAX_COLUMNS = 200
MAX_LINE = 1_000_000  # characters
HEADER_WITHIN = 30  # rows that are not blank

_SEPARATORS = ",\t;|"
_NARROW, _WIDE = ["utf_8", "cp1252"], ["utf_16", "utf_16_le", "utf_16_be", "utf_32"]
_HIDDEN_ROW = re.compile(rb'<(?:\w+:)?row [^>]*hidden="(?:1|true)"')
# Strict Open XML differs, for our purpose, only in these names.
_STRICT = {
    b"purl.oclc.org/ooxml/spreadsheetml/": b"schemas.openxmlformats.org/spreadsheetml/2006/",
    b"purl.oclc.org/ooxml/officeDocument/": b"schemas.openxmlformats.org/officeDocument/2006/",
}
_SAVE_AS = "Save it as .xlsx or .csv."


@dataclass(frozen=True, slots=True)
class Row:
    line: int
    cells: list[str]


@dataclass(frozen=True, slots=True)
class Sheet:
    name: str  # as errors name it
    rows: Iterator[Row]  # without the blank ones


def read_sheets(
    path: Path, encoding: str | None, score: Callable[[list[str]], int], note: Callable[[str], None]
) -> Iterator[Sheet]:
    """`score` says how much a row looks like the header, which is what settles the separator."""
    try:
        with path.open("rb") as file:
            content = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}. Check --targets.") from error
    _refuse_too_large(path, len(content))
    if content.startswith(b"PK\x03\x04"):
        yield from _workbook(path, content, note)
    elif content.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError(f"{path} is an old Excel file, or has a password. {_SAVE_AS}")
    else:
        yield Sheet(str(path), _text_rows(path, _decode(path, content, encoding, note), score))


def _refuse_too_large(path: Path, size: int) -> None:
    if size > MAX_BYTES:
        raise InputError(f"{path} holds over {MAX_BYTES // 10**6} MB, the limit. Split it up.")


def _decode(path: Path, content: bytes, encoding: str | None, note: Callable[[str], None]) -> str:
    from charset_normalizer import from_bytes  # slow to import

    usual = (
        _WIDE if b"\0" in content.rstrip(b"\0") else _NARROW
    )  # digits alone can pass for Chinese
    match = from_bytes(content, cp_isolation=[encoding] if encoding else usual, threshold=1).best()
    if match is None:
        raise InputError(
            f"{path} is not text in {encoding or 'a usual encoding'}. Save it as UTF-8, or name "
            "its encoding, such as: --encoding mac_roman"
        )
    if match.encoding == "cp1252" and not (encoding or content.isascii()):
        note(
            f"{path} is not UTF-8, and was read as Windows-1252. Check any names with accents, and "
            "if they are wrong give --encoding, such as mac_roman or cp850."
        )
    text = str(match).rstrip("\0\x1a")
    if "\0" in text or re.match(r"\s*(%PDF|\{\\rtf|<[?!a-zA-Z]|[\[{]\s*[\"{])", text):
        raise InputError(f"{path} is not a table or a list. {_SAVE_AS}")
    return text.replace("\ufeff", "")


def _text_rows(path: Path, text: str, score: Callable[[list[str]], int]) -> Iterator[Row]:
    if any(line.end() - line.start() > MAX_LINE for line in re.finditer(r"[^\r\n]+", text)):
        raise InputError(
            f"{path} has a line of over {MAX_LINE:,} characters. Put one target on each line."
        )
    start = text[:200_000]

    def header_score(separator: str) -> tuple[int, int]:
        lines = filter(str.strip, start.splitlines())
        heads = (
            _split_leniently(line, separator) for line in itertools.islice(lines, HEADER_WITHIN)
        )
        # With no header to go by, a tab or a semicolon means more than the comma in "Austin, TX".
        return max(map(score, heads), default=0), separator != "," and separator in start

    separator = max(_SEPARATORS, key=header_score)
    text = re.sub(r'\A"?sep=."?(?=[\r\n])', "", text, flags=re.IGNORECASE)  # Excel's own hint

    refuse_too_many(sum(1 for _ in re.finditer(r"\w[^\r\n]*", text)) - HEADER_WITHIN)
    return _filled(_records(path, text, separator))


def _split_leniently(line: str, separator: str) -> list[str]:
    return [cell.strip(" \"'") for cell in line.split(separator)[:MAX_COLUMNS]]


def _records(path: Path, text: str, separator: str) -> Iterator[Row]:
    # Strict, or a quotation mark left open would swallow the rows after it without a word.
    unpadded = re.sub(rf'(?<=") +(?=[{separator}\r\n]|\Z)', "", text)
    reader = csv.reader(
        io.StringIO(unpadded, newline=None), delimiter=separator, skipinitialspace=True, strict=True
    )
    line = 1
    try:
        for cells in reader:
            yield Row(line, cells)
            line = reader.line_num + 1
    except csv.Error:
        raise InputError(
            f"{path}, line {line}: a quotation mark is out of place, or a cell is far too long. "
            "Mend that line. Nothing was added."
        ) from None


def _workbook(path: Path, content: bytes, note: Callable[[str], None]) -> Iterator[Sheet]:
    import openpyxl  # slow to import

    usual, hidden = io.BytesIO(), 0
    with _unreadable_as_input_error(path):
        with zipfile.ZipFile(io.BytesIO(content)) as given, zipfile.ZipFile(usual, "w") as copy:
            _refuse_too_large(path, sum(entry.file_size for entry in given.infolist()))
            for name in given.namelist():
                part = reduce(
                    lambda xml, names: xml.replace(*names), _STRICT.items(), given.read(name)
                )
                hidden += len(_HIDDEN_ROW.findall(part))
                copy.writestr(name, part)
        book = openpyxl.load_workbook(usual, read_only=True, data_only=True)
    if hidden:
        note(f"{path} has {counted(hidden, 'hidden row')}, read too. Delete any not wanted.")
    for sheet in book.worksheets:
        if sheet.sheet_state == "visible":
            yield Sheet(f'{path}, sheet "{tidy(sheet.title)}"', _filled(_sheet_rows(path, sheet)))


def _sheet_rows(path: Path, sheet: Any) -> Iterator[Row]:
    with _unreadable_as_input_error(path):
        sheet.reset_dimensions()  # a wrongly stated size would cut the sheet short
        rows = itertools.islice(sheet.iter_rows(values_only=True), excel_limits.ROWS)
        for line, values in enumerate(rows, 1):
            cells = ("" if value is None else str(value) for value in values[:MAX_COLUMNS])
            yield Row(line, [cell.replace("_x000D_", "") for cell in cells])  # Excel's line break


@contextmanager
def _unreadable_as_input_error(path: Path) -> Iterator[None]:
    warnings.filterwarnings("ignore", module="openpyxl")  # about styles that it does not know
    try:
        yield
    except InputError:
        raise
    except Exception as error:  # openpyxl lets through whatever its parsers raise
        raise InputError(f"{path} is damaged, or is not an Excel workbook. {_SAVE_AS}") from error


def _filled(rows: Iterable[Row]) -> Iterator[Row]:
    return (row for row in rows if any(map(str.strip, row.cells)))
