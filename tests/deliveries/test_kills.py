"""Whenever a delivery is killed, and however many run at once, each business goes out once."""

import random
import time

import pytest

from tests.deliveries.conftest import ACME, ypids_in
from tests.harness import FIRST_PAGE
from tests.jobs.conftest import jobs

# The process kills itself on entering the function that the file `die-at` names.
DIE_AT = """
import os, pathlib, sys
if pathlib.Path("die-at").exists():
    name = pathlib.Path("die-at").read_text()
    os.remove("die-at")
    sys.setprofile(lambda frame, *_: frame.f_code.co_qualname == name and os.kill(os.getpid(), 9))
"""
BEFORE_THE_RECORD, BEFORE_ITS_NAME, BEFORE_THE_MARK = "record", "Path.rename", "mark_written"


def delivered(program):
    return [ypid for file in sorted(program.folder.glob("*.csv")) for ypid in ypids_in(file)]


def killed_at(program, step, *arguments):
    (program.folder / "die-at").write_text(step)
    program.run("deliver", "acme", *arguments, "--limit", 10, expect=-9)


@pytest.fixture
def every(program, town):
    program.run(*ACME)
    program.inject(DIE_AT)
    return town.results(FIRST_PAGE)


@pytest.mark.parametrize("step", [BEFORE_THE_RECORD, BEFORE_ITS_NAME, BEFORE_THE_MARK])
def test_the_same_command_finishes_a_killed_delivery_and_ends_there(program, every, step):
    killed_at(program, step, "1.csv")
    program.run("deliver", "acme", "1.csv", "--limit", 10)
    assert delivered(program) == every[:10]
    assert jobs(program)["acme"]["undelivered"] == 35
    assert list(program.folder.glob(".*.part")) == []


def test_a_later_command_first_finishes_it_with_todays_opt_outs(program, town, every):
    killed_at(program, BEFORE_ITS_NAME, "1.csv")
    assert "interrupted" in program.run("jobs").out
    program.run("opt-out", town.business(every[0]).phone)
    assert "Delivery 1 of" in program.run("deliver", "acme", "2.csv", "--quiet").out
    assert ypids_in(program.folder / "1.csv") == every[1:10]
    assert delivered(program) == every[1:]


def test_a_whole_file_is_accepted_with_a_word_on_who_has_since_opted_out(program, town, every):
    killed_at(program, BEFORE_THE_MARK, "1.csv")
    program.run("opt-out", town.business(every[0]).phone)
    assert (
        "1 has since opted out, and is still in it" in program.run("deliver", "acme", "2.csv").out
    )
    assert delivered(program) == every


def test_a_strangers_file_under_its_name_is_not_taken_for_it(program, every):
    killed_at(program, BEFORE_ITS_NAME, "1.csv")
    (program.folder / "1.csv").write_text("ypid,merged_ypids\n")
    program.run("deliver", "acme", "1.csv", expect=2)
    program.run("deliver", "acme", "2.csv")
    assert delivered(program) == every


def test_if_its_folder_has_gone_its_leads_are_new_again(program, every):
    (program.folder / "usb").mkdir()
    killed_at(program, BEFORE_ITS_NAME, "usb/1.csv")
    (program.folder / "usb").rename(program.folder / "unplugged")
    assert "is cancelled" in program.run("deliver", "acme", "2.csv").out
    assert delivered(program) == every


def test_kills_at_random_moments_of_100_deliveries_two_at_once(program, db):
    program.settings["db"], dice = db, random.Random(26)
    program.run("-c", "Bar & Grills", *ACME, "-l", "Round Rock, TX")
    every = [row["ypid"] for row in program.exported()]
    began = time.monotonic()
    program.run("deliver", "acme", "first.csv", "--limit", 3)
    lasts, killed = time.monotonic() - began, 0
    for number in range(50):
        runs = [program.start("deliver", "acme", f"{number}{n}.csv", "--limit", 3) for n in "ab"]
        for run in runs:
            time.sleep(dice.uniform(0, lasts))
            killed += run.process.poll() is None
            run.stop()
    for run in [program.start("deliver", "acme", f"last-{n}.csv") for n in range(2)]:
        assert run.wait().code == 0
    assert killed > 10
    assert sorted(delivered(program)) == sorted(every)
    assert all(each["written_at"] for each in jobs(program)["acme"]["deliveries"])


def test_deliveries_that_start_together_take_turns(program, db):
    program.settings["db"] = db
    program.run(*ACME)
    runs = [program.start("deliver", "acme", f"{n}.csv", "--limit", 20) for n in range(6)]
    assert [run.wait().code for run in runs] == [0] * 6
    assert len(set(delivered(program))) == len(delivered(program)) == 120
