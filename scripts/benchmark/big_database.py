"""A database of a million made-up businesses, stored through the real checkpoint."""

from dataclasses import replace
from pathlib import Path

from db import targets
from db.queue import Queue
from db.records import Checkpoint, Listing
from db.schema import open_database
from scrape_yp.practice.directory import Directory

COMPANIES = 1_000_000
_PER_COMMIT = 5000


def store_companies(path: Path) -> None:
    directory = Directory(["plumbers"], ["Austin, TX"], _PER_COMMIT)
    models = list(directory.truth(details=True).values())
    with open_database(path, None) as database:
        targets.add(database, directory.searches(), 1)
        queue = Queue(database, "benchmark", "host")
        claim = queue.claim()
        assert claim is not None
        for batch in range(COMPANIES // _PER_COMMIT):
            listings = tuple(Listing(replace(c, ypid=f"{batch}{c.ypid}")) for c in models)
            queue.checkpoint(claim, Checkpoint(listings, 1, "/next"), "url")
