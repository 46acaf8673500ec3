"""scrape-yp beside Scrapy and Crawlee: speed, a Retry-After, and a kill -9."""

import statistics
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from scrape_yp.practice import faults
from scrape_yp.practice.drill.chaos import wait_until
from scrape_yp.practice.site import Exchange, PracticeSite
from scripts.benchmark.contenders import Contender, children_cpu, contenders
from scripts.benchmark.corpus import Corpus, served

SPEED_PAGES, FAULT_PAGES, RUNS = 1000, 200, 5
RETRY_AFTER = 5
_LONGEST_RUN = 600


def speed(scratch: Path) -> Iterator[str]:
    with served(SPEED_PAGES) as (corpus, site):
        field = contenders(site.url, corpus.first_pages)
        runs = [[_speed(contender, corpus, scratch) for contender in field] for _ in range(RUNS)]
    for contender, results in zip(field, zip(*runs, strict=True), strict=True):
        rates, cpus = zip(*results, strict=True)
        yield f"{contender.name}: {_spread(rates)} pages/s, {_spread(cpus)} ms of CPU a page"


def under_faults(scratch: Path) -> Iterator[str]:
    with served(FAULT_PAGES) as (corpus, site):
        for trial in (_retry_after, _kill):
            for contender in contenders(site.url, corpus.first_pages):
                folder = Path(tempfile.mkdtemp(dir=scratch))
                yield f"{contender.name}: {trial(contender, corpus, site, folder)}"


def _speed(contender: Contender, corpus: Corpus, scratch: Path) -> tuple[float, float]:
    folder = Path(tempfile.mkdtemp(dir=scratch))
    start, before = time.monotonic(), children_cpu()
    with contender.running(folder) as process:
        process.wait(_LONGEST_RUN)
    seconds, after = time.monotonic() - start, children_cpu()
    if sorted(contender.rows(folder)) != sorted(corpus.truth().items()):
        sys.exit(f"{contender.name} gave the wrong rows, so its speed means nothing.")
    return SPEED_PAGES / seconds, (after - before) * 1000 / SPEED_PAGES


def _spread(values: tuple[float, ...]) -> str:
    return f"{statistics.median(values):.1f} ({min(values):.1f} to {max(values):.1f})"


def _retry_after(contender: Contender, corpus: Corpus, site: PracticeSite, folder: Path) -> str:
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
    with contender.running(folder):
        wait_until(lambda: bool(refused) and time.monotonic() > refused[0] + RETRY_AFTER)
    site.mend()
    site.break_(corpus.serve)
    last = refused[-1] - refused[0]
    return f"requests inside a Retry-After: {len(refused) - 1}, the last {last * 1000:.0f} ms in"


def _kill(contender: Contender, corpus: Corpus, site: PracticeSite, folder: Path) -> str:
    halfway = len(site.requests) + FAULT_PAGES // 2
    with contender.running(folder):
        wait_until(lambda: len(site.requests) >= halfway)
    start = time.monotonic()
    with contender.running(folder) as process:
        process.wait(_LONGEST_RUN)
    seconds = time.monotonic() - start
    ypids = [ypid for ypid, _ in contender.rows(folder)]
    lost, doubled = len(corpus.truth().keys() - set(ypids)), len(ypids) - len(set(ypids))
    return f"after kill -9, {lost} rows lost, {doubled} doubled, {seconds:.1f} s to finish"
