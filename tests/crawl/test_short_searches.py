"""A search is complete only when the site's count and pager agree with what was read."""

import re
from dataclasses import replace

import pytest

from scrape_yp.practice import faults, pages
from tests.harness import FIRST_PAGE, PLUMBERS, page
from tests.misbehaviours import EVERY_CLASS_RENAMED, rewrite, serve

NO_NEXT_LINK = rewrite((b'class="next"', b'class="onward"'))


def instead(path):
    return lambda exchange: exchange.send(pages.respond(exchange.server.directory, path))


def a_business_page(exchange):
    directory = exchange.server.directory
    serve(pages.detail_page(directory.business(directory.results(FIRST_PAGE)[0])))(exchange)


def only_ten_cards(exchange):
    directory = exchange.server.directory
    businesses = [directory.listed(ypid) for ypid in directory.results(FIRST_PAGE)[60:70]]
    serve(pages.results_page(businesses, directory.place("austin-tx"), 60, 70))(exchange)


def hollow(exchange):
    """The pager is as it should be, and twenty of the businesses are not there."""
    reply = exchange.healthy()
    body = reply.body.replace(b'<div class="result" ', b"<div ", 20).replace(b"ld+json", b"x")
    exchange.send(replace(reply, body=body))


ODD_ANSWERS = {
    "no results": faults.lists_nothing,
    "unknown place": instead("/atlantis-tx/plumbers"),
    "a smaller count": only_ten_cards,
    "few cards": hollow,
    "the first page": instead(page(1)),
    "the last page": instead(page(5)),
    "another town": instead("/round-rock-tx/plumbers?page=3"),
    "a business": a_business_page,
}


@pytest.mark.parametrize("odd", ODD_ANSWERS)
def test_one_odd_answer_is_asked_again(program, odd):
    program.site.break_(ODD_ANSWERS[odd], "page=3", times=1)
    program.run(*PLUMBERS)
    assert program.asked() == [page(n) for n in (1, 2, 3, 3, 4, 5)]
    program.assert_has_truth(FIRST_PAGE)


@pytest.mark.parametrize("odd", ["no results", "unknown place"])
def test_one_odd_first_page_does_not_end_a_search(program, odd):
    program.site.break_(ODD_ANSWERS[odd], "plumbers", times=1)
    program.run(*PLUMBERS)
    program.assert_has_truth(FIRST_PAGE)


@pytest.mark.parametrize("odd", ["no results", "unknown place", "a smaller count", "few cards"])
def test_an_odd_answer_that_stays_is_short_and_can_be_carried_on(program, odd):
    program.site.break_(ODD_ANSWERS[odd], "page=3")
    result = program.run(*PLUMBERS, expect=1)
    assert "plumbers in Austin, TX: Ended too soon (short) at page" in result.out
    assert "reset-failed" in result.out
    program.site.mend()
    program.run("reset-failed")
    program.run("resume")
    assert program.targets("outcome, found") == [("complete", 140)]


def test_a_spell_in_which_the_site_lists_nothing_ends_no_search(program):
    program.run(*PLUMBERS, "--max-pages", 2)
    program.site.break_(faults.lists_nothing, "-tx/|/mip/", times=8)
    program.run(*PLUMBERS)
    program.assert_has_truth(FIRST_PAGE)


@pytest.mark.parametrize("number", [1, 3, 5])
def test_a_page_without_its_pager_costs_nothing(program, number):
    program.site.break_(faults.without_pager, re.escape(page(number)) + "$")
    program.run(*PLUMBERS)
    assert program.targets("outcome") == [("complete",)]
    program.assert_has_truth(FIRST_PAGE)


def test_a_site_with_no_count_gives_every_row_and_is_not_called_complete(program):
    program.site.break_(faults.without_pager, "plumbers")
    result = program.run(*PLUMBERS, expect=1)
    assert "no count of results" in result.out
    assert program.targets("outcome, found") == [("unconfirmed", 140)]


@pytest.mark.parametrize("total", [b"137", b"144"])
def test_a_total_that_drifts_by_a_few_is_still_complete(program, total):
    program.site.break_(rewrite((b"of 140", b"of " + total)), "page=[35]")
    program.run(*PLUMBERS)
    assert program.targets("outcome, found") == [("complete", 140)]


def test_a_renamed_next_link_costs_no_row_and_is_named(program):
    program.site.break_(NO_NEXT_LINK)
    assert "no Next link" in program.run(*PLUMBERS).out
    program.assert_has_truth(FIRST_PAGE)


@pytest.mark.parametrize(
    ("fault", "says"),
    [
        (NO_NEXT_LINK, "no Next link"),
        (faults.without_pager, "no count"),
        (EVERY_CLASS_RENAMED, "JSON-LD"),
        (hollow, "should list 30"),
    ],
)
def test_check_notices_the_same(program, fault, says):
    program.site.break_(fault, "plumbers")
    assert says in program.run("check", expect=1).out


@pytest.mark.parametrize(("path", "businesses"), [("plumbers", 140), ("page=2", 30)])
def test_cards_that_cannot_be_read_come_from_json_ld_with_a_warning(program, path, businesses):
    program.site.break_(EVERY_CLASS_RENAMED, path)
    told = program.run(*PLUMBERS, "--quiet").out
    assert "Their rows lack website, domain, categories" in told
    assert f"plumbers in Austin, TX: {businesses} businesses" in told
    truth = map(program.site.directory.listed, program.site.directory.results(FIRST_PAGE))
    assert {(row["ypid"], row["name"], row["phone"]) for row in program.exported()} == {
        (business.ypid, business.name, business.phone) for business in truth
    }


def test_a_search_that_is_answered_with_a_business_page_is_a_named_failure(program):
    program.site.break_(a_business_page, "plumbers$")
    assert "a business's page, not a list" in program.run(*PLUMBERS, expect=1).out
    assert len(program.asked()) == 2
    assert program.exported() == []


def test_rows_from_json_ld_stay_marked_until_their_cards_are_read(program):
    program.site.break_(EVERY_CLASS_RENAMED, "austin-tx/plumbers")
    program.run(*PLUMBERS)
    program.site.mend()
    program.run("-cplumbers", "-lRound Rock, TX")
    assert "search engines (JSON-LD)" in program.run("progress").out
    assert "seem to have no website" in program.run("export", "a.csv", "--no-website").out
    program.run("--refresh")
    assert "JSON-LD" not in program.run("progress").out
    assert "Warning" not in program.run("export", "a.csv", "--no-website").out


def test_pages_that_only_repeat_under_a_true_pager_leave_the_search_short(program):
    def first_page_again(exchange):
        body = pages.respond(exchange.server.directory, page(1)).body
        serve(body.replace(b"Showing 1-30", b"Showing 61-90"))(exchange)

    program.site.break_(first_page_again, "page=3")
    assert "listed only 110" in program.run(*PLUMBERS, expect=1).out


def test_a_list_that_has_shrunk_since_the_last_crawl_is_asked_again_and_then_believed(program):
    program.run(*PLUMBERS)
    shrunk = rewrite((b"of 140", b"of 30"), (b'class="next"', b""))
    for times, found in [(1, 140), (2, 30)]:
        program.site.break_(shrunk, "plumbers$", times=times)
        program.run("--refresh")
        assert program.targets("outcome, found") == [("complete", found)]
