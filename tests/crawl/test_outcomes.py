"""Every search ends with a named outcome, and the exit code tells the truth."""

import pytest

from scrape_yp.practice import faults
from scrape_yp.practice.directory import Directory
from tests.harness import ALL_FOUR, FIRST_PAGE, PLUMBERS, page
from tests.misbehaviours import NOTHING_READABLE, ignore_page_number, redirect, rewrite, serve


def test_a_crawl_gives_every_business_once_and_a_second_run_asks_for_nothing(program, transport):
    for _ in range(2):
        result = program.run("--workers", 4, *ALL_FOUR, "-o", "leads.csv", transport=transport)
        assert "Wrote 448 businesses" in result.out
        assert len(program.site.requests) == 21
    program.assert_has_truth()
    assert program.sql("SELECT COUNT(*), MAX(rank) FROM sightings") == [(560, 140)]


def test_the_sites_own_404_a_bare_404_and_an_unknown_place_are_told_apart(program):
    program.site.break_(faults.status(404), "bar-grills")
    program.run("add", "-cplumbers", "-lAtlantis, TX")
    result = program.run("-cdragon tamers", "-cBar & Grills", "-lAustin, TX", expect=1)
    assert program.targets("outcome") == [("invalid_location",), ("empty",), ("not_found",)]
    assert len(program.asked()) == 5  # the site's own two answers are asked for twice
    assert "dragon tamers in Austin, TX: no results" in result.out
    assert "Atlantis" not in result.out
    assert program.progress()["metrics"]["permanent_failures"] == 1


def test_the_exit_code_is_judged_on_the_named_targets_or_else_on_all(program):
    program.run("-cplumbers", "-lAtlantis, TX", expect=1)
    program.run(*PLUMBERS)
    assert "Atlantis, TX: Unknown place (invalid_location)" in program.run(expect=1).out


def test_max_pages_caps_and_a_higher_limit_carries_on(program):
    assert "60 of 140 found in 2 pages" in program.run(*PLUMBERS, "--max-pages", 2).out
    program.run(*PLUMBERS, "--max-pages", 1)
    program.run("--max-pages", 3)
    assert program.targets("outcome, page_current") == [("capped", 3)]
    program.run(*PLUMBERS)
    assert program.asked() == [page(n) for n in range(1, 6)]
    program.assert_has_truth(FIRST_PAGE)


def test_the_sites_own_limit_is_capped_not_complete(program):
    program.site.directory = Directory(["plumbers"], ["Austin, TX"], 3100)
    for _ in range(2):
        assert "3,000 of 3,000 found in 100 pages, the site's limit" in program.run(*PLUMBERS).out
    assert len(program.asked()) == 100


@pytest.mark.parametrize("limit", [2, 100])
def test_a_site_that_ignores_the_page_number_is_repeating_and_can_be_resumed(program, limit):
    program.site.break_(ignore_page_number, "page=")
    program.run(*PLUMBERS, "--max-pages", limit, expect=1)
    assert program.targets("outcome, next_page_url") == [("repeating", page(2))]
    assert len(program.asked()) <= 4
    program.site.mend()
    program.run("reset-failed")
    program.run(*PLUMBERS)
    assert program.targets("outcome, found") == [("complete", 140)]


def test_one_page_of_no_known_kind_is_kept_retried_once_and_layout_changed(program):
    program.site.break_(NOTHING_READABLE, "page=3")
    result = program.run(*PLUMBERS, expect=1)
    assert program.targets("outcome") == [("layout_changed",)]
    assert program.asked().count(page(3)) == 2
    (kept,) = program.data.glob("evidence/*")
    assert b"v2-business-name" in kept.read_bytes()
    assert kept.name in result.out


@pytest.mark.parametrize("known_site", [True, False])
def test_a_site_that_cannot_be_read_at_all_stops_the_run_and_fails_nothing(program, known_site):
    if known_site:
        program.run(*PLUMBERS, "--max-pages", 1)
    program.site.break_(NOTHING_READABLE, "-tx/")
    result = program.run(*ALL_FOUR, expect=3)
    assert "changed" in result.err
    assert program.progress()["targets"]["PLANNED"] == 4
    assert list(program.data.glob("evidence/*.html"))


def test_a_renamed_phone_class_is_filled_from_json_ld(program):
    program.site.break_(rewrite((b'class="phones', b'class="tel')))
    assert "Warning" not in program.run(*PLUMBERS).text
    program.assert_has_truth(FIRST_PAGE)


def test_a_field_that_goes_blank_is_named_until_it_fills_again(program):
    program.site.break_(
        rewrite((b'class="phones', b'class="tel'), (b'"telephone"', b'"tel"')), "page="
    )
    warning = "Warning: phone is blank for the last 110 businesses"
    assert warning in program.run(*PLUMBERS).out
    assert warning in program.run("progress").out
    program.site.mend()
    assert "Warning" not in program.run(*ALL_FOUR).out


def test_a_search_placed_in_another_state_is_flagged(program):
    program.site.break_(rewrite((b'"state":"TX"', b'"state":"MN"')), "austin-tx/plumbers")
    summary = program.run(*ALL_FOUR).out
    assert "plumbers in Austin, TX: the results are for Austin, MN" in summary
    assert summary.count("the results are for") == 1


def test_one_broken_card_of_thirty_is_counted_and_the_rest_are_saved(program):
    broken = (b'<div class="result" ', b'<div class="result"></div><div ', 1)
    program.site.break_(rewrite(broken, (b"ld+json", b"other")))
    assert "1 card could not be read" in program.run(*PLUMBERS, "--max-pages", 1).err
    progress = program.progress()
    assert (progress["companies"], progress["metrics"]["failures"]["PARSE"]) == (29, 1)


def test_a_stray_byte_a_bogus_charset_and_a_nul_cost_no_page(program, transport):
    def mangle(exchange):
        body = exchange.healthy().body.replace(b"<span>", b"<span>Pe\xf1a\0 ")
        serve(body, **{"Content-Type": "text/html; charset=klingon"})(exchange)

    program.site.break_(mangle, "plumbers")
    program.run(*PLUMBERS, transport=transport)
    assert [row["name"][:5] for row in program.exported()] == ["Pe\ufffda "] * 140


@pytest.mark.parametrize(
    ("location", "outcome", "requests"),
    [
        ("http://localhost:{port}/elsewhere", "retries_exhausted", 2),
        ("file:///etc/hostname", "retries_exhausted", 2),
        ("/search?page=2", "disallowed", 1),
        (page(2), "retries_exhausted", 12),
    ],
)
def test_a_redirect_never_leaves_the_host_breaks_robots_or_loops(
    program, location, outcome, requests
):
    program.site.break_(redirect(location.format(port=program.site.server_port)), "page=2")
    program.run(*PLUMBERS, expect=1)
    assert program.targets("outcome") == [(outcome,)]
    assert program.asked() == [page(1), *[page(2)] * requests]
