"""scrape-yp beside Scrapy and Crawlee: speed, a kill -9, and a Retry-After. `make bench` runs it.

SAVED_PAGES may name a folder of real pages to serve in place of the practice directory's.
"""

import os
import signal
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from scrape_yp.practice import faults
from scrape_yp.practice.drill.chaos import wait_until
from scrape_yp.practice.site import Exchange, PracticeSite
from scripts.benchmark.contenders import Contender, contenders
from scripts.benchmark.corpus import Corpus, build

SPEED_PAGES, FAULT_PAGES, RUNS = 1000, 200, 3
RETRY_AFTER = 5
_LONGEST_RUN = 400


def main() -> None:
    peer_python = Path(sys.argv[1]).absolute()
    saved = Path(os.environ["SAVED_PAGES"]) if os.environ.get("SAVED_PAGES") else None
    with _serving(corpus := build(SPEED_PAGES, saved), peer_python) as (_, field):
        runs = [[_speed(contender, corpus) for contender in field] for _ in range(RUNS)]
        for contender, results in zip(field, zip(*runs, strict=True), strict=True):
            rate, cpu = map(statistics.median, zip(*results, strict=True))
            print(f"{contender.name}: {rate:.0f} pages/s, {cpu:.1f} ms of CPU a page", flush=True)
    with _serving(corpus := build(FAULT_PAGES, saved), peer_python) as (site, field):
        for trial in (_retry_after, _kill):
            for contender in field:
                print(f"{contender.name}: {trial(contender, corpus, site)}", flush=True)


@contextmanager
def _serving(corpus: Corpus, peer_python: Path) -> Iterator[tuple[PracticeSite, list[Contender]]]:
    with PracticeSite(corpus.directory) as site:
        site.break_(corpus.serve)
        yield site, contenders(peer_python, site.url, [s.path for s in corpus.directory.searches()])


@contextmanager
def _running(contender: Contender, folder: str) -> Iterator[subprocess.Popen[bytes]]:
    """Whatever is left of it at the end gets kill -9."""
    process = contender.start(Path(folder))
    try:
        yield process
    finally:
        if process.poll() is None:
            os.killpg(process.pid, signal.SIGKILL)
            process.wait()


def _speed(contender: Contender, corpus: Corpus) -> tuple[float, float]:
    with tempfile.TemporaryDirectory() as folder:
        start, before = time.monotonic(), os.times()
        with _running(contender, folder) as process:
            process.wait(_LONGEST_RUN)
        seconds, after = time.monotonic() - start, os.times()
        if sorted(contender.rows(Path(folder))) != sorted(corpus.names.items()):
            sys.exit(f"{contender.name} gave the wrong rows, so its speed means nothing.")
    cpu = sum(after[2:4]) - sum(before[2:4])  # of children, and so of all that they waited for
    return len(corpus.bodies) / seconds, cpu * 1000 / len(corpus.bodies)


def _retry_after(contender: Contender, corpus: Corpus, site: PracticeSite) -> str:
    """After 20 requests, the site answers everything with 429 for as long as it says."""
    refused: list[float] = []

    def throttle(exchange: Exchange) -> None:
        now = time.monotonic()
        if refused and now - refused[0] >= RETRY_AFTER:
            return corpus.serve(exchange)
        refused.append(now)
        return faults.status(429, str(RETRY_AFTER))(exchange)

    site.mend()
    site.break_(corpus.serve, times=20)
    site.break_(throttle)
    with tempfile.TemporaryDirectory() as folder, _running(contender, folder):
        wait_until(lambda: bool(refused) and time.monotonic() > refused[0] + RETRY_AFTER)
    site.mend()
    site.break_(corpus.serve)
    return f"{len(refused) - 1} requests inside a Retry-After of {RETRY_AFTER} s"


def _kill(contender: Contender, corpus: Corpus, site: PracticeSite) -> str:
    halfway = len(site.requests) + len(corpus.bodies) // 2
    with tempfile.TemporaryDirectory() as folder:
        with _running(contender, folder):
            wait_until(lambda: len(site.requests) >= halfway)
        start = time.monotonic()
        with _running(contender, folder) as process:
            process.wait(_LONGEST_RUN)
        seconds = time.monotonic() - start
        ypids = [ypid for ypid, _ in contender.rows(Path(folder))]
    lost, doubled = len(corpus.names.keys() - set(ypids)), len(ypids) - len(set(ypids))
    return f"after kill -9, {lost} rows lost, {doubled} doubled, {seconds:.1f} s to finish"


if __name__ == "__main__":
    main()
