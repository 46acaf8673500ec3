import pytest
from msgspec import structs

from scrape_yp.db.jobs import jobs
from scrape_yp.db.models import TABLES
from scrape_yp.db.queue import dead_letters, hosts, leases, targets
from scrape_yp.db.queue.claims import ClaimLost, Queue
from scrape_yp.db.records import Deferral, Outcome, Search, Status
from scrape_yp.db.reports import census, overview
from scrape_yp.leads.company import Company
from scrape_yp.targets.enqueue import enqueue
from scrape_yp.targets.plan import Plan
from tests.harness import race, save_page, stored_leads


def add(database, *names, first=False):
    searches = [Search(f"/austin-tx/{name}", name, "Austin, TX") for name in names]
    added = enqueue(database, Plan(searches))
    if first:
        jobs.put_first(database, added.job.id)
    return added


def dump(database):
    query = "SELECT * FROM {}"
    tables = (database.engine.execute_sql(query.format(m._meta.table_name)) for m in TABLES)
    return [sorted(table.fetchall(), key=repr) for table in tables]


def stored(database):
    return [lead.company for lead in stored_leads(database)]


def claim_order(queue):
    paths = []
    for claim in iter(queue.claim, None):
        paths.append(claim.path.removeprefix("/austin-tx/"))
        queue.finish(claim, Outcome.COMPLETE)
    return paths


@pytest.fixture
def queue(database):
    return Queue(database, "me", "host")


@pytest.mark.parametrize(
    "step", ["businesses.companies.save", "queue.hosts.note_good_page", "queue.counters.add"]
)
def test_a_page_is_saved_whole_or_not_at_all(database, queue, monkeypatch, step):
    add(database, "a")
    claim = queue.claim()
    monkeypatch.setattr(f"scrape_yp.db.{step}", lambda *_: 1 / 0)
    before = dump(database)
    with pytest.raises(ZeroDivisionError):
        save_page(queue, claim, Company("1", "One"))
    assert dump(database) == before


def test_commits_are_durable_and_in_wal_mode(sqlite):
    assert sqlite.engine.pragma("journal_mode") == "wal"
    assert sqlite.engine.pragma("synchronous") == 2


@pytest.mark.parametrize(
    "write",
    [
        lambda queue, claim: save_page(queue, claim, Company("1", "One")),
        lambda queue, claim: queue.finish(claim, Outcome.CAPPED),
        lambda queue, claim: queue.release(claim),
        lambda queue, claim: queue.defer(claim, "error", Deferral(1, 1, 0)),
        lambda queue, claim: queue.fail(claim, Outcome.NOT_FOUND, "error", b"page"),
        lambda queue, claim: queue.save_tally(claim),
    ],
)
def test_a_lost_claim_changes_nothing_even_for_the_same_worker(database, queue, write):
    add(database, "a")
    stale = queue.claim()
    leases.reap_worker(database, "me")
    assert queue.claim().id == stale.id
    queue.tally["requests"] += 1
    before = dump(database)
    with pytest.raises(ClaimLost):
        write(queue, stale)
    assert dump(database) == before


def test_a_claim_lost_during_a_network_error_is_not_taken_for_a_disk_fault(database, queue):
    add(database, "a")
    stale = queue.claim()
    leases.reap_worker(database, "me")
    try:
        raise ConnectionResetError
    except OSError:
        with pytest.raises(ClaimLost):
            queue.defer(stale, "error", Deferral(1, 1, 0))


def test_racing_processes_claim_each_target_once_and_never_deadlock(database, db):
    """Each saves the same businesses, in an order of its own."""
    add(database, *map(str, range(200)))
    claimed = race(
        "import random\n"
        "from scrape_yp.storage import Settings, connect\n"
        "from tests.db.test_queue import Company, Outcome, Queue, save_page\n"
        "queue = Queue(connect(Settings(db=sys.argv[1]), None), 'worker', str(random.random()))",
        "for claim in iter(queue.claim, None):\n"
        "    found = [Company(str(n), 'name') for n in random.sample(range(10), 10)]\n"
        "    save_page(queue, claim, *found, outcome=Outcome.COMPLETE)\n"
        "    print(claim.id)",
        db,
    )
    assert sorted(claimed) == list(range(1, 201))


def test_named_searches_go_first_and_due_retries_first_within_them(database, queue):
    add(database, "old", "old-retry")
    held, retry = queue.claim(), queue.claim()
    add(database, "named", "named-retry", first=True)
    also_held, named_retry = queue.claim(), queue.claim()
    targets.remove(database, [held.id, also_held.id])
    add(database, "other")
    add(database, "named", "named-retry", first=True)
    for claim in (retry, named_retry):
        queue.defer(claim, "error", Deferral(0, 1, 0))
    with database.write():
        hosts.note_good_page(database, "host", "url")
    assert claim_order(queue) == ["named-retry", "named", "old-retry", "other"]


def test_with_no_good_page_since_a_failure_untried_targets_go_first(database, queue):
    add(database, "failed", "untried")
    queue.defer(queue.claim(), "error", Deferral(0, 1, 0))
    assert claim_order(queue) == ["untried", "failed"]


def test_a_target_out_of_attempts_goes_to_the_back(database, queue):
    add(database, "tired", "fresh")
    queue.defer(queue.claim(), "error", Deferral(0, 5, 0, to_back=True))
    with database.write():
        hosts.note_good_page(database, "host", "url")
    assert claim_order(queue) == ["fresh", "tired"]


