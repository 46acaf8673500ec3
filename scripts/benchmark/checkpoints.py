"""What a claim and a page's checkpoint cost, in a new database and in a very large one."""

import statistics
import time
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from scrape_yp.db.engine.schema import open_file
from scrape_yp.db.queue import targets
from scrape_yp.db.queue.claims import Queue
from scrape_yp.db.records import Cursor, Outcome
from scrape_yp.leads.company import Listing
from scrape_yp.sources.yellowpages.urls import PAGE_SIZE
from scripts.benchmark import big_database

ROUNDS = 1000


def measure(scratch: Path) -> Iterator[str]:
    businesses = big_database.listings(seed=1)
    with (
        open_file(scratch / "small/scrape-yp.db", None) as small,
        open_file(big_database.settings_for(scratch).database, None) as big,
    ):
        targets.add(small, big_database.searches(ROUNDS), 100)
        queues = [Queue(database, "benchmark", "127.0.0.1") for database in (small, big)]
        rounds = [[_round(queue, businesses) for queue in queues] for _ in range(ROUNDS)]
    for name, times in zip(("new", "large"), zip(*rounds, strict=True), strict=True):
        claims, wholes = zip(*times, strict=True)
        yield (
            f"{name} database: claim {statistics.median(claims):.2f} ms; with the checkpoint, "
            f"median {statistics.median(wholes):.1f} ms, mean {statistics.mean(wholes):.1f} ms, "
            f"worst {max(wholes):.0f} ms"
        )


def _round(queue: Queue, businesses: Iterator[Listing]) -> tuple[float, float]:
    """Milliseconds to the claim's commit, and to that of a last page of new businesses."""
    page = list(islice(businesses, PAGE_SIZE))
    start = time.perf_counter()
    claim = queue.claim()
    claimed = time.perf_counter()
    assert claim is not None
    big_database.save(queue, claim, page, Cursor(1, "/next", outcome=Outcome.COMPLETE))
    return (claimed - start) * 1000, (time.perf_counter() - start) * 1000
