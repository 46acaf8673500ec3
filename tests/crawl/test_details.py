"""Businesses' own pages, and crawling a search again."""

import json

import pytest

from scrape_yp.practice import faults, pages
from scrape_yp.practice.directory import Directory
from scrape_yp.sources.yellowpages.urls import ypid_of
from tests.harness import ALL_FOUR, FIRST_PAGE, PLUMBERS, page, until
from tests.misbehaviours import Stall, rewrite, serve

pytestmark = pytest.mark.two_workers

BOTH_PLACES = (*PLUMBERS, "-l", "Round Rock, TX")
BOTH_PATHS = (FIRST_PAGE, "/round-rock-tx/plumbers")


@pytest.fixture(autouse=True)
def small_directory(site):
    """Three pages a search, and 112 businesses for each category."""
    site.directory = Directory(site.directory.categories, ["Austin, TX", "Round Rock, TX"], 70)


def details_asked(program):
    return [ypid for ypid in map(ypid_of, program.asked()) if ypid]


def test_each_business_is_fetched_once_and_only_after_the_searches(program):
    for _ in range(2):
        result = program.run(*BOTH_PLACES, "--details", workers=4, rate=3000)
    assert "2 of 2 searches done, 112 of 112 business pages done" in result.out
    assert [bool(ypid_of(path)) for path in program.asked()] == [False] * 6 + [True] * 112
    program.assert_has_truth(*BOTH_PATHS, details=True)


def test_details_are_queued_with_the_page_that_found_them_and_survive_a_kill(program, page_three):
    run = program.start(*PLUMBERS, "--details")
    page_three.wait()
    assert "about 30 times as many" in run.text
    run.kill_all()
    assert program.progress()["details"]["PLANNED"] == 60
    program.run()
    program.assert_has_truth(FIRST_PAGE, details=True)


def test_details_can_be_asked_for_later_and_narrowed(program):
    program.run(*ALL_FOUR)
    assert "224 never looked into" in program.run("export", "a.csv", "--has-email").out
    wanted = program.exported("-c", "Plumbers", "--no-website")
    queued = program.run("add", "--details", "-c", "Plumbers", "--no-website").out
    assert f"Queued {len(wanted)} business pages" in queued
    program.run()
    assert sorted(details_asked(program)) == sorted(row["ypid"] for row in wanted)
    program.run("--details")
    assert len(details_asked(program)) == 224
    program.assert_has_truth(details=True)


def test_a_filter_also_narrows_the_details_of_businesses_not_yet_found(program):
    program.run(*PLUMBERS, "--details", "--has-website", "--has-email", "-o", "a.jsonl")
    assert set(details_asked(program)) == {row["ypid"] for row in program.exported("--has-website")}
    rows = [json.loads(line) for line in (program.folder / "a.jsonl").read_text().splitlines()]
    assert 0 < len(rows) < len(details_asked(program)) < 70
    assert all(row["emails"] and row["website"] for row in rows)


def test_a_removed_or_replaced_business_fails_its_page_and_keeps_its_card(program):
    directory = program.site.directory
    gone, replaced, other, *_ = directory.results(FIRST_PAGE)
    program.site.break_(faults.status(404), f"{gone}$")
    program.site.break_(serve(pages.detail_page(directory.business(other))), f"{replaced}$")
    result = program.run(*PLUMBERS, "--details", expect=1)
    assert f"the page of {directory.business(gone).name}: Page not found (not_found)" in result.out
    assert "another business in its place" in result.out
    assert [row["latitude"] is None for row in program.exported()] == [True] * 2 + [False] * 68


def test_remove_can_call_off_details_and_spares_those_that_another_search_wants(program):
    program.run(*BOTH_PLACES)
    program.run("add", "--details")
    assert "Removed 42 searches or pages" in program.run("remove", "--details", *PLUMBERS).out
    assert "Removed 70 searches or pages" in program.run("remove", "--details").out
    program.run("--refresh")
    assert details_asked(program) == []


def test_refresh_finds_what_is_new_keeps_first_seen_and_repeats_no_detail(program):
    program.site.break_(rewrite((b"A made-up business", b"The whole story")), "/mip/")
    program.site.directory = Directory(["plumbers"], ["Austin, TX"], 70)
    program.run(*PLUMBERS, "--details")
    before = program.sql("SELECT ypid, first_seen, description, emails FROM companies ORDER BY id")
    ((since,),) = program.sql("SELECT strftime('%Y-%m-%d %H:%M:%f', 'now')")

    program.site.directory = Directory(["plumbers"], ["Austin, TX"], 100)
    assert "Reopened 1 finished search" in program.run(*PLUMBERS, "--details", "--refresh").err
    after = program.sql("SELECT ypid, first_seen, description, emails FROM companies ORDER BY id")
    assert after[:70] == before
    assert program.sql("SELECT COUNT(*) FROM companies WHERE last_seen > detailed_at") == [(70,)]
    assert len(details_asked(program)) == 100
    assert program.targets("outcome, found")[0] == ("complete", 100)
    assert len(program.exported("--new-since", since)) == 30


def test_a_killed_refresh_typed_again_carries_on_and_a_later_one_starts_anew(program):
    program.run(*BOTH_PLACES)
    stall, seen = Stall(), len(program.asked())
    program.site.break_(stall, r"austin-tx/plumbers\?page=2", times=1)
    run = program.start(*BOTH_PLACES, "--refresh")
    stall.wait()
    until(lambda: ("DONE",) in program.targets("status"))
    run.kill_all()
    stall.release()
    assert "carried on" in program.run(*BOTH_PLACES, "--refresh").err
    assert program.asked()[seen + 5 :] == [page(2), page(3)]
    program.run("--refresh")
    assert len(program.asked()) == 6 + 7 + 6


def test_a_finished_refresh_is_never_taken_for_an_unfinished_one(program):
    program.run(*PLUMBERS, "-lAtlantis, TX", "--refresh", expect=1)
    program.run("reset-failed")
    assert "Reopened 1" in program.run("--refresh", "--details", expect=1).err
    assert program.asked().count(FIRST_PAGE) == 2


def test_calling_off_a_refresh_keeps_what_the_search_found(program):
    program.run(*PLUMBERS)
    program.run("add", "--refresh")
    assert "Removed 1 search or page" in program.run("remove", "--all").out
    assert len(program.exported(*PLUMBERS)) == 70
    assert program.targets("status") == [("DONE",)]


def test_the_cost_of_details_can_be_previewed_and_another_filter_makes_another_job(program):
    program.run(*PLUMBERS)
    preview = program.run("add", "--details", "-cplumbers", "--dry-run", rate=10)
    assert len(list(filter(ypid_of, preview.out.splitlines()))) == 70
    assert "70 business pages. At one request each, they take 7 min" in preview.err
    program.run("add", *BOTH_PLACES, "--details", "--has-website")
    assert 'Round Rock, TX 2".' in program.run("add", *BOTH_PLACES, "--details").out
    assert "70 business pages to fetch" in program.run("export", "a.csv", "--has-email").out


def test_removing_failed_details_leaves_the_searches_that_failed_the_same_way(program):
    program.site.break_(faults.status(404), "/mip/", times=2)
    program.site.break_(faults.status(404), "round-rock")
    program.run(*BOTH_PLACES, "--details", expect=1)
    program.run("remove", "--outcome", "not_found", "--details")
    assert [row for row in program.targets("kind, status") if row[1] == "FAILED"] == [
        ("search", "FAILED")
    ]
