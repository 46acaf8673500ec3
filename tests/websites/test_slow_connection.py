"""Many visits at once, on a connection or a machine that cannot carry them all."""

import select
import sys
import threading
import time

import pytest

from scrape_yp.worker.visitor.concurrency import Concurrency
from tests.harness import until
from tests.websites.conftest import mailto

pytestmark = pytest.mark.two_workers

JOE = "joe@joes.example"
PROMPT, SLOW = 0.1, 5


class Line:
    """A connection that carries one answer after another, at so many bytes a second."""

    def __init__(self, speed):
        self._speed, self._lock = speed, threading.Lock()

    def carrying(self, reply):
        def answer(exchange):
            with self._lock:
                has_hung_up, _, _ = select.select([exchange.connection], [], [], 0)
                if not has_hung_up:
                    time.sleep(len(reply.body) / self._speed)
                    exchange.send(reply)

        return answer


def test_a_full_connection_makes_no_website_look_dead(web):
    """Only 8 pages can come within a time-out, and a visitor starts with 32."""
    page = Line(speed=4 * len(mailto().body)).carrying(mailto())
    sites = [web.site({"/": page}) for _ in range(32)]
    found = web.found(*sites, web.closed(), request_timeout=2)
    assert found == [("live", JOE)] * 32 + [("dead", None)]


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such limit")
@pytest.mark.parametrize("most", [64, 1024])
def test_a_low_limit_on_open_files_makes_no_website_look_dead(web, most):
    def slowly(exchange):
        time.sleep(0.3)
        exchange.send(mailto())

    web.program.inject(f"import resource; resource.setrlimit(resource.RLIMIT_NOFILE, (64, {most}))")
    sites = [web.site({"/": slowly}) for _ in range(40)]
    assert web.found(*sites) == [("live", JOE)] * 40
    assert not web.program.sql("SELECT 1 FROM yp_targets WHERE failures > 0")
    assert all(web.asked(site) == ["/robots.txt", "/"] for site in sites)


def visit(concurrency, seconds):
    """With no `seconds`, it gets no answer."""
    with concurrency.ending(turn := concurrency.begin()):
        concurrency.arriving(turn, seconds or 10, 100 if seconds else None)


def test_prompt_visits_raise_the_pace_despite_silent_websites_and_some_slow_ones():
    concurrency = Concurrency(most=100, slow_after=3)
    others = [concurrency.begin() for _ in range(20)]
    for seconds in [PROMPT, None, None, SLOW, PROMPT] * 50:
        visit(concurrency, seconds)
    assert concurrency.limit == 100
    assert not any(map(concurrency.was_crowded, others))


def test_slow_answers_halve_the_pace_once_and_excuse_only_the_visits_under_way():
    concurrency = Concurrency(most=100, slow_after=3)
    silent, *slow = (concurrency.begin() for _ in range(32))
    for turn in slow:
        concurrency.arriving(turn, SLOW, 100)
    assert (concurrency.limit, concurrency.room) == (16, 0)
    assert all(map(concurrency.was_crowded, [silent, *slow]))
    assert not concurrency.was_crowded(concurrency.begin())


def test_after_a_cut_silence_cuts_again_until_a_visit_is_prompt():
    concurrency = Concurrency(most=100, slow_after=3)
    for turn in [concurrency.begin() for _ in range(32)]:
        concurrency.arriving(turn, SLOW, 100)
    for seconds, is_cut in [(None, True), (PROMPT, False), (None, False)]:
        other = concurrency.begin()
        visit(concurrency, seconds)
        assert concurrency.was_crowded(other) == is_cut


def test_two_slow_websites_do_not_excuse_each_other():
    concurrency = Concurrency(most=100, slow_after=3)
    turns = [concurrency.begin() for _ in range(2)]
    for turn in turns:
        concurrency.arriving(turn, SLOW, 100)
    assert not any(map(concurrency.was_crowded, turns))


def test_only_a_few_large_pages_are_in_memory_at_once():
    concurrency = Concurrency(most=100, slow_after=3)
    turns = [concurrency.begin() for _ in range(17)]
    for turn in turns[:16]:
        concurrency.arriving(turn, PROMPT, 3_000_000)
    last = threading.Thread(target=concurrency.arriving, args=(turns[16], PROMPT, 3_000_000))
    last.start()
    visit(concurrency, PROMPT)  # a small page does not wait
    last.join(0.1)
    assert last.is_alive()
    concurrency.drop_page(turns[0])
    until(lambda: not last.is_alive())
