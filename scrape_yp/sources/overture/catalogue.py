"""Finding the latest release, and its files of places."""

import re
from typing import Annotated, NamedTuple
from urllib.parse import urljoin

import msgspec
import pyarrow
from msgspec import Meta, Struct
from pyarrow import parquet

from scrape_yp.sources.overture import Unreadable
from scrape_yp.sources.overture.boxes import EVERYWHERE, Box

MAX_BYTES = 20_000_000  # of the catalogue or an index, also once it is unpacked

_LINK = re.compile(r"https?://[\w.:-]+/[!-~]+", re.ASCII)


class DataFile(NamedTuple):
    url: str
    box: Box


class _Catalogue(Struct):
    latest: Annotated[str, Meta(pattern=r"\A[0-9A-Za-z][0-9A-Za-z._-]{0,40}\Z")]


class _Link(Struct):
    href: str | None = None


class _Assets(Struct):
    aws: _Link | None = None
    azure: _Link | None = None


class _Bounds(Struct):
    xmin: float
    ymin: float
    xmax: float
    ymax: float


class _Item(Struct):
    assets: _Assets | None
    bbox: _Bounds | None
    collection: str | None = None

    @property
    def url(self) -> str:
        links = (self.assets.aws, self.assets.azure) if self.assets else ()
        return next((link.href for link in links if link and link.href), "")


def latest_release(catalogue: bytes) -> str:
    try:
        return msgspec.json.decode(catalogue, type=_Catalogue).latest
    except (msgspec.DecodeError, UnicodeError):
        raise Unreadable("its catalogue does not name the latest release") from None


def index_url(catalogue_url: str, release: str) -> str:
    return urljoin(catalogue_url, f"{release}/collections.parquet")


def files_of_places(index: bytes) -> list[DataFile]:
    """The files of places that an index lists, sorted so that a cursor can name one by number."""
    try:
        file = parquet.ParquetFile(pyarrow.BufferReader(index))
        groups = map(file.metadata.row_group, range(file.num_row_groups))
        if sum(group.total_byte_size for group in groups) > MAX_BYTES:
            raise Unreadable(f"its index holds over {MAX_BYTES // 10**6} MB, the limit")
        rows = file.read(["collection", "bbox", "assets"], use_threads=False).to_pylist()
        items = msgspec.convert(rows, list[_Item])
    except msgspec.ValidationError as error:
        raise Unreadable(f"its index is laid out in a new way ({error})") from None
    except (pyarrow.ArrowException, OSError, ValueError):
        raise Unreadable("its index is damaged") from None
    # Some releases have left `collection` blank.
    places = [each for each in items if each.collection == "place" or "/type=place/" in each.url]
    if not places:
        raise Unreadable("its index lists no file of places")
    if not all(_LINK.fullmatch(each.url) for each in places):
        raise Unreadable("its index has no link to some file of places")
    boxes = {each.url: each.bbox for each in places}
    return [
        DataFile(url, Box(*msgspec.structs.astuple(box)) if box else EVERYWHERE)
        for url, box in sorted(boxes.items())
    ]
