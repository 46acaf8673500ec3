"""32 workers on one SQLite file, with no rate limit: does any meet a lock error or miss a beat?"""

import re
import sys
import time
from collections.abc import Iterator
from pathlib import Path

from scrape_yp.db.engine.schema import open_file
from scrape_yp.db.queue import leases
from scripts.benchmark.corpus import served
from scripts.benchmark.crawl import LONGEST_RUN, UNLIMITED, crawling

WORKERS, PAGES = 32, 3000


def measure(scratch: Path) -> Iterator[str]:
    with (
        served(PAGES) as (corpus, site),
        crawling(scratch, corpus, site, workers=WORKERS, rate=UNLIMITED) as subject,
        open_file(subject.settings.database, None) as database,
    ):
        start, most, silence = time.monotonic(), 0, 0.0
        while subject.exit_code is None and time.monotonic() < start + LONGEST_RUN:
            workers, now = leases.workers(database), database.now()
            most = max(most, len(workers))
            silence = max([silence, *(now - worker.heartbeat_at for worker in workers)])
            time.sleep(0.1)
        seconds = time.monotonic() - start
        if subject.exit_code != 0 or len(subject.export()) != len(corpus.truth()):
            sys.exit("The crawl did not give every row.")
    logs = "".join(log.read_text() for log in subject.settings.folder.glob("logs/*"))
    yield f"{most} workers saved {PAGES:,} pages in {seconds:.0f} s"
    yield f"pages fetched again: {len(site.requests) - 1 - PAGES}"
    yield f"warnings and errors in the logs: {len(re.findall(' (WARNING|ERROR) ', logs))}"
    yield f"longest between two heartbeats: {silence:.1f} s, at an interval of 5 s"
