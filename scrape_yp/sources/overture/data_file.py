"""One Parquet file of places. Only its footer and the byte ranges that we need are fetched."""

import io
import re
from collections.abc import Collection, Iterator, Mapping
from typing import Any, NamedTuple

import msgspec
import pyarrow
from pyarrow import compute, parquet

from scrape_yp.sources.overture import Unreadable
from scrape_yp.sources.overture.boxes import Box
from scrape_yp.sources.overture.places import COLUMNS, Place

MARK = b"PAR1"  # at both ends of the file
TAIL = 8  # bytes: the footer's length, and the mark
MAX_FOOTER = MAX_GROUP = 64_000_000  # bytes
MAX_UNPACKED = 250_000_000

_WORTH_SKIPPING = 100_000  # bytes. Downloading a smaller gap is quicker than another request
_BOUNDS = ("bbox.xmin", "bbox.ymin", "bbox.xmax", "bbox.ymax")
_LIST_LEVELS = re.compile(r"\.(list\.(element|item)|bag\.array_element|array)\b")
_FAULTS = (pyarrow.ArrowException, OSError, ValueError)


class RowGroup(NamedTuple):
    number: int
    box: Box


def footer_length(tail: bytes, file_size: int) -> int:
    """The footer's length in bytes, including the last `TAIL`. `tail` is the end of the file."""
    length = int.from_bytes(tail[-TAIL:-4], "little") + TAIL
    if not tail.endswith(MARK) or length > file_size:
        raise Unreadable("a file of places is cut short, or is not Parquet")
    if length > MAX_FOOTER:
        raise Unreadable(f"a file's footer is over {MAX_FOOTER // 10**6} MB, the limit")
    return length


class Footer:
    def __init__(self, content: bytes) -> None:
        try:
            self._metadata = metadata = parquet.read_metadata(pyarrow.BufferReader(MARK + content))
            paths = [metadata.schema.column(n).path for n in range(metadata.num_columns)]
        except _FAULTS:
            raise Unreadable("a file's footer is damaged") from None
        numbers = {_LIST_LEVELS.sub("[]", path): n for n, path in enumerate(paths)}
        if missing := [name for name in dict.fromkeys((*COLUMNS, *_BOUNDS)) if name not in numbers]:
            raise Unreadable(f"its places no longer have the column {', '.join(missing)}")
        self._needed = [numbers[name] for name in COLUMNS]
        self._paths = [paths[number] for number in self._needed]
        self._bounds = [numbers[name] for name in _BOUNDS]

    def groups(self) -> Iterator[RowGroup]:
        for number in range(self._metadata.num_row_groups):
            if not (group := self._metadata.row_group(number)).num_rows:
                continue
            ranges: list[Any] = [group.column(each).statistics for each in self._bounds]
            if not all(each and each.has_min_max for each in ranges):
                raise Unreadable("a file does not say where its row groups lie")
            west, south, east, north = ranges
            yield RowGroup(number, Box(west.min, south.min, east.max, north.max))

    def stretches(self, number: int) -> list[range]:
        """The byte ranges of the file that hold the columns that we need from this row group."""
        chunks = [self._metadata.row_group(number).column(each) for each in self._needed]
        found: list[range] = []
        for start, size in sorted((_start(each), each.total_compressed_size) for each in chunks):
            if found and start - found[-1].stop < _WORTH_SKIPPING:
                found[-1] = range(found[-1].start, start + size)
            else:
                found.append(range(start, start + size))
        unpacked = sum(each.total_uncompressed_size for each in chunks)
        if sum(map(len, found)) > MAX_GROUP or unpacked > MAX_UNPACKED:
            raise Unreadable(
                f"a row group is over the limit of {MAX_GROUP // 10**6} MB, or "
                f"{MAX_UNPACKED // 10**6} MB once unpacked"
            )
        return found

    def places(
        self,
        number: int,
        stretches: Mapping[int, bytes],
        categories: Collection[str],
        ids: Collection[str],
        names: Collection[str] = (),
    ) -> list[Place]:
        """The places of a row group that have one of these `categories`, `ids` or `names`."""
        try:
            file = parquet.ParquetFile(
                _Stretches(stretches), metadata=self._metadata, pre_buffer=False,
                page_checksum_verification=True,
            )  # fmt: skip
            table: Any = file.read_row_group(number, self._paths, use_threads=False)
            if table.num_rows != self._metadata.row_group(number).num_rows:
                raise ValueError
            hierarchy = compute.struct_field(table["taxonomy"], "hierarchy").combine_chunks()
            is_wanted = compute.is_in(hierarchy.flatten(), _texts(categories))
            rows = set(compute.list_parent_indices(hierarchy).filter(is_wanted).to_pylist())
            if ids:
                rows.update(n for n, id_ in enumerate(table["id"].to_pylist()) if id_ in ids)
            if names:
                theirs = compute.struct_field(table["names"], "primary").to_pylist()
                rows.update(n for n, name in enumerate(theirs) if name in names)
            chosen = table.take(pyarrow.array(sorted(rows), pyarrow.int64()))
            return msgspec.convert(chosen.to_pylist(), list[Place])
        except msgspec.ValidationError as error:
            raise Unreadable(f"its places are laid out in a new way ({error})") from None
        except _FAULTS:
            raise Unreadable(f"row group {number} of a file of places is damaged") from None


def _start(chunk: Any) -> int:
    return int(min(filter(None, (chunk.dictionary_page_offset, chunk.data_page_offset)), default=0))


def _texts(values: Collection[str]) -> Any:
    return pyarrow.array(list(values), pyarrow.string())


class _Stretches(io.RawIOBase):
    """A file of which only some byte ranges can be read. They are keyed by their offsets."""

    def __init__(self, stretches: Mapping[int, bytes]) -> None:
        self._stretches, self._position = stretches, 0

    def readable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        size = max(start + len(content) for start, content in self._stretches.items())
        self._position = offset + (0, self._position, size)[whence]
        return self._position

    def read(self, size: int = -1) -> bytes:
        start = max(each for each in self._stretches if each <= self._position)
        offset = self._position - start
        content = self._stretches[start][offset : offset + size]
        self._position += len(content)
        return content
