"""Real processes and real signals: each kind of death, and what it costs."""

import random
import signal
import time

import psutil
import pytest

from scrape_yp.practice.drill.audit import fetched_again, over_budget
from scrape_yp.practice.drill.subject import is_running, kill
from tests.harness import ALL_FOUR, FIRST_PAGE, PLUMBERS, page, until

pytestmark = [pytest.mark.cold, pytest.mark.two_workers]

PAGE_THREE_TWICE = [page(n) for n in (1, 2, 3, 3, 4, 5)]
# So long that a test which passes cannot have waited for either.
NO_TIMEOUTS = {"lease_timeout": 3600, "hang_timeout": 3600, "request_timeout": 3600}


def test_after_killing_everything_only_the_page_in_flight_is_fetched_again(program, page_three):
    run = program.start(*PLUMBERS, **NO_TIMEOUTS)
    page_three.wait()
    run.kill_all()
    progress = program.progress()
    assert (progress["running"], progress["workers"], progress["pages"]) == (False, [], 2)
    assert "The last run was killed" in program.run("progress").out

    assert "Took back 1 search or page" in program.run(*PLUMBERS, **NO_TIMEOUTS).err
    assert program.asked() == PAGE_THREE_TWICE
    program.assert_has_truth(FIRST_PAGE)


def test_a_killed_worker_is_replaced_and_its_target_reclaimed(program, page_three):
    run = program.start(*PLUMBERS, workers=1, **NO_TIMEOUTS)
    page_three.wait()
    psutil.Process(program.holder_of()).kill()
    result = run.wait()
    assert result.code == 0
    assert "was ended by signal 9" in result.err
    assert program.asked() == PAGE_THREE_TWICE
    program.assert_has_truth(FIRST_PAGE)


def test_killing_workers_and_then_the_pool_at_random_leaves_the_truth(program):
    dice, killed = random.Random(4), 0
    program.site.directory.size = 220
    for _ in range(2):
        seen = len(program.asked())
        run = program.start(*ALL_FOUR, workers=3, rate=300)
        for blow in range(1, 4):
            until(lambda: len(program.asked()) >= seen + 2 * blow)  # noqa: B023
            time.sleep(dice.uniform(0, 0.03))
            for victim in dice.sample(run.workers(), 1):
                kill(victim)
        run.kill_all()
        killed += 3 + 3
    program.run(*ALL_FOUR)
    program.assert_has_truth()
    assert fetched_again(program.site.requests) <= killed


def test_workers_exit_in_mid_request_when_their_supervisor_is_killed(
    program, page_three, transport
):
    run = program.start(*PLUMBERS, transport=transport, **NO_TIMEOUTS)
    page_three.wait()
    workers = run.workers()
    run.process.kill()
    until(lambda: not any(map(is_running, workers)))
    assert program.targets("page_current") == [(2,)]


def test_killing_the_supervisor_at_any_stage_never_doubles_the_rate(program):
    for ready in (lambda run: run.workers(), lambda run: program.asked()):
        run = program.start(*ALL_FOUR, rate=240)
        until(lambda: ready(run))  # noqa: B023
        workers = run.workers()
        run.process.kill()
    program.run(*ALL_FOUR, rate=240)
    assert not any(map(is_running, workers))
    assert over_budget([r.at for r in program.site.requests], gap=0.25, burst=2) == 0
    program.assert_has_truth()


def test_sigterm_after_an_idle_worker_was_killed_still_stops_the_run(program):
    run = program.start(*PLUMBERS, rate=0.01, shutdown_grace=3600, **NO_TIMEOUTS)
    busy = program.holder_of()
    until(lambda: len(program.sql("SELECT * FROM workers")) == 2)
    next(worker for worker in run.workers() if worker.pid != busy).kill()
    run.process.terminate()
    assert run.wait().code == 143
    assert program.targets("status") == [("PLANNED",)]
    assert program.sql("SELECT * FROM workers") == []


def test_ctrl_c_finishes_the_page_in_flight_and_exports(program, page_three, transport):
    run = program.start(*PLUMBERS, "-o", "leads.jsonl", transport=transport)
    page_three.wait()
    run.signal_group(signal.SIGINT)
    until(lambda: "Ctrl-C again" in run.text)
    page_three.release()
    assert run.wait().code == 130
    assert program.targets("status, page_current, attempts, claimed_by") == [
        ("PLANNED", 3, 0, None)
    ]
    assert len((program.folder / "leads.jsonl").read_text().splitlines()) == 90


@pytest.mark.parametrize(("presses", "grace"), [(2, 3600), (1, 0.2)])
def test_a_second_ctrl_c_or_the_deadline_cuts_a_shutdown_short(program, page_three, presses, grace):
    run = program.start(*PLUMBERS, shutdown_grace=grace, max_crashes=1, **NO_TIMEOUTS)
    page_three.wait()
    for _ in range(presses):
        run.signal_group(signal.SIGINT)
        until(lambda: "Ctrl-C again" in run.text)
    assert run.wait(timeout=30).code == 130
    assert program.targets("status, page_current, attempts, crashes") == [("PLANNED", 2, 0, 0)]


def test_a_page_that_kills_every_worker_is_stuck_and_all_else_finishes(program):
    program.site.break_(
        lambda _: psutil.Process(program.holder_of()).kill(), r"austin-tx/plumbers\?page=2"
    )
    result = program.run(*ALL_FOUR, max_crashes=3, expect=1)
    assert program.asked().count(page(2)) == 3
    assert "(kills_workers) at page 2" in result.out
    progress = program.progress()
    assert (progress["targets"]["DONE"], progress["targets"]["STUCK"]) == (3, 1)
    assert [error["page"] for error in progress["dead_letters"][0]["errors"]] == [2, 2, 2]

    program.site.mend()
    program.run(script="scripts/reset_failed.py")
    program.run()
    assert program.asked().count(page(1)) == 1
    program.assert_has_truth()


def test_deaths_while_waiting_for_a_token_are_no_pages_fault(program):
    program.start(*PLUMBERS, workers=1, rate=0.01, max_crashes=1, heartbeat_interval=0.05)
    for _ in range(2):
        waiting = "SELECT pid FROM workers WHERE activity LIKE '%budget'"
        ((pid,),) = until(lambda: program.sql(waiting))  # noqa: B023
        psutil.Process(pid).kill()
        until(lambda: program.sql(waiting) not in ([], [(pid,)]))  # noqa: B023
    assert program.targets("status, crashes") == [("IN_PROGRESS", 0)]


def test_two_supervisors_share_a_database_and_one_takes_over_from_the_other(program, page_three):
    first = program.start(*PLUMBERS, rate=240, **NO_TIMEOUTS)
    page_three.wait()
    second = program.start(*ALL_FOUR, rate=240, **NO_TIMEOUTS)
    until(lambda: len(program.progress()["workers"]) == 4)
    assert program.asked().count(page(3)) == 1
    first.kill_all()
    assert second.wait().code == 0
    assert over_budget([r.at for r in program.site.requests], gap=0.25, burst=2) == 0
    program.assert_has_truth()


def test_workers_that_cannot_start_halt_the_run_with_the_reason(program):
    program.inject("import sys\nif '-P' in sys.orig_argv: sys.modules['selectolax'] = None")
    result = program.run(*PLUMBERS, workers=1, expect=3)
    assert "Workers cannot run" in result.err
    assert "selectolax" in result.err
    assert result.err.count("starting another") == 4
    assert program.targets("status") == [("PLANNED",)]
