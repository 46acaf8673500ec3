"""A site that throttles, fails or blocks: the crawl pauses, and says why if it has to stop."""

import sqlite3
import time
from contextlib import closing
from email.utils import formatdate

import pytest

from scrape_yp.practice import faults
from scrape_yp.practice.directory import Directory
from scrape_yp.practice.drill.audit import over_budget
from tests import misbehaviours
from tests.harness import ALL_FOUR, FIRST_PAGE, PLUMBERS, closed_port, page, until
from tests.misbehaviours import AllBut

pytestmark = pytest.mark.two_workers


def quiet_after_the_fault(site):
    position = next(n for n, request in enumerate(site.requests) if request.faulted)
    return site.requests[position + 1].at - site.requests[position].at


def break_after(site, pages, fault):
    """Everything fails once this many pages, and robots.txt, have been served."""
    site.break_(lambda exchange: exchange.send(exchange.healthy()), times=pages + 1)
    site.break_(fault)


def test_four_workers_keep_to_one_budget_with_redirects_and_retries_in_it(program):
    program.site.break_(misbehaviours.redirect(page(2) + "&moved"), r"austin-tx/plumbers\?page=2$")
    program.site.break_(faults.status(503), "page=3", times=2)
    program.run(*ALL_FOUR, workers=4, host_rates="127.0.0.1=300", max_slowdown=1)
    times = [request.at for request in program.site.requests]
    assert len(times) == 24
    assert over_budget(times, gap=0.2, burst=2) == 0
    assert times[-1] - times[0] >= 22 * 0.2
    program.assert_has_truth()


def test_retry_after_holds_for_every_worker_even_across_a_kill(program):
    program.site.break_(faults.status(429, "7"), "page=2", times=1)
    run = program.start(*ALL_FOUR, workers=3, rate=120)
    until(lambda: "RATE_LIMIT" in run.text)
    run.kill_all()
    assert program.progress()["hosts"][0]["metrics"]["rate_limits"] == 1
    program.run(*ALL_FOUR, workers=3)
    assert quiet_after_the_fault(program.site) >= 7
    program.assert_has_truth()


@pytest.mark.parametrize(
    ("status", "value"),
    [(429, "date"), (429, "0.5"), (429, "-5"), (429, "nan"), (429, ""), (503, "1")],
)
def test_a_date_is_honoured_and_junk_gets_the_default(program, status, value):
    def throttle(exchange):
        date = formatdate(time.time() + 3, usegmt=True)
        faults.status(status, date if value == "date" else value)(exchange)

    program.site.break_(throttle, "page=2", times=1)
    program.run(*PLUMBERS, cooldown_default=1)
    assert quiet_after_the_fault(program.site) >= (2 if value == "date" else 1)


def test_a_huge_retry_after_stops_this_run_and_the_next_and_says_so(program):
    program.site.break_(faults.status(429, "9999999999"), "page=2", times=1)
    for _ in range(2):
        assert "wants no request for 366 days" in program.run(*PLUMBERS, expect=3).err
    assert program.asked() == [page(1), page(2)]
    assert program.targets("status, attempts") == [("PLANNED", 0)]


@pytest.mark.parametrize("targets", [PLUMBERS, ALL_FOUR], ids=["one", "many"])
def test_an_outage_longer_than_the_retry_schedule_fails_nothing(program, targets, transport):
    break_after(program.site, 2, faults.reset)
    run = program.start(
        *targets, transport=transport, retry_max_attempts=2, breaker_reset_timeout=0.005
    )
    until(lambda: len(program.site.requests) > 40)
    assert max(program.targets("attempts")) <= (2,)
    program.site.mend()
    result = run.wait()
    assert result.code == 0
    assert "Pausing all requests" in result.err
    program.assert_has_truth(*([FIRST_PAGE] if targets is PLUMBERS else []))


def test_a_page_that_always_fails_is_given_up_even_when_it_is_the_only_target(program):
    program.site.break_(faults.status(500), "page=3")
    result = program.run(*PLUMBERS, expect=1)
    assert program.targets("outcome, page_current") == [("retries_exhausted", 2)]
    assert program.asked().count(page(3)) == 10
    assert "(retries_exhausted) at page 3: SERVER: the site gave HTTP 500" in result.out
    assert "reset-failed" in result.out
    letter = "SELECT json_array_length(errors), page FROM dead_letters"
    assert program.sql(letter) == [(10, b"Please try again later.")]
    metrics = program.progress()["metrics"]
    assert metrics["requests"] == len(program.site.requests)
    assert (metrics["failures"]["SERVER"], metrics["retries"]) == (10, 9)


def test_three_bad_pages_fail_while_many_other_targets_finish(program):
    trades = [f"trade {n}" for n in range(20)]
    program.site.directory = Directory(trades, ["Austin, TX"], 70)
    program.site.break_(faults.status(500), r"trade-[123]\?page=2")
    program.run(*(f"-c{trade}" for trade in trades), "-lAustin, TX", workers=4, expect=1)
    assert program.progress()["outcomes"] == {"complete": 17, "retries_exhausted": 3}


def test_half_of_all_requests_failing_for_a_while_fails_nothing(program):
    program.run(*PLUMBERS, "--max-pages", 1)
    program.site.break_(faults.status(502), spared=AllBut(0.5), times=25)
    program.run(*ALL_FOUR)
    assert program.progress()["metrics"]["failures"]["SERVER"] > 10
    program.assert_has_truth()


