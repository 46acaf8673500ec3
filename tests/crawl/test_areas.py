"""Area jobs, on a directory with real geography."""

import json
import re

import pytest

from scrape_yp.places import zips
from scrape_yp.places.areas import miles_to
from scrape_yp.practice import faults
from scrape_yp.practice.region import Region
from tests.harness import until
from tests.misbehaviours import Stall, rewrite

pytestmark = pytest.mark.two_workers

DALLAS = ("--near", "75201", "--miles", 30)
SMALL = ("--near", "75201", "--miles", 14)
ROOFERS, REVERSED = ("-c", "roofers"), ("-c", "all")


class PartlyReversed(Region):
    """For the category "all", as for some real keywords, the town's own come last."""

    def results(self, path):
        listed = super().results(path)
        if not (listed and path.endswith("/all")):
            return listed
        own = self.located("all", zips.gazetteer("TX").zips_of(self.place(path.split("/")[1]).city))
        return [ypid for ypid in listed if ypid not in own] + own


@pytest.fixture(autouse=True)
def region(site):
    site.directory = PartlyReversed(["roofers", "all"], "TX")
    return site.directory


def in_range(region, category, miles):
    """Worked out from where each business really is, and from no search."""
    centre = zips.of_code("75201")
    near = [
        z for z in zips.in_state("TX") if miles_to(z, (centre.latitude, centre.longitude)) <= miles
    ]
    return set(region.located(category, near))


def ypids(program, *flags):
    return {row["ypid"] for row in program.exported(*flags)}


