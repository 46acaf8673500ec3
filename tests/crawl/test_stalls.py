"""Processes that are frozen, hung or asleep; locks that are not let go; clocks that step."""

import json
import signal
import subprocess
import sys
import time
from contextlib import contextmanager

import psutil
import pytest

from scrape_yp.db.queue import targets
from scrape_yp.db.queue.claims import Queue
from scrape_yp.db.records import Search
from scrape_yp.practice.drill.audit import fetched_again, over_budget
from scrape_yp.practice.drill.subject import thaw
from scrape_yp.settings import Settings
from scrape_yp.supervisor.clock import WakingClock
from scrape_yp.supervisor.reaper import Reaper
from scrape_yp.supervisor.roster import Slot
from tests.harness import ALL_FOUR, FIRST_PAGE, PLUMBERS, ROOT, page, until
from tests.misbehaviours import Stall

pytestmark = [pytest.mark.cold, pytest.mark.two_workers]

SHORT_LEASE = {"heartbeat_interval": 0.1, "lease_timeout": 1.5}
UNEVENTFUL = ("Took back", "starting another")

# The first worker to take the lock once the file `freeze` exists stops, with the lock held.
FREEZE_WITH_LOCK = """
import fcntl, os, signal, sys
def then_freeze(file, *rest):
    result, fd = real(file, *rest), file if isinstance(file, int) else file.fileno()
    try:
        taking = rest[-1] not in (fcntl.LOCK_UN, bytes(16))
        if taking and os.path.samestat(os.fstat(fd), os.stat({lock!r})):
            os.unlink("freeze")
            os.kill(os.getpid(), signal.SIGSTOP)
    except FileNotFoundError:
        pass
    return result
if "-P" in sys.orig_argv:
    from scrape_yp.system import locks
    real, {call} = {call}, then_freeze
"""

CLOCK_STEPS_BACK = """
import os, time
real = time.time
time.time = lambda: real() - (3600 if os.path.exists("step") else 0)
"""


@contextmanager
def suspended_script_holding_the_write_lock(program):
    script = (
        "import os, pathlib, signal, sys, scrape_yp.db.engine.schema as schema\n"
        "with schema.open_file(pathlib.Path(sys.argv[1]), None).write():\n"
        "    os.kill(os.getpid(), signal.SIGSTOP)"
    )
    holder = subprocess.Popen([sys.executable, "-c", script, program.database], cwd=ROOT)
    try:
        until(lambda: psutil.Process(holder.pid).status() == psutil.STATUS_STOPPED)
        yield holder
    finally:
        holder.send_signal(signal.SIGCONT)
        holder.wait()


def test_a_worker_frozen_past_its_lease_changes_nothing_when_it_thaws(program, page_three):
    keep_open = Stall()
    program.site.break_(keep_open, "^/round-rock-tx/plumbers$", times=1)
    run = program.start(
        *PLUMBERS, "-l", "Round Rock, TX", workers=3, request_timeout=99, **SHORT_LEASE
    )
    page_three.wait()
    keep_open.wait()
    frozen = psutil.Process(program.holder_of())
    # Stopped while we hold the write lock, so that it cannot be stopped holding it.
    with suspended_script_holding_the_write_lock(program):
        frozen.suspend()
        until(lambda: frozen.status() == psutil.STATUS_STOPPED)
    until(lambda: ("DONE",) in program.targets("status"))

    def saved():
        tables = ["companies", "sightings", "counters", f"yp_targets WHERE path = '{FIRST_PAGE}'"]
        return [program.sql(f"SELECT * FROM {table}") for table in tables]

    before = saved()
    page_three.release()
    frozen.resume()
    until(lambda: any("Lost the claim" in log.read_text() for log in program.data.glob("logs/w*")))
    assert saved() == before
    keep_open.release()
    assert run.wait().code == 0
    program.assert_has_truth(FIRST_PAGE, "/round-rock-tx/plumbers")


@pytest.mark.parametrize("lock", ["data/scrape-yp.db.lock", "data/tokens/store.lock"])
@pytest.mark.parametrize("call", ["fcntl.flock", "locks.write_at"], ids=["unsigned", "signed"])
def test_a_worker_frozen_with_a_lock_is_killed_and_the_rest_go_on(program, lock, call):
    program.inject(FREEZE_WITH_LOCK.format(lock=lock, call=call))
    run = program.start(*ALL_FOUR, rate=600, hang_timeout=3600)
    until(program.asked)
    (program.folder / "freeze").touch()
    result = run.wait()
    assert result.code == 0
    assert result.err.count("starting another") == result.err.count("stuck while it held") == 1
    program.assert_has_truth()


def test_a_suspended_script_with_the_write_lock_is_named_and_nobody_is_reaped(program):
    run = program.start(*ALL_FOUR, rate=300, **SHORT_LEASE)
    until(program.asked)
    with suspended_script_holding_the_write_lock(program) as holder:
        until(lambda: f"process {holder.pid}" in run.text)
        time.sleep(SHORT_LEASE["lease_timeout"])
    result = run.wait()
    assert result.code == 0
    assert not any(event in result.err for event in UNEVENTFUL)
    assert fetched_again(program.site.requests) == 0
    program.assert_has_truth()