@pytest.mark.parametrize("fault", [faults.status(403), faults.challenge(200)], ids=["403", "200"])
def test_a_block_gets_few_requests_and_a_named_stop_and_keeps_the_rows(program, fault, transport):
    program.run(*PLUMBERS, "-o", "leads.csv")
    exported, seen = (program.folder / "leads.csv").read_bytes(), len(program.site.requests)
    program.site.break_(fault)
    result = program.run(
        "-cplumbers", "-lRound Rock, TX", "-o", "leads.csv",
        transport=transport, breaker_reset_timeout=0.5, give_up_after=5, expect=3,
    )  # fmt: skip
    assert "The last failure was BLOCKED" in result.err
    reloads = [request.is_reload for request in program.site.requests[seen:]]
    assert reloads[:7] == [False] * 5 + [True] * 2
    assert len(reloads) <= 8
    assert program.targets("status, attempts") == [("DONE", 0), ("PLANNED", 0)]
    assert (program.folder / "leads.csv").read_bytes() == exported
    program.assert_has_truth(FIRST_PAGE)


def test_with_no_network_a_first_run_says_why_and_stops_when_the_breaker_opens(program, transport):
    nowhere = f"http://127.0.0.1:{closed_port()}"
    result = program.run(
        *ALL_FOUR, "-o", "leads.csv", base_url=nowhere, transport=transport,
        breaker_reset_timeout=3600, give_up_after=9999, expect=3,
    )  # fmt: skip
    assert "has not given us one good page. NETWORK: the connection was refused" in result.err
    assert "Check your internet connection" in result.err
    assert program.progress()["targets"]["PLANNED"] == 4
    assert not (program.folder / "leads.csv").exists()


def test_a_newcomer_who_was_stopped_carries_on_once_the_site_is_back(program):
    program.site.break_(faults.challenge(403), "plumbers")
    assert "refusing our requests" in program.run(*PLUMBERS, expect=3).err
    program.site.mend()
    program.run(*PLUMBERS)
    program.assert_has_truth(FIRST_PAGE)


def test_slow_cut_and_oversized_pages_are_retried_and_never_saved_short(program, transport):
    for number, fault in [
        (1, misbehaviours.drip), (2, misbehaviours.silence), (3, misbehaviours.gzip_bomb),
        (4, faults.cut_short), (4, misbehaviours.cut_gzip), (5, faults.reset),
    ]:  # fmt: skip
        program.site.break_(fault, page(number).replace("?", ".") + "$", times=1)
    program.run(*PLUMBERS, transport=transport, request_timeout=1)
    assert program.asked() == [page(n) for n in (1, 1, 2, 2, 3, 3, 4, 4, 4, 5, 5)]
    program.assert_has_truth(FIRST_PAGE)


def test_a_retry_waits_in_the_queue_while_its_worker_moves_on_and_survives_a_kill(program):
    program.site.break_(faults.status(503), r"austin-tx/plumbers\?page=2", times=1)
    backoff = {"retry_base_delay": 5, "retry_max_delay": 5, "workers": 1}
    run = program.start(*ALL_FOUR, **backoff)
    until(lambda: program.targets("status").count(("DONE",)) == 3)
    run.kill_all()
    program.run(**backoff)
    first, second = (r.at for r in program.site.requests if r.path == page(2))
    assert second - first >= 5


@pytest.mark.parametrize("pages_before", [1, 5])
def test_a_last_good_page_that_goes_bad_does_not_hold_the_breaker_open(program, pages_before):
    program.run(*PLUMBERS, "--max-pages", pages_before)
    program.site.break_(faults.status(500), page(pages_before).replace("?", ".") + "$")
    program.site.break_(faults.status(503), times=1)
    program.run("-cBar & Grills", "-lAustin, TX", give_up_after=20)
    assert program.targets("outcome")[1] == ("complete",)


def test_pages_that_are_always_refused_do_not_starve_the_rest_or_spoil_their_exit_code(program):
    bad, good = [f"bad {n}" for n in range(12)], [f"good {n}" for n in range(6)]
    program.site.directory = Directory(["plumbers", *bad, *good], ["Austin, TX"], 20)
    program.run(*PLUMBERS)
    program.site.break_(faults.status(403), "/bad")
    program.run(*(f"-c{name}" for name in bad + good), "-lAustin, TX", give_up_after=4, expect=3)
    assert program.progress()["outcomes"] == {"complete": 7}
    assert "BLOCKED" in program.run(*PLUMBERS, give_up_after=2).err


def test_a_probe_never_asks_for_a_page_that_robots_txt_now_forbids(program):
    program.run(*PLUMBERS)
    with closing(sqlite3.connect(program.database)) as connection, connection:
        connection.execute("UPDATE hosts SET robots_at = 0")
    program.site.requests.clear()
    program.site.break_(
        misbehaviours.serve(b"User-agent: *\nDisallow: /austin-tx/plumbers"), "robots"
    )
    program.site.break_(faults.status(503), times=15)
    program.run("-cBar & Grills", "-lAustin, TX")
    assert program.progress()["metrics"]["breaker_openings"] > 0
    assert not [r.path for r in program.site.requests if r.path.startswith(FIRST_PAGE)]


@pytest.mark.parametrize("pages", [1, 5])
def test_the_last_good_page_itself_can_be_given_up_on_a_refresh(program, pages):
    program.run(*PLUMBERS, "--max-pages", pages)
    program.site.break_(faults.status(500), page(pages).replace("?", ".") + "$")
    program.run(*PLUMBERS, "--max-pages", pages, "--refresh", give_up_after=20, expect=1)
    assert program.targets("outcome") == [("retries_exhausted",)]
