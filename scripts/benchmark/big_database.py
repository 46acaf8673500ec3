"""A nationwide crawl that is half done: a million searches, and a million businesses."""

import random
from collections.abc import Iterator
from functools import cache
from itertools import cycle, islice
from pathlib import Path

from msgspec.structs import replace

from scrape_yp.db import page_writes
from scrape_yp.db.engine.schema import open_file
from scrape_yp.db.queue import targets
from scrape_yp.db.queue.claims import Queue
from scrape_yp.db.records import Claim, Cursor, Search
from scrape_yp.leads.company import Listing
from scrape_yp.practice.directory import Directory
from scrape_yp.settings import Settings
from scrape_yp.sources.yellowpages.urls import PAGE_SIZE

SIZE = 1_000_000

_PER_COMMIT = 5000
# Of each hundred that have ended: one failed, one is in another state, ten are empty, ten capped,
# and half of the rest are short of the site's total.
_END_HALF = """
UPDATE yp_targets SET
    status = IIF(id % 100 = 0, 'FAILED', 'DONE'),
    outcome = CASE WHEN id % 100 = 0 THEN 'not_found' WHEN id % 10 = 1 THEN 'empty'
        WHEN id % 10 = 2 THEN 'capped' ELSE 'complete' END,
    last_error = IIF(id % 100 = 0, 'NOT_FOUND: the site has no such page', NULL),
    resolved_place = IIF(id % 100 = 3, 'Waco, KY', place), misplaced = id % 100 = 3,
    page_current = 3, found = 80, site_total = 80 + id % 2, finished_at = 1
WHERE id <= ? AND status = 'PLANNED'
"""


def searches(count: int) -> list[Search]:
    return [Search(f"/waco-tx/trade-{n}", f"trade {n}", "Waco, TX") for n in range(count)]


def listings(seed: int) -> Iterator[Listing]:
    """Endless listings. Indexed values are random, except that a page's phones share an area code.

    As in real crawls, one in 11 repeats a phone, and half of those a street too. One website
    in six has a path, and is checked for being a page on a shared host.
    """
    dice = random.Random(seed)
    models = Directory(["plumbers"], ["Austin, TX"], 1000).truth().values()
    for number, model in enumerate(cycle(models)):
        if number % PAGE_SIZE == 0:
            area_code = dice.randrange(200, 1000)
        domain = model.domain and f"{dice.getrandbits(48):x}.example"
        ypid, phone = str(dice.getrandbits(52)), f"+1{area_code}{dice.randrange(10**7):07}"
        website = domain and f"https://www.{domain}{'' if number % 6 else '/austin'}"
        street = model.street and f"{dice.randrange(1, 10**5)} {model.street.partition(' ')[2]}"
        company = replace(
            model, ypid=ypid, phone=phone, website=website, domain=domain, street=street,
            zip=model.zip and str(dice.randrange(75000, 80000)),
        )  # fmt: skip
        if number % 11 == 0:
            first = company
        elif number % 11 == 1:
            street = first.street if number % 2 else company.street
            company = replace(company, phone=first.phone, street=street)
        yield Listing(company, rank=1)


def save(queue: Queue, claim: Claim, page: list[Listing], cursor: Cursor) -> None:
    with queue.checkpoint(claim, cursor) as advanced:
        page_writes.save(queue.database, queue.host, advanced, "url", page, {})


@cache
def settings_for(scratch: Path) -> Settings:
    """The settings of the large database, which the first call builds."""
    settings = Settings(data_dir=str(scratch / "big"), base_url="http://127.0.0.1")
    _build(settings.database)
    return settings


def _build(path: Path) -> None:
    businesses = listings(seed=0)
    with open_file(path, None) as database:
        database.engine.execute_sql("PRAGMA cache_size = -1000000")
        targets.add(database, searches(SIZE), 100)
        queue = Queue(database, "benchmark", "127.0.0.1")
        claim = queue.claim()
        assert claim is not None
        for _ in range(SIZE // _PER_COMMIT):
            save(queue, claim, list(islice(businesses, _PER_COMMIT)), Cursor(1, claim.path))
        queue.release(claim)
        with database.write():
            database.engine.execute_sql(_END_HALF, [SIZE // 2])