def test_a_retry_is_not_claimed_before_it_is_due_unless_the_clock_stepped(database, queue):
    add(database, "a")
    queue.defer(queue.claim(), "error", Deferral(3600, 1, 0))
    assert queue.claim() is None
    leases.pull_in_retries(database, 0)
    assert queue.claim().attempts == 1


def test_a_saved_page_resets_the_counts(database, queue):
    add(database, "a")
    queue.defer(queue.claim(), "error", Deferral(0, 4, 1))
    claim = save_page(queue, queue.claim(), Company("1", "One"))
    assert (claim.page_current, claim.attempts, claim.failures, claim.unknown_pages) == (1, 0, 0, 0)


def test_a_sparse_card_after_a_full_one_keeps_the_values(database, queue):
    add(database, "a")
    full = Company(
        "1", "One", "+15125550100", website="http://a.example", domain="a.example",
        categories=("Pizza",), rating=4.5, claimed=True,
    )  # fmt: skip
    claim = save_page(queue, queue.claim(), full)
    claim = save_page(queue, claim, Company("1", "Uno", claimed=False), number=2)
    assert stored(database) == [structs.replace(full, name="Uno", claimed=False)]
    moved = Company("1", "Uno", website="https://facebook.com/uno")
    save_page(queue, claim, moved, number=3)
    assert stored(database)[0].domain is None


def test_one_business_in_two_searches_is_one_row_and_two_branches_are_two(database, queue):
    add(database, "a", "b")
    branches = [Company(ypid, "Chain", "+15125550100", website="http://c.example") for ypid in "12"]
    save_page(queue, queue.claim(), *branches)
    save_page(queue, queue.claim(), branches[0], branches[0])
    assert [(lead.company.ypid, lead.found_by) for lead in stored_leads(database)] == [
        ("1", ("a in Austin, TX", "b in Austin, TX")),
        ("2", ("a in Austin, TX",)),
    ]


def test_a_target_that_finishes_between_the_reapers_read_and_write_stays_done(
    database, queue, monkeypatch
):
    add(database, "a")
    claim = queue.claim()
    database.engine.execute_sql("UPDATE yp_targets SET heartbeat_at = 0")
    write = database.write

    def finish_first():
        monkeypatch.undo()
        queue.finish(claim, Outcome.COMPLETE)
        return write()

    monkeypatch.setattr(database, "write", finish_first)
    assert leases.reap_expired(database, lease=30) == []
    assert census.take(database).targets[Status.DONE] == 1


@pytest.mark.parametrize(
    ("heartbeat", "reaped"),
    [
        ("heartbeat_at", False),
        ("heartbeat_at - 31", True),
        ("NULL", True),
        ("heartbeat_at + 99", True),
    ],
)
def test_only_an_expired_lease_is_reaped(database, queue, heartbeat, reaped):
    add(database, "a")
    queue.claim()
    database.engine.execute_sql(f"UPDATE yp_targets SET heartbeat_at = {heartbeat}")
    assert bool(leases.reap_expired(database, lease=30)) == reaped


def test_a_stale_heartbeat_renews_nobody_elses_lease(database, queue):
    add(database, "a")
    stale = queue.claim()
    leases.reap_worker(database, "me")
    queue.claim()
    database.engine.execute_sql("UPDATE yp_targets SET heartbeat_at = 0")
    leases.heartbeat(database, leases.WorkerRecord("me", "here", "pids", 1, 0), [stale])
    assert leases.reap_expired(database, lease=30) == ["/austin-tx/a"]


def test_a_death_after_the_page_was_saved_is_not_the_pages_fault(database, queue):
    add(database, "a")
    claim = save_page(queue, queue.claim(), Company("1", "One"))
    leases.reap_worker(database, "me", leases.Crash(claim.id, 1, "died", allowed=1))
    assert census.take(database).targets[Status.PLANNED] == 1


def test_dead_letters_and_histories_take_bounded_space(database, queue):
    add(database, *map(str, range(dead_letters.PAGES_KEPT + 5)))
    for claim in iter(queue.claim, None):
        queue.fail(claim, Outcome.NOT_FOUND, "gone", b"x" * (600_000 if claim.id > 104 else 1))
    sizes = database.engine.execute_sql("SELECT COUNT(page), MAX(LENGTH(page)) FROM dead_letters")
    assert sizes.fetchall() == [(dead_letters.PAGES_KEPT, dead_letters.PAGE_BYTES_KEPT)]
    with database.write():
        for number in range(50):
            dead_letters.note_error(database, 1, str(number))
    history = dead_letters.history(next(overview.members(database, overview.Group.SEARCHES)).errors)
    assert [entry.error for entry in history] == list(map(str, range(30, 50)))


def test_a_stopped_search_is_checked_even_if_its_categorys_last_one_gets_stuck(database, queue):
    enqueue(database, Plan([Search(f"/{t}-tx/a", "a", f"{t}, TX", edge="a") for t in ("x", "y")]))
    stopped, last = queue.claim(), queue.claim()
    queue.finish(stopped, Outcome.TOWN_COMPLETE)
    assert queue.claim() is None
    leases.reap_worker(database, "me", leases.Crash(last.id, 1, "a worker died", allowed=1))
    check = queue.claim()
    assert (check.id, check.is_a_check) == (stopped.id, True)
