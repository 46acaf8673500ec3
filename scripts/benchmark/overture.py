"""Reading a metro area of Overture, beside a bare pyarrow loop over the same row groups."""

import contextlib
import io
import json
import random
import statistics
import subprocess
import tempfile
import time
import urllib.request
import uuid
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path

import psutil
import pyarrow
from msgspec.structs import replace
from pyarrow import compute, parquet

from scrape_yp.places import area_names
from scrape_yp.places.areas import zips_in
from scrape_yp.places.place_names import town
from scrape_yp.practice.directory import invent
from scrape_yp.practice.overture import PracticeStore, Row, row_of, separate_trades, table_of
from scrape_yp.sources.overture import trades
from scrape_yp.sources.overture.places import COLUMNS
from scripts.benchmark.contenders import RUN, environment

PLACES, ROWS_A_GROUP = 300_000, 5000
TRADES = ("plumbers", "roofers", "dentists")
SHARE = 0.015  # of the places have one of those trades. In central Boulder, 1% do
NEAR, MILES = "Dallas, TX", 30
_RUNS = 5
_REAL_DELAY = 0.05  # seconds: as for a row group on a line of 100 megabits a second


def measure(scratch: Path) -> Iterator[str]:
    table = table_of(metro_area(PLACES, TRADES, SHARE))
    for delay in (0, _REAL_DELAY):
        with PracticeStore(delay) as store:
            store.publish(table, rows_a_group=ROWS_A_GROUP)
            (path,) = (path for path in store.files if "type=place" in path)
            size = len(store.files[path])
            runs = [(_bare(store.url + path, size), _ours(scratch, store)) for _ in range(_RUNS)]
        (bare, wanted), (ours, whole, megabytes, found) = (
            [statistics.median(each) for each in zip(*side, strict=True)]
            for side in zip(*runs, strict=True)
        )
        yield f"{PLACES:,} places in {size / 1e6:.0f} MB, with {delay:g} s for each answer"
        yield f"  bare loop: {wanted:,} places in {bare:.2f} s"
        yield f"  scrape-yp: {found:,} in {ours:.2f} s, or {ours / bare:.1f} times as long"
        yield f"  the whole command: {whole:.1f} s, and {megabytes:.0f} MB in all its processes"


def metro_area(count: int, wanted: tuple[str, ...], share: float) -> Iterator[Row]:
    """Made-up places, of which that share has one of the wanted trades."""
    area, dice, others = area_names.area_of(NEAR, MILES, ()), random.Random(0), separate_trades(300)
    assert area is not None
    entries = [entry for entry in zips_in(area) if entry.use == "streets"]
    models = [invent(str(n), "trade", town("Dallas", "TX")) for n in range(500)]

    def row(number: int) -> Row:
        entry, handle = dice.choice(entries), f"{dice.getrandbits(48):x}"
        business = replace(
            dice.choice(models), ypid=str(uuid.UUID(int=dice.getrandbits(128))),
            name=f"{handle.title()} Services", phone=f"+1214{number + 2_000_000}",
            street=f"{dice.randrange(1, 9999)} Sample St", city=entry.town, state="TX",
            zip=entry.code, website=f"https://www.{handle}.example/", confidence=dice.random(),
            emails=(f"info@{handle}.example",) * (dice.random() < 0.53),
            latitude=entry.latitude + dice.gauss(0, 0.01),
            longitude=entry.longitude + dice.gauss(0, 0.01),
        )  # fmt: skip
        trade = dice.choice(wanted if dice.random() < share else others)
        socials = [f"https://www.facebook.com/{dice.getrandbits(50)}"]
        return row_of(business, trade, geometry=dice.randbytes(21), socials=socials)

    return map(row, range(count))


class _Remote(io.RawIOBase):
    def __init__(self, url: str, size: int) -> None:
        self._url, self._size, self._position = url, size, 0
        self._opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))

    def readable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = 0) -> int:
        self._position = offset + (0, self._position, self._size)[whence]
        return self._position

    def read(self, size: int = -1) -> bytes:
        asked = {"Range": f"bytes={self._position}-{self._position + size - 1}"}
        with self._opener.open(urllib.request.Request(self._url, headers=asked)) as reply:
            self._position += size
            return bytes(reply.read())


def _bare(url: str, size: int) -> tuple[float, int]:
    """It fetches the same columns, and makes a dict of each place that has one of the trades."""
    start, found = time.monotonic(), 0
    names = pyarrow.array([name for trade in TRADES for name in trades.names_for(trade)])
    file = parquet.ParquetFile(_Remote(url, size), pre_buffer=True)
    columns = [name.replace("[]", ".list.element") for name in COLUMNS]
    for number in range(file.num_row_groups):
        table = file.read_row_group(number, columns)
        hierarchy = compute.struct_field(table["taxonomy"], "hierarchy").combine_chunks()
        rows = compute.list_parent_indices(hierarchy).filter(
            compute.is_in(hierarchy.flatten(), names)
        )
        found += len(table.take(rows).to_pylist())
    return time.monotonic() - start, found


def _ours(scratch: Path, store: PracticeStore) -> tuple[float, float, float, int]:
    """The time from its first request to its last commit; that of the whole command; its memory."""
    data, before, start = Path(tempfile.mkdtemp(dir=scratch)), len(store.requests), time.monotonic()
    where = [
        f"--data-dir={data}",
        "--base-url=http://127.0.0.1",
        f"--overture-url={store.catalogue}",
    ]
    job = [*(f"-c{each}" for each in TRADES), f"--near={NEAR}", f"--miles={MILES}", "--quiet"]
    command, peak = [*RUN, *job, "--source=overture", f"--budget-dir={data}/budget", *where], 0
    with psutil.Popen(command, env=environment()) as run:
        while run.poll() is None:
            with contextlib.suppress(psutil.Error):
                peak = max(peak, sum(p.memory_info().rss for p in (run, *run.children())))
            time.sleep(0.1)
    whole, epoch = time.monotonic() - start, time.time() - time.monotonic()
    listing = [*RUN, "export", "-", "--format=jsonl", *where]
    rows = subprocess.check_output(
        listing, env=environment(), stderr=subprocess.DEVNULL
    ).splitlines()
    events = (json.loads(line) for file in data.glob("journal/*") for line in file.open())
    ended = max(
        datetime.fromisoformat(e["time"]) for e in events if e["event"] == "target_complete"
    )
    return ended.timestamp() - epoch - store.requests[before].at, whole, peak / 1e6, len(rows)
