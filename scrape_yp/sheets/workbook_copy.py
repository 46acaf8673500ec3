"""A copy of a workbook, with text added to the right of one sheet's columns.

The cells are put into the sheet's XML, and every other byte is copied. Rewriting the workbook with
openpyxl would hold each cell in memory, and would lose the results of formulas, and the charts.
"""

import io
import posixpath
import re
import shutil
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from xml.sax.saxutils import escape, quoteattr

from scrape_yp.errors import InputError
from scrape_yp.sheets.table import Origin, column_of, letters_of

COLUMN_WIDTH = 28  # characters

_ROW = re.compile(rb"<((?:\w+:)?)row\b([^>]*?)(/?)>")
_NUMBER = re.compile(rb"""\sr=["'](\d+)""")
_SPANS = re.compile(rb"""\sspans=["'][^"']*["']""")
_CELL = re.compile(rb"<(?:\w+:)?c\b([^>]*)>")
_LETTERS = re.compile(rb"""\sr=["']([A-Z]+)""")
_STYLE = re.compile(rb"""\ss=["']\d+["']""")
_DIMENSION = re.compile(rb'(<(?:\w+:)?dimension ref=")[A-Z]+\d+(?::[A-Z]+\d+)?"')
_COLUMNS = re.compile(rb"(?:<(?:\w+:)?cols\b(.*))?(?=<((?:\w+:)?)sheetData\b)", re.DOTALL)
_COLUMN = re.compile(rb"<(?:\w+:)?col\s([^>]*?)/?>")
_TABLE_PART = re.compile(rb'Target="([^"]*tables/[^"]+)"')
_LOOKS_ESCAPED = re.compile(r"_(?=x[0-9A-Fa-f]{4}_)")
_NOT_IN_XML = re.compile("[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]")


@dataclass(frozen=True, slots=True)
class Addition:
    first_column: int  # from 0
    heading_row: int  # from 1, or 0 if there is none
    last_row: int
    headings: Sequence[str]
    rows: Iterable[tuple[int, Sequence[str]]]  # by number and in order, the headings among them

    @property
    def last_letters(self) -> bytes:
        return letters_of(self.first_column + len(self.headings) - 1).encode()


def copy_with(origin: Origin, addition: Addition, path: Path) -> None:
    with (
        zipfile.ZipFile(io.BytesIO(origin.content)) as given,
        zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as copy,
    ):
        tables = _tables_of(given, origin.part)
        for name in dict.fromkeys(given.namelist()):
            with given.open(name) as old, copy.open(name, "w") as new:
                if name == origin.part:
                    new.writelines(_sheet(old.read(), addition))
                elif name in tables:
                    new.write(_table(old.read(), addition))
                else:
                    shutil.copyfileobj(old, new)


def _sheet(xml: bytes, addition: Addition) -> Iterator[bytes]:
    rows, number, copied = _ROW.finditer(xml), 0, 0
    for wanted, texts in addition.rows:
        for row in rows:
            stated = _NUMBER.search(row[2])
            if (number := int(stated[1]) if stated else number + 1) >= wanted:
                break
        if number != wanted or row[3]:
            raise InputError("The workbook is saved in an unusual way. Open it and save it again.")
        before, prefix = xml[copied : row.start()], row[1]
        yield before if copied else _top(before, addition)
        copied = xml.index(b"</%brow" % prefix, row.end())
        theirs, style = _cells_before(xml[row.end() : copied], addition.first_column)
        style = style if number == addition.heading_row else b""
        ours = _cells(prefix.decode(), number, addition.first_column, texts, style.decode())
        yield b"<%brow%b>%b%b" % (prefix, _SPANS.sub(b"", row[2]), theirs, ours.encode())
    yield _widened(xml[copied:], addition)


