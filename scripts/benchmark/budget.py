"""How much of the budget a crawl uses, seen from the server."""

import bisect
import time
from collections.abc import Iterator
from pathlib import Path

from scripts.benchmark.corpus import served
from scripts.benchmark.crawl import crawling

RATES = (60, 600)
SECONDS = 90


def measure(scratch: Path) -> Iterator[str]:
    for rate in RATES:
        with served(2000) as (corpus, site), crawling(scratch, corpus, site, rate=rate):
            time.sleep(SECONDS)
        times = [request.at for request in site.requests]
        used = (len(times) - 1) / ((times[-1] - times[0]) * rate / 60)
        yield f"--rate {rate}: {used:.1%} of the budget, in {len(times)} requests"
        for window in (1, 10, 60):
            most = max(bisect.bisect(times, start + window) - n for n, start in enumerate(times))
            yield f"  most in any {window} s: {most}; budget plus burst: {window * rate // 60 + 1}"
