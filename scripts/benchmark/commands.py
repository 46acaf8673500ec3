"""The time and peak memory of whole commands, at a million targets or a million businesses."""

import csv
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from scrape_yp.places import cities
from scripts.benchmark import big_database
from scripts.benchmark.contenders import RUN, environment

_PROGRESS_RUNS = 9
_PEAK_UNIT = 1 if sys.platform == "darwin" else 1024  # bytes
# A child's peak memory starts at its parent's, so each command gets a small parent of its own.
_STOPWATCH = """
import resource, subprocess, sys, time
start = time.monotonic()
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
print(time.monotonic() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


def measure(scratch: Path) -> Iterator[str]:
    big = big_database.settings_for(scratch).data_dir
    yield f"progress: {timed(big, 'progress', runs=_PROGRESS_RUNS)}"
    for ending in ("csv", "jsonl", "xlsx"):
        yield f"export to {ending}: {timed(big, 'export', f'{scratch}/leads.{ending}')}"
    for count in (100_000, 1_000_000):
        _write_targets(file := scratch / "targets.csv", count)
        fresh = tempfile.mkdtemp(dir=scratch)
        yield f"add {count:,} targets: {timed(fresh, 'add', f'--targets={file}')}"


def measure_lists(scratch: Path) -> Iterator[str]:
    big, crm = big_database.settings_for(scratch).data_dir, scratch / "crm.csv"
    with crm.open("w", encoding="utf-8", newline="") as file:
        known = islice(big_database.listings(seed=0), 0, big_database.SIZE, 10)
        csv.writer(file).writerows(
            (c.name, c.street, c.city, c.zip, c.phone, c.domain, f"{n}@gmail.example", "2026-12-01")
            for n, c in enumerate(listing.company for listing in known)
        )
    for flags in ([], ["--merge"], [f"--exclude={crm}"]):
        name = flags[0].partition("=")[0] if flags else "no filter"
        yield f"to CSV with {name}: {timed(big, 'export', f'{scratch}/leads.csv', *flags)}"


def _write_targets(path: Path, count: int) -> None:
    places = cities.everywhere()[:1000]
    with path.open("w", encoding="utf-8") as file:
        file.write("category,city,state\n")
        for n in range(count):
            trade, place = divmod(n, len(places))
            file.write(f"trade {trade},{places[place].name},{places[place].state}\n")


def timed(data_dir: str, *arguments: str, runs: int = 1) -> str:
    command = [*RUN, *arguments, f"--data-dir={data_dir}", "--base-url=http://127.0.0.1"]
    measured = [sys.executable, "-c", _STOPWATCH, *command]
    results = [subprocess.check_output(measured, env=environment()).split() for _ in range(runs)]
    times = [float(seconds) for seconds, _ in results]
    megabytes = max(int(peak) for _, peak in results) * _PEAK_UNIT / 1e6
    return f"{statistics.median(times):.2f} s (worst {max(times):.2f} s), {megabytes:.0f} MB"