def _cells_before(cells: bytes, limit: int) -> tuple[bytes, bytes]:
    """A row's cells to the left of column `limit`, and the style of the last of them.

    Any cells from `limit` on are empty and only have a style. Ours take their place.
    """
    column, style = -1, b""
    for cell in _CELL.finditer(cells):
        letters = _LETTERS.search(cell[1])
        if (column := column_of(letters[1].decode()) if letters else column + 1) >= limit:
            cells = cells[: cell.start()]
            break
        style = cell[1]
    return cells, b"".join(_STYLE.findall(style))


def _cells(prefix: str, number: int, first: int, texts: Sequence[str], style: str) -> str:
    """The XML of our cells. They are inline strings, which Excel never takes for formulas."""
    return "".join(
        f'<{prefix}c r="{letters_of(column)}{number}"{style} t="inlineStr"><{prefix}is>'
        f'<{prefix}t xml:space="preserve">{_escaped(text)}</{prefix}t></{prefix}is></{prefix}c>'
        for column, text in enumerate(texts, first)
        if text
    )


def _escaped(text: str) -> str:
    return escape(_LOOKS_ESCAPED.sub("_x005F_", _NOT_IN_XML.sub("", text)))


def _top(xml: bytes, addition: Addition) -> bytes:
    """The XML above the rows, with the sheet's new size and our columns wide and visible."""
    first, last = addition.first_column + 1, addition.first_column + len(addition.headings)

    def columns(old: re.Match[bytes]) -> bytes:
        kept = []
        for attributes in _COLUMN.findall(old[1] or b""):
            ends = dict(re.findall(rb"""\b(min|max)=["'](\d+)""", attributes))
            if int(ends[b"min"]) < first:
                most = b"%d" % min(int(ends[b"max"]), first - 1)
                kept.append(re.sub(rb"""(?<=\bmax=["'])\d+""", most, attributes))
        kept.append(b'min="%d" max="%d" width="%d" customWidth="1"' % (first, last, COLUMN_WIDTH))
        each = b"".join(b"<%bcol %b/>" % (old[2], attributes) for attributes in kept)
        return b"<%bcols>%b</%bcols>" % (old[2], each, old[2])

    size = rb'\1A1:%b%d"' % (addition.last_letters, addition.last_row)
    return _COLUMNS.sub(columns, _DIMENSION.sub(size, xml), count=1)


def _widened(xml: bytes, addition: Addition) -> bytes:
    """Extend filters and tables over our columns, or sorting would part those from their rows."""
    last = letters_of(addition.first_column - 1).encode()
    area = rb'(<(?:\w+:)?(?:autoFilter|table)\s[^>]*?\bref="[A-Z]+%d:)%b(?=\d)'
    return re.sub(area % (addition.heading_row, last), rb"\1" + addition.last_letters, xml)


def _tables_of(book: zipfile.ZipFile, part: str) -> set[str]:
    folder, name = posixpath.split(part)
    related = f"{folder}/_rels/{name}.rels"
    targets = _TABLE_PART.findall(book.read(related)) if related in book.namelist() else []
    return {posixpath.normpath(posixpath.join(folder, t.decode())).lstrip("/") for t in targets}


def _table(xml: bytes, addition: Addition) -> bytes:
    """An Excel table with our columns added.

    One that a query fills has its own, and is unchanged.
    """
    widened = _widened(xml, addition)
    end = re.search(rb"</((?:\w+:)?)tableColumns>", widened)
    if widened == xml or not end or re.search(rb'tableType="(?!worksheet)|headerRowCount="0', xml):
        return xml
    ids = [int(id_) for id_ in re.findall(rb'tableColumn\s[^>]*?\bid="(\d+)"', xml)]
    ours = b"".join(
        b'<%btableColumn id="%d" name=%b/>' % (end[1], id_, quoteattr(heading).encode())
        for id_, heading in enumerate(addition.headings, max(ids, default=0) + 1)
    )
    count = b"%d" % (len(ids) + len(addition.headings))
    return re.sub(rb'(?<=tableColumns count=")\d+', count, widened.replace(end[0], ours + end[0]))
