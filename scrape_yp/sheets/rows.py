"""Getting rows of text out of a file, however it was saved: CSV, TSV, plain text or XLSX."""

import csv
import io
import itertools
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from scrape_yp.errors import InputError
from scrape_yp.option_names import as_in, file_name, option, phrase
from scrape_yp.sheets import saved_files
from scrape_yp.words import counted, tidy

MAX_COLUMNS = 200
MAX_LINE = 1_000_000  # characters
HEADER_WITHIN = 30  # rows that are not blank

SEPARATORS = ",\t;|"
_USUAL = ["utf_8", "cp1252"]


@dataclass(frozen=True, slots=True)
class Row:
    line: int
    cells: list[str]


@dataclass(frozen=True, slots=True)
class Sheet:
    name: str  # as errors name it
    rows: Iterator[Row]  # without the blank ones


def read_sheets(
    path: Path, encoding: str | None, score: Callable[[list[str]], int],
    note: Callable[[str], None], check_length: Callable[[int], None],
) -> Iterator[Sheet]:  # fmt: skip
    """The visible sheets of a workbook, or a text file as one sheet.

    `score` says how much a row looks like the header, which decides the separator. `check_length`
    is given a text file's rough number of rows before any is parsed.
    """
    with saved_files.within_memory(path):
        content = saved_files.content_of(path, "files")
        if saved_files.is_workbook(content):
            yield from _workbook(path, content, note)
        else:
            text = decode(path, content, encoding, note)
            check_length(sum(1 for _ in re.finditer(r"\w[^\r\n]*", text)) - HEADER_WITHIN)
            yield Sheet(file_name(path), _text_rows(path, text, score))


def decode(path: Path, content: bytes, encoding: str | None, note: Callable[[str], None]) -> str:
    try:
        text, used = saved_files.text_of(path, content, [encoding] if encoding else _USUAL)
    except saved_files.Undecodable:
        raise InputError(
            f"{file_name(path)} is not text in {encoding or 'a usual encoding'}. Save it as UTF-8"
            + phrase(f", or name its encoding{as_in(encoding='mac_roman')}", page=".")
        ) from None
    if used == "cp1252" and not (encoding or content.isascii()):
        name_it = f"give {option('encoding')}, such as mac_roman or cp850"
        note(
            f"{file_name(path)} is not UTF-8, and was read as Windows-1252. Check any "
            f"names with accents, and if they are wrong {phrase(name_it, page='save it as UTF-8')}."
        )
    return text


def _text_rows(path: Path, text: str, score: Callable[[list[str]], int]) -> Iterator[Row]:
    if any(line.end() - line.start() > MAX_LINE for line in re.finditer(r"[^\r\n]+", text)):
        raise InputError(
            f"{file_name(path)} has a line of over {MAX_LINE:,} characters. "
            "Put one search on each line."
        )
    start = text[:200_000]

    def header_score(separator: str) -> tuple[int, int]:
        lines = filter(str.strip, start.splitlines())
        heads = (
            _split_leniently(line, separator) for line in itertools.islice(lines, HEADER_WITHIN)
        )
        # With no header to go by, a tab or a semicolon means more than the comma in "Austin, TX".
        return max(map(score, heads), default=0), separator != "," and separator in start

    separator = max(SEPARATORS, key=header_score)
    text = re.sub(r'\A"?sep=."?(?=[\r\n])', "", text, flags=re.IGNORECASE)  # Excel's own hint
    return _filled(path, _records(path, text, separator))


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
            f"{file_name(path)}, line {line}: a quotation mark is out of place, or a cell is "
            "far too long. Mend that line. Nothing was added."
        ) from None


def _workbook(path: Path, content: bytes, note: Callable[[str], None]) -> Iterator[Sheet]:
    book, hidden = saved_files.open_workbook(path, content)
    if hidden:
        note(
            f"{file_name(path)} has {counted(hidden, 'hidden row')}, read too. "
            "Delete any not wanted."
        )
    for sheet in (sheet for sheet in book.worksheets if sheet.sheet_state == "visible"):
        numbered = enumerate(saved_files.rows_of(path, sheet), 1)
        rows = (Row(line, cells[:MAX_COLUMNS]) for line, cells in numbered)
        yield Sheet(f'{file_name(path)}, sheet "{tidy(sheet.title)}"', _filled(path, rows))


def _filled(path: Path, rows: Iterable[Row]) -> Iterator[Row]:
    with saved_files.within_memory(path):
        yield from (row for row in rows if any(map(str.strip, row.cells)))
