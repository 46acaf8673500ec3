"""Each way in which a crawl's processes end, on any system."""

import os
import re
import signal
import subprocess
import sys

import psutil
import pytest

from scrape_yp.practice import faults
from scrape_yp.practice.drill.subject import freeze, is_running, thaw
from scrape_yp.system import native
from scrape_yp.worker import files
from tests.harness import FIRST_PAGE, PLUMBERS, ROOT, until
from tests.misbehaviours import drip

pytestmark = [pytest.mark.cold, pytest.mark.two_workers]

# Acts in the supervisor once the file `now` exists. Windows lets no outsider send it a signal.
ON_CUE = """
import os, signal, sys, threading, time
def act():
    while not os.path.exists("now"):
        time.sleep(0.02)
    from scrape_yp.system import native
    {}
if sys.orig_argv[1].endswith("run.py"):
    threading.Thread(target=act, daemon=True).start()
"""
CTRL_C = "signal.raise_signal(signal.SIGINT)"
CLOSE = "native.notice_hang_up()(2)" if os.name == "nt" else "signal.raise_signal(signal.SIGHUP)"


@pytest.mark.parametrize(("act", "number"), [(CTRL_C, signal.SIGINT), (CLOSE, native.HANG_UP)])
def test_a_stop_saves_the_page_in_flight_and_the_file(program, page_three, act, number):
    program.inject(ON_CUE.format(act))
    run = program.start(*PLUMBERS, "-o", "a.jsonl", request_timeout=99)
    page_three.wait()
    (program.folder / "now").touch()
    until(lambda: "Finishing the pages that are under way" in run.text and len(run.workers()) == 1)
    page_three.release()
    assert run.wait().code == 128 + number
    assert len((program.folder / "a.jsonl").read_bytes().splitlines()) == 90
    assert program.targets("status, page_current") == [("PLANNED", 3)]


def test_a_killed_worker_is_replaced_and_workers_end_with_a_killed_supervisor(program, page_three):
    program.site.break_(page_three, "page=5", times=1)
    run = program.start(*PLUMBERS, request_timeout=99, lease_timeout=3600)
    page_three.wait()
    psutil.Process(program.holder_of()).kill()
    until(lambda: f"{FIRST_PAGE}?page=5" in program.asked())
    assert program.progress()["running"]
    workers = run.workers()
    run.process.kill()
    until(lambda: not any(map(is_running, workers)))
    assert not program.progress()["running"]
    program.run(lease_timeout=3600)
    program.assert_has_truth(FIRST_PAGE)


def test_after_a_sleep_no_worker_is_taken_for_dead(program, page_three):
    timings = {"heartbeat_interval": 0.2, "lease_timeout": 2, "request_timeout": 99}
    run = program.start(*PLUMBERS, **timings)
    page_three.wait()
    until(lambda: len(program.progress()["workers"]) == 2)
    pool = [psutil.Process(run.pid), *run.workers()]
    for process in pool:
        freeze(process)
    with pytest.raises(subprocess.TimeoutExpired):
        run.process.wait(4)
    for process in reversed(pool):
        thaw(process)
    page_three.release()
    assert not re.search("Took back|starting another", run.wait().text)
    program.assert_has_truth(FIRST_PAGE)


def test_a_page_that_drips_is_timed_out(program, transport):
    program.site.break_(drip, "page=2", times=1)
    assert "took longer" in program.run(*PLUMBERS, transport=transport, request_timeout=1).err
    program.assert_has_truth(FIRST_PAGE)


def test_restore_waits_for_no_crawl_and_then_works(program, page_three):
    run = program.start(*PLUMBERS, request_timeout=99)
    page_three.wait()
    program.run("backup", "b.db")
    assert "A crawl is running" in program.run("restore", "b.db", expect=2).err
    page_three.release()
    assert run.wait().code == 0
    program.run("restore", "b.db")
    assert len(program.exported()) == 60


def test_a_log_that_is_being_read_loses_no_line(tmp_path, monkeypatch):
    monkeypatch.setattr(files, "_FILE_BYTES", 20)
    log = tmp_path / "a.log"
    files.append_line(log, "the first line")
    with log.open():
        files.append_line(log, "the second line")
    assert len([line for f in tmp_path.iterdir() for line in f.read_text().splitlines()]) == 2


def test_output_is_utf_8_and_a_hint_can_be_pasted_into_the_shell(program):
    program.site.break_(faults.status(404), "plumbers")
    said = program.run(*PLUMBERS, "-c", "añejo*", "--data-dir", f"my data{os.sep}", expect=1).out
    assert "añejo* in Austin, TX" in said
    arguments = re.search(r"run\.py\S* (remove .*)", said)[1]
    command = f"{native.quote(sys.executable)} {native.quote(str(ROOT / 'run.py'))} {arguments}"
    env = program.env | {"SCRAPE_YP_BASE_URL": program.site.url}
    pasted = subprocess.run(command, shell=True, cwd=program.folder, env=env, capture_output=True)
    assert pasted.stdout.startswith(b"Removed 1 search or page")


@pytest.mark.parametrize("command", [("export", "-"), ("journal",)])
def test_a_reader_that_leaves_early_ends_the_command_quietly(program, command):
    program.run(*PLUMBERS)
    run = program.start(*command, popen={"stdout": subprocess.PIPE})
    run.process.stdout.close()
    assert run.wait().err == ""


@pytest.mark.skipif(os.name != "nt", reason="only Windows has such paths")
def test_a_path_in_the_form_of_a_share(program):
    program.run(*PLUMBERS, "--max-pages", 1)
    program.run("backup", rf"\\?\{program.folder}\b.db")
    assert len(program.exported("--db", "b.db")) == 30