def test_a_stranger_that_keeps_the_lock_stops_the_run_and_other_commands(program):
    run = program.start(*ALL_FOUR, rate=120, hang_timeout=2, shutdown_grace=3600)
    until(program.asked)
    with suspended_script_holding_the_write_lock(program) as holder:
        for result in (run.wait(), program.start("add", *PLUMBERS, hang_timeout=0.1).wait()):
            assert result.code == 3
            assert f"Process {holder.pid} (" in result.err
        assert program.progress()["workers"] == []
    program.run()
    program.assert_has_truth()


def test_a_large_add_during_a_crawl_disturbs_no_worker(program):
    run = program.start(*ALL_FOUR, rate=120, **SHORT_LEASE)
    until(program.asked)
    categories = [f"-ctrade {n}" for n in range(400)]
    program.run("add", *categories, *(f"-lTown {n}, TX" for n in range(250)))
    assert program.sql("SELECT COUNT(*) FROM yp_targets") == [(100_004,)]
    seen = len(program.asked())
    until(lambda: len(program.asked()) > seen)
    assert not any(event in run.text for event in UNEVENTFUL)


def test_a_wait_for_a_token_of_five_leases_is_no_death_and_no_hang(program):
    result = program.run(
        *PLUMBERS,
        "--max-pages",
        1,
        rate=12,
        heartbeat_interval=0.1,
        lease_timeout=1,
        hang_timeout=2,
    )
    assert program.asked() == [FIRST_PAGE]
    assert not any(event in result.err for event in UNEVENTFUL)


def test_after_a_sleep_no_live_worker_is_reaped_and_the_run_does_not_give_up(program):
    run = program.start(*ALL_FOUR, rate=300, hang_timeout=3, give_up_after=4, **SHORT_LEASE)
    until(lambda: len(program.asked()) > 3)
    workers = run.workers()
    run.signal_group(signal.SIGSTOP)
    time.sleep(4.5)
    run.process.send_signal(signal.SIGCONT)  # the supervisor wakes first, to old heartbeats
    time.sleep(0.3)
    for worker in workers:
        thaw(worker)
    result = run.wait()
    assert result.code == 0
    assert not any(event in result.err for event in UNEVENTFUL)
    assert over_budget([r.at for r in program.site.requests], gap=0.2, burst=2) == 0


def test_a_clock_that_steps_back_an_hour_causes_no_reaping_burst_or_stall(program):
    program.inject(CLOCK_STEPS_BACK)
    program.site.break_(lambda exchange: exchange.reset(), r"austin-tx/plumbers\?page=2", times=1)
    run = program.start(*ALL_FOUR, rate=300, retry_base_delay=2, retry_max_delay=2, **SHORT_LEASE)
    until(lambda: "Next try" in run.text)
    (program.folder / "step").touch()
    result = run.wait()
    assert result.code == 0
    assert not any(event in result.err for event in UNEVENTFUL)
    assert over_budget([r.at for r in program.site.requests], gap=0.2, burst=2) == 0
    program.assert_has_truth()


def test_a_clock_step_that_lands_just_before_the_reapers_look_reaps_nobody(sqlite):
    targets.add(sqlite, [Search("/a/b", "b", "a")], 1)
    Queue(sqlite, "me", "host").claim()
    told = []
    reaper = Reaper(Settings(), sqlite, told.append)
    sqlite.now = lambda: time.time() + 3600
    reaper.reap(0, [])
    reaper.excuse(0.1, clock_stepped_back=False)
    for now in (0.1, 0.2, 31):
        reaper.reap(now, [])
    assert told == []
    reaper.reap(31.1, [])
    assert len(told) == 1


def test_progress_shows_the_live_workers_and_what_they_do(program, page_three):
    run = program.start(*PLUMBERS, heartbeat_interval=0.05)
    page_three.wait()
    until(lambda: len(program.sql("SELECT * FROM workers")) == 2)
    until(lambda: (f"fetching {page(3)}",) in program.sql("SELECT activity FROM workers"))
    progress = json.loads(program.run("--json", script="scripts/progress.py").out)
    assert {worker["pid"] for worker in progress["workers"]} == {w.pid for w in run.workers()}
    assert progress["targets"] == {
        "PLANNED": 0,
        "IN_PROGRESS": 1,
        "DONE": 0,
        "FAILED": 0,
        "STUCK": 0,
    }
    assert (progress["pages"], progress["companies"], progress["pages_left"]) == (2, 60, 3)
    assert f"fetching {page(3)}" in program.run("progress").out


@pytest.mark.parametrize(
    ("reading", "disturbed", "stepped_back"),
    [
        ((0.1, 0.1), False, False),
        ((0.1, 3600), True, False),  # a sleep, as Linux shows it
        ((3600, 3600), True, False),
        ((0.1, -3600), True, True),
    ],
)
def test_the_waking_clock_leaves_out_sleeps_and_steps(reading, disturbed, stepped_back):
    clock = WakingClock(0, 0, tolerance=2)
    clock.tick(*reading)
    assert (clock.disturbed, clock.stepped_back) == (disturbed, stepped_back)
    assert clock.now <= 2


def test_restarts_back_off_only_while_workers_keep_dying_early():
    slot, delays = Slot(), []
    for had_worked in [False] * 11 + [True]:
        slot.vacated(100, had_worked=had_worked)
        delays.append(slot.due - 100)
    assert delays == [0, 0, 0.25, 0.5, 1, 2, 4, 8, 16, 30, 30, 0]
