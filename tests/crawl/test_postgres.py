"""Whole crawls on PostgreSQL. The queue's and the gate's own tests run on it too."""

import signal
import time
from urllib.parse import urlsplit

import openpyxl
import psutil
import pytest

from scrape_yp import storage
from scrape_yp.db.queue import targets
from scrape_yp.db.records import Search
from scrape_yp.errors import DatabaseAway
from scrape_yp.practice import faults
from scrape_yp.practice.directory import Directory
from scrape_yp.practice.drill.audit import fetched_again, over_budget
from scrape_yp.practice.relay import Relay
from scrape_yp.settings import Settings
from tests.harness import ALL_FOUR, FIRST_PAGE, PLUMBERS, closed_port, page, target_ids, until

pytestmark = [pytest.mark.cold, pytest.mark.two_workers]

# A process with ELSEWHERE in its environment seems to be on a machine whose clock is an hour off.
OTHER_MACHINE = """
import os, pathlib, socket, time
if os.environ.get("ELSEWHERE"):
    socket.gethostname = lambda: "elsewhere"
    now, read = time.time, pathlib.Path.read_text
    time.time = lambda: now() + 3600
    pathlib.Path.read_text = lambda p, *a, **k: "2" if p.name == "boot_id" else read(p, *a, **k)
"""


@pytest.fixture
def program(program, postgres_url):
    program.settings["db"] = postgres_url
    yield program
    program.close()


def start_elsewhere(program, *arguments, **settings):
    program.inject(OTHER_MACHINE)
    program.env["ELSEWHERE"] = "1"
    run = program.start(*arguments, data_dir="elsewhere", budget_dir="elsewhere/budget", **settings)
    del program.env["ELSEWHERE"]
    return run


def test_every_command_works_and_the_password_reaches_no_output_or_file(program, postgres_url):
    program.site.directory = Directory(
        ["plumbers", "Bar & Grills"], ["Austin, TX", "Round Rock, TX"], 40
    )
    program.site.break_(faults.status(500), "page=2", times=2)
    program.run("check")
    program.run("add", "--db", postgres_url, "-cplumbers", "-lAtlantis, TX")
    program.run(*ALL_FOUR, "--details", "-o", "a.xlsx", "--db", postgres_url)
    assert "invalid_location" in program.run("progress", "--all").out
    assert "Reset 1" in program.run("reset-failed").out
    assert "Removed 1" in program.run("remove", "--all").out
    program.assert_has_truth(details=True)
    assert "Reopened 4" in program.run("--refresh").err
    assert openpyxl.load_workbook(program.folder / "a.xlsx")["Leads"].max_row == 129
    assert 0 < len(program.exported("-cplumbers", "--has-email", "--unique-by", "domain")) < 64
    password = urlsplit(postgres_url).password.encode()
    assert not any(password in f.read_bytes() for f in program.folder.rglob("*") if f.is_file())
    assert not (program.data / "tokens").exists()


def test_two_machines_with_different_clocks_keep_one_budget_and_one_cooldown(program):
    program.site.break_(faults.status(429, "2"), "page=3", times=1)
    runs = [program.start(*ALL_FOUR, rate=180), start_elsewhere(program, *ALL_FOUR, rate=180)]
    until(lambda: len(program.sql("SELECT * FROM workers")) == 4)
    shown = program.run("progress").out
    assert (shown.count("\nOn "), "On elsewhere:" in shown) == (2, True)
    results = [run.wait() for run in runs]
    assert [(result.code, "Took back" in result.err) for result in results] == [(0, False)] * 2
    times = [request.at for request in program.site.requests]
    throttled = next(n for n, request in enumerate(program.site.requests) if request.faulted)
    assert times[throttled + 1] - times[throttled] >= 2
    assert over_budget(times, gap=1 / 3, burst=2) == fetched_again(program.site.requests) == 0
    program.assert_has_truth()


def test_a_machine_that_is_cut_off_loses_its_lease_and_then_changes_nothing(
    program, postgres_url, page_three
):
    lease = {"heartbeat_interval": 0.2, "lease_timeout": 2, "request_timeout": 99}
    with Relay(postgres_url) as relay:
        cut_off = start_elsewhere(program, *PLUMBERS, db=relay.url, **lease)
        page_three.wait()
        relay.link.clear()
        program.run(**lease)
        assert program.asked().count(page(3)) == 2
        before = program.sql("SELECT * FROM companies ORDER BY id"), program.targets("*")
        page_three.release()
        time.sleep(0.3)
        relay.link.set()
        assert cut_off.wait().code == 0
    assert (program.sql("SELECT * FROM companies ORDER BY id"), program.targets("*")) == before
    program.assert_has_truth(FIRST_PAGE)


