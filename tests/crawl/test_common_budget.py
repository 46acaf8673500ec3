"""All of a user's crawls of a host share one budget and one Retry-After, whatever their folders."""

import pytest

from scrape_yp.practice import faults
from scrape_yp.practice.directory import Directory
from scrape_yp.practice.drill.audit import over_budget
from tests.harness import ALL_FOUR, PLUMBERS, page, until
from tests.misbehaviours import Stall

pytestmark = pytest.mark.two_workers

HERE, THERE = ("--data-dir", "here"), ("--data-dir", "there")


def times(program):
    return [request.at for request in program.site.requests]


def test_two_folders_keep_to_one_rate(program):
    runs = [program.start(*ALL_FOUR, *folder, rate=300) for folder in (HERE, THERE)]
    assert [run.wait().code for run in runs] == [0, 0]
    assert len(program.site.requests) == 42
    assert over_budget(times(program), 0.2, 1) == 0


def test_the_lower_rate_applies_for_as_long_as_its_crawl_runs(program):
    program.site.break_(stall := Stall(), "bar-grills")
    slow = program.start("-cBar & Grills", "-lAustin, TX", *HERE, rate=120, request_timeout=99)
    stall.wait()
    assert "lower rate: 120 requests a minute" in program.run(*PLUMBERS, *THERE).err
    assert over_budget(times(program), 0.5, 1) == 0
    slow.kill_all()
    stall.release()
    assert "lower rate" not in program.run(*ALL_FOUR, *THERE).err


def test_a_crawl_that_has_ended_leaves_neither_its_pace_nor_its_pause(program):
    program.site.break_(faults.challenge(403))
    slow = {"breaker_fail_max": 1, "breaker_reset_timeout": 9999, "rate": 0.01}
    program.run(*PLUMBERS, *HERE, **slow, expect=3)
    program.site.mend()
    program.run(*PLUMBERS, *THERE)


def test_a_retry_after_holds_for_another_folder(program):
    program.site.break_(faults.status(429, "9999"), "page=2", times=1)
    program.run(*PLUMBERS, *HERE, expect=3)
    assert "wants no request" in program.run(*PLUMBERS, *THERE, expect=3).err
    assert "Try again in" in program.run("check", "--data-dir", "third", expect=3).err
    assert program.asked() == [page(1), page(2)]


def test_a_retry_after_stops_a_crawl_that_is_running_in_another_folder(program):
    program.site.directory = Directory(["plumbers"], ["Austin, TX"], 3000)  # so that it lasts
    running = program.start(*PLUMBERS, *HERE, rate=120)
    until(program.asked)
    program.site.break_(faults.status(429, "9999"), "roofers")
    program.run("-croofers", "-lAustin, TX", *THERE, expect=3)
    assert running.wait().code == 3
    assert program.asked()[-1] == "/austin-tx/roofers"


def test_a_home_folder_that_cannot_be_written_costs_a_warning(program):
    (program.folder / "state").touch()
    assert "do not share this one's budget" in program.run(*PLUMBERS).err