def pages_to_the_end(program):
    paths = [path for (path,) in program.targets("path")]
    return sum(-(-len(program.site.directory.results(path)) // 30) or 2 for path in paths)


def test_a_radius_finds_everyone_in_range_for_two_fifths_of_the_requests(program, region):
    result = program.run(*ROOFERS, *DALLAS, "-o", "a.jsonl")
    assert ypids(program, *DALLAS) >= in_range(region, "roofers", 30)
    assert len(program.site.requests) <= 0.4 * pages_to_the_end(program)
    saved = re.search(r"saved (\d+) requests. As a check, \d+ more read on to the end", result.out)
    assert int(saved[1]) == pages_to_the_end(program) - len(program.asked())

    rows = program.exported(*DALLAS)
    assert len((program.folder / "a.jsonl").read_text().splitlines()) == len(rows)
    assert {row["ypid"] for row in rows if row["zip"]} <= in_range(region, "roofers", 30)
    assert f"others, {len(ypids(program)) - len(rows)} are not within 30 miles" in result.out
    assert {row["county"] for row in rows if row["zip"] == "75201"} == {"Dallas County"}


def test_with_the_order_reversed_it_still_finds_everyone(program, region, db):
    program.settings |= {"db": db}
    result = program.run(*REVERSED, *ROOFERS, *SMALL, workers=4)
    assert ypids(program, *SMALL) >= in_range(region, "all", 14) | in_range(region, "roofers", 14)
    assert 'own "all" after its neighbours' in result.out
    searches = json_searches(program)
    assert {s["category"] for s in searches if s["outcome"] == "town_complete"} == {"roofers"}

    program.run(*REVERSED, "--county", "Rockwall, TX")
    assert all(s["outcome"] == "complete" for s in json_searches(program) if s["category"] == "all")


def json_searches(program):
    return json.loads(program.run("progress", "--json", "--all").out)["searches"]


def test_even_one_stopped_search_is_checked(program, region):
    program.run(*REVERSED, "--near", "75080", "--miles", 0.1)
    assert ypids(program) == set(region.results("/richardson-tx/all"))


def test_a_check_that_fails_is_named_and_can_be_carried_on(program, region):
    broken = program.site.break_(faults.status(404), "page=2")
    result = program.run(*REVERSED, "--near", "75080", "--miles", 0.1, expect=1)
    assert "not_found" in result.out
    program.site.mend(broken)
    program.run("reset-failed")
    program.run("resume")
    assert ypids(program) == set(region.results("/richardson-tx/all"))


# Freezes inside the transaction that reopens the stopped searches, once.
FROZEN_IN_THE_REOPENING = """
import sys
if "-P" in sys.orig_argv:
    import pathlib, time
    from scrape_yp.db.queue import town_edges
    real = town_edges.distrust
    def distrust(*arguments):
        real(*arguments)
        if not (mark := pathlib.Path("frozen")).exists():
            mark.touch()
            time.sleep(60)
    town_edges.distrust = distrust
"""


def test_kills_during_the_job_and_its_reopening_lose_nothing(program, region):
    program.inject(FROZEN_IN_THE_REOPENING)
    job = (*REVERSED, *SMALL)
    run = program.start(*job, rate=1200)
    until(lambda: len(program.asked()) >= 3)
    run.kill_all()
    run = program.start(*job)
    until((program.folder / "frozen").exists)
    run.kill_all()
    assert program.sql("SELECT * FROM unordered_categories") == []
    run = program.start("resume", rate=1200)
    until(lambda: program.sql("SELECT * FROM unordered_categories"))
    run.kill_all()
    program.run(*job)
    assert ypids(program, *SMALL) >= in_range(region, "all", 14)
    assert program.progress()["pages"] == pages_to_the_end(program)


def test_naming_a_stopped_search_carries_it_on_and_to_the_end_all_of_them(program, region):
    program.run(*ROOFERS, *SMALL)
    asked = program.asked()
    program.run(*ROOFERS, *SMALL)
    assert program.asked() == asked
    program.run("--refresh", *ROOFERS, "--county", "Dallas, TX", "--max-pages", 100)
    assert program.progress()["outcomes"]["town_complete"] > 5
    program.site.requests.clear()

    assert ("/garland-tx/roofers", "town_complete") in program.targets("path, outcome")
    assert "Reopened 1" in program.run(*ROOFERS, "-l", "Garland, TX").err
    assert ypids(program, "-l", "Garland, TX") == set(region.results("/garland-tx/roofers"))
    assert "/garland-tx/roofers" not in program.asked()
    program.run("--to-the-end")
    assert "town_complete" not in program.progress()["outcomes"]


def test_a_search_that_is_named_while_its_last_page_is_in_flight_goes_on(program, region):
    program.site.break_(stall := Stall(), "^/sachse-tx/roofers.page=2$", times=1)
    program.run("add", *ROOFERS, "--near", "75048", "--miles", 0.1)
    run = program.start()
    stall.wait()
    program.run("add", *ROOFERS, "-l", "Sachse, TX")
    stall.release()
    assert run.wait().code == 0
    assert program.targets("outcome, is_a_check") == [("complete", 0)]


def test_a_search_that_the_site_takes_for_another_town_is_named_and_read_through(program):
    program.site.break_(rewrite((b'"city":"Sachse"', b'"city":"Wylie"')), "sachse")
    result = program.run(*ROOFERS, "--near", "75048", "--miles", 0.1)
    assert "Sachse, TX: the results are for Wylie, TX" in result.out
    assert program.targets("outcome, is_a_check") == [("complete", 0)]


def test_follow_ups_are_only_for_businesses_in_the_area(program):
    area = ("--near", "75048", "--miles", 0.1)
    program.run(*ROOFERS, *area, "--details")
    detailed = {row["ypid"] for row in program.exported() if row["latitude"]}
    assert detailed == ypids(program, *area) < ypids(program)


def test_add_counts_the_towns_and_remove_undoes_it(program):
    county = (*ROOFERS, "--county", "Collin, TX")
    added = program.run("add", *county, rate=10).out
    towns = len(program.targets("id"))
    assert f"The area has {towns} towns in Collin County, TX" in added
    assert f"{towns} searches may take" in added
    assert f"Removed {towns} searches or pages" in program.run("remove", *county).out
    assert "Give a category" in program.run("add", *county[2:], expect=2).err


def test_categories_are_listed_and_offered_to_an_empty_search(program):
    assert program.run("categories", "roof").out.startswith("Roofing Contractors\n\n")
    result = program.run("-croofers", "-croofres", "-lFate, TX", "--max-pages", 1)
    assert 'roofres in Fate, TX: no results. Did you mean "Roofers"' in result.out
    assert program.run("categories", "roof").out.startswith("Roofers\t")


def test_a_business_that_serves_another_county_costs_no_request_and_is_left_out(program, region):
    program.run(*ROOFERS, "--county", "Rockwall, TX", "--details", "-o", "a.jsonl")
    written = list(map(json.loads, (program.folder / "a.jsonl").read_text().splitlines()))
    served = {row["service_area"] for row in written} - {None}
    assert set() < served <= {"Rockwall Area", "Royse City Area", "Fate Area"}
    assert served < {row["service_area"] for row in program.exported()} - {None}
    read = {path.rpartition("-")[2] for path in program.asked() if "/mip/" in path}
    assert read == {row["ypid"] for row in written}
    located = {row["ypid"] for row in written if row["street"]}
    assert ypids(program, "--located-in", "Rockwall County, TX") == located


def test_a_county_that_shares_its_name_with_a_city_is_pointed_out(program):
    program.run(*ROOFERS, "-l", "Fate, TX")
    for command in (["add", *ROOFERS, "--dry-run"], ["export", "a.csv"]):
        assert "is separate" in program.run(*command, "--county", "Richmond, VA").text
        assert "is separate" not in program.run(*command, "--county", "Richmond County, VA").text
