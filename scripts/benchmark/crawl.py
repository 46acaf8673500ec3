"""A real crawl, for the parts that watch one from outside."""

import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from scrape_yp.practice.drill.chaos import wait_until
from scrape_yp.practice.drill.subject import Subject
from scrape_yp.practice.site import PracticeSite
from scrape_yp.practice.websites import NETWORKS
from scrape_yp.settings import Settings
from scripts.benchmark.corpus import Corpus

UNLIMITED = 1e9
LONGEST_RUN = 900


def settings_for(scratch: Path, site: PracticeSite, **changes: Any) -> Settings:
    """The default settings except for `changes`, with a new data folder."""
    folder = tempfile.mkdtemp(dir=scratch)
    usual: dict[str, Any] = {
        "data_dir": folder,
        "budget_dir": f"{folder}/budget",
        "base_url": site.url,
        "allowed_networks": NETWORKS,
    }
    return Settings(**(usual | changes))


@contextmanager
def crawling(
    scratch: Path, corpus: Corpus, site: PracticeSite, **changes: Any
) -> Iterator[Subject]:
    """A crawl of the corpus, which is killed if it is still running when the block ends."""
    with Subject(settings_for(scratch, site, **changes)) as subject:
        subject.start(["crawl"] + [f"--url={site.url}{path}" for path in corpus.first_pages])
        yield subject


def crawled(
    scratch: Path, site: PracticeSite, flags: Sequence[str], *filters: str, **changes: Any
) -> list[dict[str, Any]]:
    """Run a whole crawl with no rate limit, and return the rows that pass `filters`."""
    settings = settings_for(scratch, site, rate=UNLIMITED, retry_base_delay=0, **changes)
    with Subject(settings) as subject:
        subject.start(["crawl", *flags])
        wait_until(lambda: subject.exit_code is not None, LONGEST_RUN)
        if subject.exit_code != 0:
            sys.exit(f"The crawl did not finish: {' '.join(flags)}")
        return subject.export(*filters)
