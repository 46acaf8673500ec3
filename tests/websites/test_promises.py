"""Visits under kills, outages and hostile pages."""

import signal
import threading
import time

import psutil
import pytest

from scrape_yp.practice import faults
from scrape_yp.resilience.website_pace import WebsitePace
from tests.harness import PLUMBERS, until
from tests.websites.conftest import html, mailto

pytestmark = [pytest.mark.cold, pytest.mark.two_workers]

JOE = "joe@joes.example"


def statuses(web):
    return [row["website_status"] for row in web.program.exported()]


def test_our_own_outage_calls_no_website_dead(web):
    def answer(exchange):
        return exchange.send(mailto()) if is_up.is_set() else exchange.reset()

    is_up = threading.Event()
    web.list(*(web.site({"*": answer}) for _ in range(3)), web.closed())
    web.program.run(*PLUMBERS)
    web.program.site.break_(faults.reset)
    run = web.program.start("--websites")
    query = "SELECT 1 FROM yp_targets WHERE kind = 'website' AND failures >= 3"
    until(lambda: len(web.program.sql(query)) == 4)
    assert statuses(web) == [None] * 4
    assert run.text.count("our own connection may be down") == 1
    is_up.set()  # the directory stays down, so only a website can show that the fourth is dead
    assert run.wait().code == 0
    assert statuses(web) == ["live", "live", "live", "dead"]


def test_an_outage_that_outlasts_our_patience_stops_the_run_and_keeps_the_work(web):
    web.list(web.closed())
    web.program.run(*PLUMBERS)
    web.program.site.break_(faults.reset)
    web.program.run("--websites", give_up_after=4, expect=3)
    assert statuses(web) == [None]
    web.program.site.mend()
    web.program.run("resume")
    assert statuses(web) == ["dead"]


def test_a_silent_website_holds_up_neither_the_directory_nor_another_nor_a_stop(web):
    silent = web.site({"*": faults.silence})
    web.list(*(f"{silent}/{n}" for n in range(69)), web.site({"/": mailto()}))
    run = web.program.start(*PLUMBERS, "--websites", workers=1, request_timeout=300)
    until(lambda: web.program.sql("SELECT 1 FROM companies WHERE email = ?", JOE))
    until(lambda: web.asked(silent))
    run.process.send_signal(signal.SIGINT)
    assert run.wait().code == 130
    assert web.asked(silent) == ["/robots.txt"]
    assert web.program.progress()["websites"] == {
        "PLANNED": 69, "IN_PROGRESS": 0, "DONE": 1, "FAILED": 0, "STUCK": 0,
    }  # fmt: skip


def test_a_page_that_ends_the_visitor_is_a_finding_and_costs_the_directory_nothing(web):
    hostile = web.site({"/hang": html("hang here")})
    web.program.inject(HANG)
    rows = web.crawl(f"{hostile}/hang", web.site({"/": mailto()}), flag="--emails")
    assert [row["website_status"] for row in rows] == ["refused", "live"]
    assert "too much time or memory" in rows[0]["website_note"]
    assert web.result.err.count("starting another") == web.result.err.count("Worker web-") == 3
    assert len(web.program.asked()) == 2  # the list, and the page of the one with no address


HANG = """
import sys
if "-P" in sys.orig_argv:
    import time
    from scrape_yp.sources.website import page
    real = page.read_page
    def read_page(body, *rest, **options):
        if b"hang here" in body:
            ballast = b"x" * 500_000_000
            time.sleep(60)
        if b"raise here" in body:
            raise KeyError
        return real(body, *rest, **options)
    page.read_page = read_page
"""


def test_a_fault_of_our_reader_costs_one_website(web):
    web.program.inject(HANG)
    found = web.found(web.site({"/": html("raise here")}), web.site({"/": mailto()}))
    assert found == [("refused", None), ("live", JOE)]
    assert "starting another" not in web.result.err


@pytest.fixture
def held(web):
    """A website whose first answer waits for the event. Later ones give another address."""

    def first(exchange):
        go.wait(60)
        exchange.send(mailto("stale@joes.example"))

    go = threading.Event()
    web.list(site := web.site({"/": [first, mailto()]}))
    yield site, go
    go.set()


def test_a_slow_visit_keeps_its_lease(web, held):
    site, go = held
    run = web.program.start(*PLUMBERS, "--websites", heartbeat_interval=0.1, lease_timeout=1)
    until(lambda: "/" in web.asked(site))
    query = "SELECT heartbeat_at - claimed_at FROM yp_targets WHERE kind = 'website'"
    until(lambda: web.program.sql(query)[0][0] > 3)
    go.set()
    assert run.wait().code == 0
    assert web.asked(site) == ["/robots.txt", "/"]


def test_a_visitor_that_lost_its_claim_changes_nothing(web, held, db):
    site, go = held
    web.program.settings |= {"heartbeat_interval": 1, "lease_timeout": 2}
    if "://" in db:
        web.program.settings["db"] = db
    run = web.program.start(*PLUMBERS, "--websites")
    until(lambda: "/" in web.asked(site))
    visitor = psutil.Process(web.program.holder_of(site))
    beat = "SELECT heartbeat_at FROM yp_targets WHERE kind = 'website'"
    before = web.program.sql(beat)
    until(lambda: web.program.sql(beat) != before)  # so that it holds no lock when it freezes
    time.sleep(0.1)
    visitor.suspend()
    until(lambda: web.program.sql(beat) == [(None,)])
    go.set()
    visitor.resume()
    assert run.wait().code == 0
    assert [row["emails"] for row in web.program.exported()] == [[JOE]]


def test_a_killed_visit_is_made_again(web, held):
    site, _ = held
    run = web.program.start(*PLUMBERS, "--websites")
    until(lambda: "/" in web.asked(site))
    run.kill_all()
    web.program.run("resume")
    assert [row["emails"] for row in web.program.exported()] == [[JOE]]


def test_waits_that_have_run_out_leave_nothing_on_disk(tmp_path, monkeypatch):
    pace, now = WebsitePace(tmp_path), [1000.0]
    monkeypatch.setattr(time, "time", lambda: now[0])
    for n in range(1000):
        now[0] += 0.1
        assert pace.take({f"host{n}": 1}) == 0
    assert pace.take({"host999": 1}) == pytest.approx(1)
    assert sum(file.stat().st_size for file in tmp_path.iterdir()) < 1000

    now[0] -= 3600
    assert pace.take({"host999": 1}) == pytest.approx(1)
    now[0] += 1.01
    assert pace.take({"host999": 1}) == 0
