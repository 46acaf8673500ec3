"""A run is recorded, can be resumed, and does its named work first."""

import json
import shlex
import shutil
import signal

import pytest

from scrape_yp.practice import faults
from scrape_yp.practice.directory import Directory
from scrape_yp.practice.drill.audit import fetched_again, over_budget
from scrape_yp.practice.site import PracticeSite
from tests.harness import ALL_FOUR, FIRST_PAGE, PLUMBERS, closed_port, until

BARS = ("-c", "Bar & Grills", "-l", "Austin, TX")

KILLED_WHILE_EXPORTING = """
import os, signal
real = os.replace
def replace(draft, path):
    if str(path).endswith("new.csv") and os.path.exists("kill"):
        os.unlink("kill")
        os.kill(os.getpid(), signal.SIGKILL)
    real(draft, path)
os.replace = replace
"""


def hint_in(result):
    (line,) = (line for line in result.out.splitlines() if " resume" in line)
    words = shlex.split(line)
    return words[words.index("resume") :]


def test_the_hint_keeps_the_settings_the_filters_and_the_file(program):
    del program.settings["rate"]
    run = program.start(
        *PLUMBERS, "--rate", 120, "-o", "r.jsonl", "--no-website", "--data-dir", "my data"
    )
    until(program.asked)
    run.signal_group(signal.SIGINT)
    stopped = run.wait()
    (program.folder / "r.jsonl").unlink(missing_ok=True)
    assert "up to 120 requests a minute" in program.run(*hint_in(stopped)).err
    assert over_budget([request.at for request in program.site.requests], 0.5, 1) == 0
    rows = list(map(json.loads, (program.folder / "r.jsonl").read_text().splitlines()))
    assert rows == program.exported("--no-website", "--data-dir", "my data") != []


def test_a_killed_run_is_resumed_and_flags_override_it(program, page_three, db):
    program.settings["db"] = db
    del program.settings["workers"]
    run = program.start(*PLUMBERS, "--workers", 1, "-o", "old.csv")
    page_three.wait()
    run.kill_all()
    assert program.progress()["last_run"]["ended_at"] is None
    result = program.run("resume", "--workers", 3, "-o", "new.csv")
    assert "with 3 workers" in result.err
    assert [path.name for path in program.folder.glob("*.csv")] == ["new.csv"]
    last = program.progress()["last_run"]
    assert (last["exit_code"], last["settings"]["workers"]) == (0, 3)


def test_why_a_run_stopped_is_kept(program):
    program.site.break_(faults.status(429, "99999"), "page=2")
    program.run(*PLUMBERS, expect=3)
    assert "stopped early, with exit code 3" in program.run("progress").out
    assert "wants no request" in program.progress()["last_run"]["reason"]


@pytest.mark.parametrize(
    ("name", "value"),
    [("proxies", "http://joe:hunter2@127.0.0.1:{}"), ("notify", "json://127.0.0.1:{}/hunter2")],
)
def test_a_secret_is_not_stored_and_the_crawl_never_goes_without_it(program, name, value):
    program.run("add", *PLUMBERS)
    program.start(**{name: value.format(closed_port())}).wait()
    assert not any(b"hunter2" in f.read_bytes() for f in program.data.rglob("*") if f.is_file())
    before = len(program.site.requests)
    assert f"used {name}, which is secret" in program.run("resume", expect=2).err
    assert len(program.site.requests) == before
    program.run("resume", f"--{name}", "")
    program.assert_has_truth(FIRST_PAGE)


def test_with_no_recorded_run_it_says_how_to_start(program):
    program.run("add", *PLUMBERS)
    assert "No crawl is recorded" in program.run("resume", expect=2).err


def test_only_leaves_the_rest_of_the_queue_and_so_does_its_resume(program, db):
    program.settings["db"] = db
    program.site.directory = Directory(["plumbers", "Bar & Grills"], ["Austin, TX"], 5)
    program.run("add", *BARS, "--details")
    program.run(*PLUMBERS, "--details", "--only")
    program.run("resume")
    assert len(program.asked()) == 6
    assert program.progress()["targets"]["PLANNED"] == 1


def test_named_searches_and_their_details_go_before_the_rest(program):
    program.site.directory = Directory(["plumbers", "Bar & Grills"], ["Austin, TX"], 35)
    program.run("add", *BARS)
    program.run(*PLUMBERS, "--details", workers=4, rate=1200)
    # Idle workers may start on the rest while the last named pages are in flight.
    assert program.asked().index("/austin-tx/bar-grills") >= 2 + 35 - 4


@pytest.mark.parametrize(("hours_later", "requests"), [(23, 0), (25, 20)])
def test_a_refresh_lasts_until_its_file_is_written_or_for_a_day(program, hours_later, requests):
    program.run(*ALL_FOUR)
    program.inject(
        KILLED_WHILE_EXPORTING + "import time\nnow = time.time\n"
        f"time.time = lambda: now() + os.path.exists('later') * {hours_later} * 3600"
    )
    (program.folder / "kill").touch()
    program.run("--refresh", "-o", "new.csv", expect=-signal.SIGKILL)
    assert fetched_again(program.site.requests) == 20
    (program.folder / "later").touch()
    before = len(program.asked())
    result = program.run("--refresh", "-o", "new.csv")
    assert len(program.asked()) - before == requests
    assert ("is carried on" in result.err) == (not requests)
    assert "Wrote 448 businesses" in result.out


def test_the_demo_s_hint_keeps_its_folder(program):
    program.settings.clear()
    run = program.start("demo", base_url=program.site.url)
    until(lambda: "Crawling" in run.text)
    run.signal_group(signal.SIGINT)
    result = program.run(*hint_in(run.wait()))
    assert "Crawling 127.0.0.1" in result.err
    assert "Wrote 303 businesses" in result.out
    assert not program.database.exists()


def test_the_hint_after_only_keeps_the_settings_and_works_the_rest(program):
    program.site.break_(faults.status(404), r"bar-grills\?page=2", times=2)
    program.run(*BARS, expect=1)
    del program.settings["workers"]
    program.run(*PLUMBERS, "--only", "--workers", 3)
    assert "with 3 workers" in program.run(*hint_in(program.run("reset-failed"))).err
    assert program.progress()["outcomes"] == {"complete": 2}


def test_a_copied_job_writes_its_own_file(program):
    program.run(*PLUMBERS, "-o", "a.csv")
    shutil.copytree(program.data, program.folder / "copy/data")
    (program.folder / "a.csv").unlink()
    program.run("resume", "--data-dir", "copy/data")
    assert list(program.folder.rglob("a.csv")) == [program.folder / "copy/a.csv"]


def test_a_crawl_warns_of_another_site_or_a_dropped_proxy_and_goes_on(program):
    assert "Warning" not in program.run(*PLUMBERS, "--max-pages", 1).text
    with PracticeSite(program.site.directory) as other:
        assert "the last crawl was of" in program.run(*PLUMBERS, base_url=other.url).err
        assert len(other.requests) == 5
        program.run(base_url=other.url, proxies=f"http://127.0.0.1:{closed_port()}")
        assert "went through a proxy" in program.run(base_url=other.url).err
    program.assert_has_truth(FIRST_PAGE)
