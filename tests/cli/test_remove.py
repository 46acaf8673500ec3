import pytest

from scrape_yp.practice import faults
from scrape_yp.practice.directory import Directory
from tests.harness import ALL_FOUR, FIRST_PAGE, PLUMBERS, page, until
from tests.misbehaviours import Stall

pytestmark = pytest.mark.two_workers

BARS = ("-c", "Bar & Grills", "-l", "Austin, TX")


def test_it_drops_unfinished_targets_even_from_a_worker_and_keeps_companies(program, page_three):
    program.run(*BARS)
    run = program.start(*PLUMBERS)
    page_three.wait()
    assert "Removed 1 search or page" in program.run("remove", *ALL_FOUR).out
    page_three.release()
    run.wait()
    program.run("add", *BARS, "-l", "Round Rock, TX")
    assert "Removed 1 search or page" in program.run("remove", "--all").out
    assert program.targets("outcome") == [("complete",), ("removed",)]
    assert len(program.exported()) == 200


def test_a_new_search_never_takes_the_place_of_a_removed_one(program, db):
    program.settings["db"] = db
    program.site.break_(stall := Stall(), "plumbers")
    run = program.start(*PLUMBERS, "-o", "a.jsonl")
    stall.wait()
    program.run("add", "-cplumbers", "-lRound Rock, TX")  # keeps the run alive, at the same stall
    until(lambda: len(program.asked()) == 2)
    program.run("remove", *PLUMBERS, "-lRound Rock, TX")
    program.run("add", *BARS)
    stall.release()
    run.wait()
    program.run()
    assert len(program.exported()) == 140
    assert (program.folder / "a.jsonl").read_text() == ""


def test_what_a_failed_search_found_stays_in_every_export_and_it_can_go_on(program):
    program.site.break_(faults.status(404), "page=3", times=2)
    program.run(*PLUMBERS, expect=1)
    program.run("remove", "--outcome", "not_found")
    assert len(program.exported("-l", "Austin, TX")) == 60
    assert "removed before their end" in program.run().out
    program.run(*PLUMBERS)
    assert program.asked() == [page(n) for n in (1, 2, 3, 3, 3, 4, 5)]
    program.assert_has_truth(FIRST_PAGE)


def test_an_outcome_is_narrowed_by_the_category(program):
    program.site.directory = Directory(["plumbers", "Bar & Grills"], ["Austin, TX"], 3)
    program.site.break_(faults.status(404), "/mip/")
    program.run(*PLUMBERS, *BARS, "--details", expect=1)
    result = program.run("remove", "--details", "-c", "plumbers", "--outcome", "not_found")
    assert "Removed 3 searches or pages" in result.out
    left = program.sql("SELECT ypid FROM yp_targets WHERE kind = 'detail'")
    assert {ypid for (ypid,) in left} == set(
        program.site.directory.results("/austin-tx/bar-grills")
    )