def test_while_the_server_is_down_no_request_is_sent_and_then_the_crawl_goes_on(program, cluster):
    run = program.start(*ALL_FOUR, rate=300, hang_timeout=2)
    until(lambda: len(program.asked()) > 3)
    cluster.crash()
    try:
        until(lambda: "until it is back" in run.text)
        time.sleep(0.3)
        sent = len(program.site.requests)
        time.sleep(2.5)
        assert len(program.site.requests) == sent
    finally:
        cluster.start()
    result = run.wait()
    assert (result.code, "starting another" in result.err) == (0, False)
    assert fetched_again(program.site.requests) <= 2
    program.assert_has_truth()


def test_a_frozen_client_loses_its_locks_and_its_transaction(postgres_url):
    settings = Settings(db=postgres_url, lease_timeout=0.6)
    with storage.connect(settings, None) as frozen, storage.connect(settings, 30) as other:
        transaction = frozen.write()
        transaction.__enter__()
        assert targets.add(other, [Search("/a/b", "b", "a")], 1) == 1
        with pytest.raises(DatabaseAway):
            transaction.__exit__(None, None, None)
        assert targets.add(frozen, [Search("/a/c", "c", "a")], 1) == 1


def test_a_crawl_is_copied_mid_way_and_carries_on(program, postgres_url, page_three):
    on_server = program.settings.pop("db")
    program.run("-cplumbers", "-lAtlantis, TX", expect=1)
    run = program.start(*ALL_FOUR, workers=1)
    page_three.wait()
    assert "is running" in program.run("copy", db=on_server, expect=2).err
    psutil.Process(program.holder_of()).send_signal(signal.SIGSTOP)
    run.kill_all()
    exported, progress = program.exported(), program.progress()

    program.settings["db"] = on_server
    assert "60 businesses saved from 2 pages" in program.run("copy").out
    assert program.exported() == exported
    assert program.progress()["dead_letters"] == progress["dead_letters"]
    assert "holds a crawl already" in program.run("copy", expect=2).err
    program.run(*ALL_FOUR)
    assert fetched_again(program.site.requests) == 1  # an unknown place is asked for twice
    program.run("-cdragon tamers", "-lAustin, TX")
    program.assert_has_truth()


def test_a_cooldown_is_copied_too(program):
    on_server = program.settings.pop("db")
    program.site.break_(faults.status(429, "9999"), "page=2")
    program.run(*PLUMBERS, expect=3)
    program.run("copy", db=on_server)
    assert "the table gates" in program.run(db=on_server, budget_dir="other", expect=3).err


@pytest.mark.parametrize(
    ("change", "code", "says"),
    [
        (lambda url: url.replace("practice:", "practice:hunter2"), 2, "authentication failed"),
        (lambda url: url + "_nope", 2, "does not exist"),
        (lambda url: url + "?colour=red", 2, "not a PostgreSQL address"),
        (lambda url: "postgresql://me:hunter2@x@127.0.0.1/a", 2, "percent-encoded"),
        (lambda url: f"postgres://127.0.0.1:{closed_port()}/a?password=hunter2", 3, "Cannot reach"),
    ],
)
def test_a_server_that_cannot_be_used_is_named_without_the_password(
    program, postgres_url, change, code, says
):
    result = program.run(*PLUMBERS, db=change(postgres_url), expect=code)
    assert says in result.err
    assert "hunter2" not in result.text


def test_without_the_driver_it_says_how_to_get_it_and_sqlite_needs_none(program):
    program.inject("import sys; sys.modules['psycopg'] = None")
    assert "psycopg[binary]" in program.run(*PLUMBERS, expect=2).err
    del program.settings["db"]
    program.run(*PLUMBERS)


def test_a_read_on_a_connection_that_was_lost_while_idle_makes_a_new_one(postgres_url):
    settings = Settings(db=postgres_url)
    with storage.connect(settings, 5) as idle, storage.connect(settings, 5) as other:
        targets.add(idle, [Search("/a/b", "b", "a")], 1)
        (pid,) = idle.engine.execute_sql("SELECT pg_backend_pid()").fetchone()
        other.engine.execute_sql("SELECT pg_terminate_backend(%s, 5000)", [pid])
        assert target_ids(idle, "/a/b")
