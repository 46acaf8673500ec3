"""Large databases. Work is counted in steps of SQLite's virtual machine, which no load changes."""

import pytest

from scrape_yp.db.engine.schema import open_file
from scrape_yp.db.jobs import jobs
from scrape_yp.db.queue import targets
from scrape_yp.db.queue.claim_order import ClaimOrder
from scrape_yp.db.queue.claims import Queue
from scrape_yp.db.records import FollowUp, Outcome, Search, Source, Status
from scrape_yp.db.reports import census, overview
from scrape_yp.leads.company import Company
from scrape_yp.report import summary
from scrape_yp.targets.enqueue import enqueue
from scrape_yp.targets.plan import Plan
from tests.harness import save_page

USUAL = (Source.YELLOWPAGES, Source.WEBSITE)
ENDED = "status = 'DONE', outcome = 'complete', page_current = 3, found = 80, site_total = 80"


def fill(database, count):
    """The first half have ended, and there is nothing to say of them."""
    targets.add(database, [Search(f"/a/{n}", str(n), "Waco, TX") for n in range(count)], 100)
    change(database, f"{ENDED}, resolved_place = place WHERE id <= {count // 2}")


def change(database, how):
    with database.write():
        database.engine.execute_sql(f"UPDATE yp_targets SET {how}")


def steps(database, work):
    ticks = []
    database.engine.connection().set_progress_handler(lambda: ticks.append(1), 10)
    work(database)
    return len(ticks) * 10


def save_a_page(database):
    queue = Queue(database, "me", "host")
    found = (Company(str(n), "Name") for n in range(30))
    save_page(queue, queue.claim(), *found, outcome=Outcome.COMPLETE)


@pytest.mark.parametrize(
    "work",
    [
        save_a_page,
        lambda database: ClaimOrder(database, None).has_unfinished(),
        lambda database: ClaimOrder(database, None, USUAL).has_unfinished(Source.WEBSITE),
        lambda database: ClaimOrder(database, None, USUAL).is_overture_next(),
        lambda database: ClaimOrder(database, None, USUAL).visits(10),
        overview.latest_error,
        lambda database: overview.retries(database, 10),
        lambda database: list(summary.findings(database, None, None)),
        lambda database: list(summary.findings(database, None, [1, 2])),
        lambda database: census.take(database, [1, 2]),
    ],
)
def test_it_takes_no_more_work_among_a_hundred_times_the_targets(tmp_path, work):
    costs = []
    for count in (100, 10_000):
        with open_file(tmp_path / f"{count}.db", 5) as database:
            fill(database, count)
            costs.append(steps(database, work))
    assert costs[1] <= costs[0] + 50


def test_sixty_thousand_targets_added_twice_are_sixty_thousand(database):
    plan = Plan([Search(f"/a/{n}", str(n), "Waco, TX") for n in range(60_000)])
    assert [enqueue(database, plan).new for _ in range(2)] == [60_000, 0]
    assert census.take(database).targets[Status.PLANNED] == 60_000


def test_a_census_reads_each_target_once(sqlite):
    fill(sqlite, 10_000)
    assert steps(sqlite, census.take) < 5 * 10_000


def pages_left(database):
    counts = census.take(database)
    return census.pages_left(database, counts, None, 30, census.usual_pages(database, counts) or 5)


@pytest.mark.parametrize("count", [10, 24_000])
def test_the_pages_left_are_estimated_from_the_searches_that_have_ended(database, count):
    def left():
        return pages_left(database)

    fill(database, count)
    waiting = count // 2
    assert left() == 3 * waiting
    change(database, "site_total = 301, page_current = 1 WHERE status = 'PLANNED'")
    assert left() == 10 * waiting
    with database.write():
        named, fields = targets.all_search_ids(database), {"definition": "", "follow_up_filter": ""}
        job_id = jobs.save(
            database, None, named, [FollowUp.DETAILS], name="a", key=None, page_limit=3, **fields
        )
    change(database, "page_target = 3")
    assert left() == 2 * 31 * waiting
    jobs.delete(database, job_id)
    change(database, "status = 'PLANNED', outcome = NULL, site_total = NULL, page_current = 0")
    change(database, "page_target = 100")
    assert left() == 5 * count


def test_the_estimate_takes_in_late_searches_that_are_unlike_the_early_ones(database):
    targets.add(database, [Search(f"/a/{n}", str(n), "Waco, TX") for n in range(30_000)], 100)
    change(database, "page_target = 1 WHERE id <= 12000")
    left = pages_left(database)
    assert left == pytest.approx(12_000 + 5 * 18_000, rel=0.02)
