"""A second visitor joins when one core is the limit."""

import os
import threading

import psutil
import pytest

from scrape_yp.supervisor.core_watch import CoreWatch
from tests.harness import PLUMBERS, until
from tests.websites.conftest import mailto

ALWAYS_FULL = """
import psutil, time
psutil.Process.cpu_times = lambda self: (time.monotonic(), 0)
"""


def test_a_core_is_full_only_after_a_whole_busy_span(monkeypatch):
    watch = CoreWatch(os.getpid())
    for now, cpu, is_full in [(0, 5, False), (1, 6, False), (3, 7.9, True), (6, 9, False)]:
        monkeypatch.setattr(psutil.Process, "cpu_times", lambda _, cpu=cpu: (cpu, 0))
        assert watch.is_full(now) == is_full


@pytest.mark.two_workers
@pytest.mark.skipif(os.cpu_count() == 1, reason="a second visitor needs a second core")
def test_two_visitors_share_the_websites_and_visit_each_once(web):
    def held(exchange):
        go.wait(60)
        exchange.send(mailto())

    go = threading.Event()
    web.program.inject(ALWAYS_FULL, cold=False)
    web.list(*(sites := [web.site({"/": held}) for _ in range(40)]))
    run = web.program.start(*PLUMBERS, "--websites", request_timeout=300)
    query = "SELECT DISTINCT claimed_by FROM yp_targets WHERE claimed_by LIKE 'web%'"
    until(lambda: len(web.program.sql(query)) == 2)
    go.set()
    assert run.wait().code == 0
    assert [row["website_status"] for row in web.program.exported()] == ["live"] * 40
    assert all(web.asked(site) == ["/robots.txt", "/"] for site in sites)
