"""--limit on a crawl: it stops at the goal, having spent little more than it had to."""

import itertools
import json

import pytest

from scrape_yp.practice import faults
from scrape_yp.practice.directory import Directory
from scrape_yp.practice.websites import Style, Websites
from tests.harness import FIRST_PAGE, PLUMBERS, until
from tests.misbehaviours import AllBut

pytestmark = pytest.mark.two_workers

GOAL = ("--has-email", "--limit", 20, "-o", "a.jsonl")
TOWNS = ["Austin, TX", "Waco, TX", "Tyler, TX", "Plano, TX"]
EVERYWHERE = ("-c", "plumbers", *(word for town in TOWNS for word in ("-l", town)))


def written(program):
    return list(map(json.loads, (program.folder / "a.jsonl").read_text().splitlines()))


def fewest(directory, goal):
    """By one search's lists and pages, for someone who knows which websites give an address."""
    ypids = directory.results(FIRST_PAGE)
    costs = []
    for pages in range(1, len(ypids) // 30 + 1):
        listed = list(map(directory.business, ypids[: pages * 30]))
        rest = [each for each in listed if not directory.websites.gives_address(each)]
        totals = itertools.accumulate(
            (bool(b.emails) for b in rest), initial=len(listed) - len(rest)
        )
        costs += [pages + n for n, total in enumerate(totals) if total >= goal][:1]
    return min(costs)


@pytest.mark.parametrize("mix", [{}, {"mix": {Style.ONLY_A_FORM: 1}}], ids=["usual", "barren"])
def test_it_spends_at_most_a_third_more_than_the_fewest_requests(web, db, mix):
    program = web.program
    directory = Directory(["plumbers"], TOWNS, 300, Websites(web.server, 20, **mix))
    program.site.directory, program.settings["db"] = directory, db
    said = program.run(*EVERYWHERE, "--emails", *GOAL, workers=4).text
    assert len(program.asked()) <= fewest(directory, 20) * 4 / 3
    assert [bool(row["email"]) for row in written(program)] == [True] * 20
    assert "goal of --limit is reached" in said
    assert "resume --limit 40" in said
    assert program.progress()["targets"]["PLANNED"] >= 4


def test_it_follows_up_before_it_lists_more_and_a_higher_limit_carries_on(program):
    program.run(*PLUMBERS, "--details", *GOAL, workers=4)
    ypids = program.site.directory.results(FIRST_PAGE)
    have = list(
        itertools.accumulate(bool(program.site.directory.business(y).emails) for y in ypids)
    )
    assert len(program.asked()) <= 2 + have.index(20) + 1
    asked = len(program.asked())
    program.run("resume")
    assert len(program.asked()) == asked
    program.run("resume", "--limit", 50)
    assert len(written(program)) == 50
    assert len(set(program.asked())) == len(program.asked()) <= 4 + have.index(50) + 1


def test_the_rows_get_the_follow_ups_that_were_asked_for(program):
    program.run(*PLUMBERS, "--details", "--limit", 5, "-o", "a.jsonl")
    assert [row["latitude"] is not None for row in written(program)] == [True] * 5
    assert len(program.asked()) == 1 + 5


def test_a_goal_out_of_reach_is_said_to_be_and_other_work_is_left(program):
    program.run("add", "-c", "plumbers", "-l", "Round Rock, TX")
    assert "That is 60 short of --limit" in program.run(*PLUMBERS, "--limit", 200).out
    assert len(program.asked()) == 5


def test_kills_and_failures_on_the_way_lose_nothing(program):
    program.site.break_(faults.status(503), "/mip/|plumbers", spared=AllBut(0.2))
    command = (*PLUMBERS, "--details", *GOAL)
    run = program.start(*command, rate=600)
    until(lambda: len(program.asked()) > 8)
    run.kill_all()
    program.run(*command)
    assert len({row["ypid"] for row in written(program) if row["email"]}) == 20


def test_a_refresh_starts_half_read_searches_again_and_counts_only_what_it_has_seen(program, town):
    program.run(*PLUMBERS, "--limit", 10)
    first, second = town.results(FIRST_PAGE)[:2]
    town.edits, town.closed = {first: {"phone": "+15125550000"}}, {second}
    program.run(*PLUMBERS, "--refresh", "--limit", 10, "-o", "a.jsonl")
    assert program.asked() == [FIRST_PAGE] * 2
    assert written(program)[0]["phone"] == "+15125550000"
    assert second not in [row["ypid"] for row in written(program)]
    assert "44 of 45 businesses. Of the others, 1 is gone." in program.run("resume", "--all").out
    assert len(written(program)) == 44


def test_pages_that_an_earlier_command_queued_wait_if_they_cannot_count(program):
    program.run(*PLUMBERS, "--details", "--limit", 1)
    program.site.requests.clear()
    program.run(*PLUMBERS, "--details", "--min-years", 50, "--has-email", "--limit", 3)
    ypids = [path.rpartition("-")[2] for path in program.asked() if "/mip/" in path]
    assert min(program.site.directory.business(ypid).years_in_business for ypid in ypids) >= 50
