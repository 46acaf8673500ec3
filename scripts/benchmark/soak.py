"""Memory, the WAL file and the logs, over a long crawl with no rate limit."""

import sys
import time
from collections.abc import Iterator
from pathlib import Path

from scrape_yp.db.businesses import companies
from scrape_yp.db.engine.schema import open_file
from scrape_yp.practice.drill.chaos import wait_until
from scrape_yp.practice.drill.subject import Subject
from scrape_yp.practice.site import PracticeSite
from scripts.benchmark.corpus import served
from scripts.benchmark.crawl import UNLIMITED, crawling

PAGES = 50_000
MARKS = (1000, 10_000, 20_000, 30_000, 40_000, 49_900)
_PATIENCE = 900  # seconds from one mark to the next


def measure(scratch: Path) -> Iterator[str]:
    with (
        served(PAGES) as (corpus, site),
        crawling(scratch, corpus, site, rate=UNLIMITED) as subject,
    ):
        start = time.monotonic()
        for mark in MARKS:
            pages = _crawl_to(mark, site, subject)
            yield f"{pages:,} pages, {time.monotonic() - start:.0f} s: {_sizes(subject)}"
        wait_until(lambda: subject.exit_code is not None, _PATIENCE)
        with open_file(subject.settings.database, None) as database:
            if subject.exit_code != 0 or companies.count(database) != len(corpus.truth()):
                sys.exit("The crawl did not give every row.")


def _crawl_to(mark: int, site: PracticeSite, subject: Subject) -> int:
    """Returns the requests made, which are fewer if the crawl has ended or stalled."""
    wait_until(lambda: len(site.requests) >= mark or subject.exit_code is not None, _PATIENCE)
    return min(len(site.requests), mark)


def _sizes(subject: Subject) -> str:
    def on_disk(pattern: str) -> int:
        return sum(file.stat().st_size for file in subject.settings.folder.glob(pattern))

    sizes = {
        "largest worker": max(worker.memory_info().rss for worker in subject.workers()),
        "supervisor": subject.supervisor().memory_info().rss,
        "WAL": on_disk("*-wal"),
        "logs and journal": on_disk("logs/*") + on_disk("journal/*"),
        "database": on_disk("*.db"),
    }
    return ", ".join(f"{name} {size / 1e6:.1f} MB" for name, size in sizes.items())
