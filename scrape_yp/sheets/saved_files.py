"""Opening a file that a user has saved, as text or as a workbook."""

import html
import io
import itertools
import json
import re
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from functools import reduce
from pathlib import Path
from typing import Any

from scrape_yp.errors import InputError
from scrape_yp.export import excel_limits
from scrape_yp.option_names import file_name, option

MAX_BYTES = 100_000_000  # also for a workbook, once unpacked

_WIDE = ["utf_16", "utf_16_le", "utf_16_be", "utf_32"]
_HIDDEN_ROW = re.compile(rb'<(?:\w+:)?row [^>]*hidden="(?:1|true)"')
_FORMULA = re.compile(rb"<(?:\w+:)?f(?: [^>]*)?>([^<]+)")
_LINK = re.compile(rb'Target="([^"]+)"')
_COMMENT = re.compile(rb"<(?:\w+:)?text>(.*?)</(?:\w+:)?text>", re.DOTALL)
_JSON = re.compile(r'\s*[\[{]\s*["{]')
_JSON_ESCAPE = re.compile(r'\\(?:["\\/bfnrt]|u(?![dD][89a-fA-F])[0-9a-fA-F]{4})')
# Strict Open XML differs, for our purpose, only in these names.
_STRICT = {
    b"purl.oclc.org/ooxml/spreadsheetml/": b"schemas.openxmlformats.org/spreadsheetml/2006/",
    b"purl.oclc.org/ooxml/officeDocument/": b"schemas.openxmlformats.org/officeDocument/2006/",
}
_SAVE_AS = "Save it as .xlsx or .csv."


class Undecodable(InputError):
    """The bytes are not text in any of the encodings that were offered."""


def content_of(path: Path, given_in: str | None) -> bytes:
    try:
        with path.open("rb") as file:
            content = file.read(MAX_BYTES + 1)
    except OSError as error:
        close = ", and close it in any other program" if isinstance(error, PermissionError) else ""
        what = option(given_in) if given_in else "its name"
        raise InputError(
            f"Cannot read {file_name(path)}: {error.strerror}. Check {what}{close}."
        ) from error
    _refuse_too_large(path, len(content), MAX_BYTES)
    if content.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError(f"{file_name(path)} is an old Excel file, or has a password. {_SAVE_AS}")
    return content


def is_workbook(content: bytes) -> bool:
    return content.startswith(b"PK\x03\x04")


def text_of(
    path: Path, content: bytes, encodings: list[str], *, json_too: bool = False
) -> tuple[str, str]:
    """The text, and which encoding it was in: one of these, or UTF-16 or UTF-32."""
    from charset_normalizer import from_bytes  # slow to import

    is_wide = b"\0" in content.rstrip(b"\0")  # or else digits alone can pass for Chinese
    match = from_bytes(content, cp_isolation=_WIDE if is_wide else encodings, threshold=1).best()
    if match is None:
        raise Undecodable(f"{file_name(path)} is not text in a usual encoding. Save it as UTF-8.")
    text = str(match).rstrip("\0\x1a")
    if json_too and _JSON.match(text):
        text = _JSON_ESCAPE.sub(lambda escape: json.loads(f'"{escape[0]}"'), text)
    elif (
        "\0" in text or _JSON.match(text) or re.match(r"\s*(%PDF|\{\\rtf|<[?!a-zA-Z][^@>]*>)", text)
    ):
        raise InputError(f"{file_name(path)} is not a table or a list. {_SAVE_AS}")
    return text.replace("\ufeff", ""), match.encoding


def open_workbook(path: Path, content: bytes, most_bytes: int = MAX_BYTES) -> tuple[Any, int]:
    """The workbook as openpyxl opens it, and how many of its rows are hidden."""
    import openpyxl  # slow to import

    usual, hidden = io.BytesIO(), 0
    with unreadable_as_input_error(path):
        with (
            zipfile.ZipFile(io.BytesIO(content)) as given,
            zipfile.ZipFile(usual, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as copy,
        ):
            _refuse_too_large(path, sum(entry.file_size for entry in given.infolist()), most_bytes)
            for name in given.namelist():
                part = reduce(
                    lambda xml, names: xml.replace(*names), _STRICT.items(), given.read(name)
                )
                hidden += len(_HIDDEN_ROW.findall(part))
                copy.writestr(name, part)
                del part  # before the next is unpacked
        return openpyxl.load_workbook(usual, read_only=True, data_only=True), hidden


def rows_of(path: Path, sheet: Any) -> Iterator[list[str]]:
    with unreadable_as_input_error(path):
        sheet.reset_dimensions()  # a wrongly stated size would cut the sheet short
        for values in itertools.islice(sheet.iter_rows(values_only=True), excel_limits.ROWS):
            cells = ("" if value is None else str(value) for value in values)
            yield [cell.replace("_x000D_", "") for cell in cells]  # Excel's line break


def behind_cells(path: Path, content: bytes) -> Iterator[str]:
    """The formulas, links and comments of a workbook that `open_workbook` has accepted.

    openpyxl gives links only with every cell in memory, and formulas only in place of values.
    """
    with unreadable_as_input_error(path), zipfile.ZipFile(io.BytesIO(content)) as book:
        for name in (name for name in book.namelist() if "worksheets/" in name):
            for found in (_LINK if name.endswith(".rels") else _FORMULA).finditer(book.read(name)):
                yield html.unescape(found[1].decode())
        for name in (name for name in book.namelist() if "comments" in name.lower()):
            for found in _COMMENT.finditer(book.read(name)):
                yield html.unescape(re.sub("<[^>]*>", "", found[1].decode()))


@contextmanager
def within_memory(path: Path) -> Iterator[None]:
    try:
        yield
    except MemoryError:
        raise InputError(
            f"There is not enough memory to read {file_name(path)}. Save only the columns that "
            "are needed, as .csv, or allow the program more memory."
        ) from None


def _refuse_too_large(path: Path, size: int, most_bytes: int) -> None:
    if size > most_bytes:
        raise InputError(
            f"{file_name(path)} holds over {most_bytes // 10**6} MB, the limit. Split it up."
        )


@contextmanager
def unreadable_as_input_error(path: Path) -> Iterator[None]:
    warnings.filterwarnings("ignore", module="openpyxl")  # about styles that it does not know
    try:
        yield
    except (InputError, MemoryError):
        raise
    except Exception as error:  # openpyxl lets through whatever its parsers raise
        raise InputError(
            f"{file_name(path)} is damaged, or is not an Excel workbook. {_SAVE_AS}"
        ) from error
