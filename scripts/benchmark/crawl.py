"""A real crawl of a corpus, for the parts that watch one from outside."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from scrape_yp.practice.drill.subject import Subject
from scrape_yp.practice.site import PracticeSite
from scrape_yp.settings import Settings
from scripts.benchmark.corpus import Corpus

UNLIMITED = 1e9


@contextmanager
def crawling(
    scratch: Path, corpus: Corpus, site: PracticeSite, **changes: Any
) -> Iterator[Subject]:
    """With the default settings but for `changes`. Whatever is left of it at the end is killed."""
    folder = tempfile.mkdtemp(dir=scratch)
    usual: dict[str, Any] = {
        "data_dir": folder,
        "budget_dir": f"{folder}/budget",
        "base_url": site.url,
    }
    with Subject(Settings(**(usual | changes))) as subject:
        subject.start([f"--url={site.url}{path}" for path in corpus.first_pages])
        yield subject
