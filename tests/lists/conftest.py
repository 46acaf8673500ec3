"""Directories whose businesses a test writes, and changes between crawls."""

import pytest
from msgspec.structs import replace

from scrape_yp.db.queue import targets
from scrape_yp.db.queue.claims import Queue
from scrape_yp.db.records import Search
from scrape_yp.leads.cleaning import clean
from scrape_yp.leads.company import Company, Listing
from scrape_yp.practice.directory import Directory
from tests.harness import save_page
from tests.websites.conftest import server, web  # noqa: F401


def edited(kind):
    class Edited(kind):
        """`edits` has new values for some businesses, and those in `closed` are not listed."""

        def __init__(self, *arguments, **options):
            super().__init__(*arguments, **options)
            self.edits, self.closed, self.closed_in = {}, set(), {}

        def results(self, path):
            hidden = self.closed | self.closed_in.get(path, set())
            return [ypid for ypid in super().results(path) if ypid not in hidden]

        def business(self, ypid):
            business = super().business(ypid)
            return business and replace(business, **self.edits.get(ypid, {}))

    return Edited


@pytest.fixture
def town(program):
    """Two searches of two pages, which overlap."""
    program.site.directory = edited(Directory)(["plumbers"], ["Austin, TX", "Waco, TX"], 45)
    return program.site.directory


@pytest.fixture
def store(database):
    """Saves businesses, given as keywords, with ypids from 1."""

    def save(*businesses):
        targets.add(database, [Search("/a/b", "b", "a")], 9)
        queue = Queue(database, "me", "host")
        usual = {"name": "Joe's Plumbing", "city": "Austin", "state": "TX"}
        found = (Company(str(n), **usual | fields) for n, fields in enumerate(businesses, 1))
        save_page(queue, queue.claim(), *(clean(Listing(each)).company for each in found))

    return save
