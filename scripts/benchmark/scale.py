"""The time and peak memory of adding many targets and exporting many businesses.

Run from the checkout: python -m scripts.benchmark.scale
"""

import os
import subprocess
import sys
import tempfile
import time
from dataclasses import replace
from pathlib import Path

from db import targets
from db.queue import Queue
from db.records import Checkpoint, Listing
from db.schema import open_database
from scrape_yp.leads import cities
from scrape_yp.practice.directory import Directory

COMPANIES = 1_000_000
_PER_COMMIT = 5000


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for count in (100_000, 1_000_000, 1_000_100):
            _write_targets(folder / "targets.csv", count)
            _measure(
                f"add {count:,} targets", folder / str(count), "add", "--targets", "../targets.csv"
            )
        if os.fork() == 0:  # in a child, as a process inherits its parent's peak memory
            _store_companies(folder / "leads/data/scrape-yp.db")
            os._exit(0)
        os.wait()
        for ending in ("csv", "jsonl", "xlsx"):
            _measure(f"export {COMPANIES:,} to {ending}", folder / "leads", "export", f"a.{ending}")


def _write_targets(path: Path, count: int) -> None:
    places = cities.everywhere()[:1000]
    with path.open("w", encoding="utf-8") as file:
        file.write("category,city,state\n")
        for n in range(count):
            trade, place = divmod(n, len(places))
            file.write(f"trade {trade},{places[place].name},{places[place].state}\n")


def _store_companies(path: Path) -> None:
    directory = Directory(["plumbers"], ["Austin, TX"], _PER_COMMIT)
    models = list(directory.truth(details=True).values())
    with open_database(path, None) as database:
        targets.add(database, directory.searches(), 1)
        queue = Queue(database, "benchmark", "host")
        claim = queue.claim()
        assert claim is not None
        for batch in range(COMPANIES // _PER_COMMIT):
            listings = tuple(Listing(replace(c, ypid=f"{batch}{c.ypid}")) for c in models)
            queue.checkpoint(claim, Checkpoint(listings, 1, "/next"), "url")


def _measure(label: str, folder: Path, *arguments: str) -> None:
    folder.mkdir(exist_ok=True)
    command = [
        sys.executable,
        str(Path("run.py").resolve()),
        *arguments,
        "--base-url=http://127.0.0.1",
    ]
    start = time.monotonic()
    process = subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    megabytes = usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
    code = os.waitstatus_to_exitcode(status)
    print(f"{label}: {time.monotonic() - start:.1f} s, {megabytes:.0f} MB, exit {code}", flush=True)


if __name__ == "__main__":
    main()
