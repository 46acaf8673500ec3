"""The CPU that a supervisor and four workers take while there is little to do but wait."""

import os
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from scrape_yp.practice import faults
from scripts.benchmark import big_database
from scripts.benchmark.corpus import PAGES_A_SEARCH, served
from scripts.benchmark.crawl import crawling

SETTLE, SECONDS = 10, 90


def measure(scratch: Path) -> Iterator[str]:
    def new() -> str:
        return tempfile.mkdtemp(dir=scratch)

    big = big_database.settings_for(scratch).data_dir
    yield f"in a Retry-After: {_share(scratch, new())}"
    yield f"the same, three workers with no target: {_share(scratch, new(), searches=1)}"
    yield f"the same, on the large database: {_share(scratch, big)}"
    yield f"the same, on a terminal: {_share(scratch, _with_terminal(new()))}"
    yield f"crawling at the default rate: {_share(scratch, new(), refused=False)}"


def _share(scratch: Path, data_dir: str, *, searches: int = 4, refused: bool = True) -> str:
    with served(searches * PAGES_A_SEARCH) as (corpus, site):
        if refused:
            site.mend()
            site.break_(faults.status(429, retry_after="3600"), "trade")
        with crawling(scratch, corpus, site, data_dir=data_dir) as subject:
            time.sleep(SETTLE)
            pool = [subject.supervisor(), *subject.workers()]
            before = [sum(process.cpu_times()[:2]) for process in pool]
            time.sleep(SECONDS)
            after = [sum(process.cpu_times()[:2]) for process in pool]
    shares = [(end - start) / SECONDS for start, end in zip(before, after, strict=True)]
    return f"{sum(shares):.2%} of a core, of which the supervisor takes {shares[0]:.2%}"


def _with_terminal(data_dir: str) -> str:
    """Lead the crawl's output to a pseudo-terminal, so that it draws its panel."""
    screen, line = os.openpty()
    Path(data_dir, "output.txt").symlink_to(os.ttyname(line))
    os.environ["TERM"] = "xterm"

    def watch() -> None:
        with suppress(OSError):
            while os.read(screen, 4096):
                pass

    threading.Thread(target=watch, daemon=True).start()
    return data_dir
