import sqlite3
from contextlib import closing

import pytest

from scrape_yp.fetch.robots import Robots
from scrape_yp.practice import faults
from tests.harness import ALL_FOUR, FIRST_PAGE, PLUMBERS, page
from tests.misbehaviours import serve


def robots(program, text):
    program.site.break_(serve(text.encode()), "robots.txt")


def robots_requests(program):
    return [request.path for request in program.site.requests].count("/robots.txt")


def test_a_byte_order_mark_does_not_hide_disallow(program, transport):
    robots(program, "\ufeffUser-agent: *\nDisallow: /")
    assert "robots.txt disallows" in program.run(*PLUMBERS, transport=transport, expect=1).out
    assert program.asked() == []


def test_disallowed_paging_keeps_the_first_page(program):
    robots(program, "User-agent: *\nDisallow: /*?page=")
    program.run(*PLUMBERS, expect=1)
    assert program.asked() == [page(1)]
    assert program.targets("outcome, found") == [("disallowed", 30)]


def test_crawl_delay_is_kept_by_all_workers_together(program):
    robots(program, "User-agent: *\nCrawl-delay: 0.5")
    program.run(*ALL_FOUR, "--max-pages", 2, workers=4, burst=5)
    times = [request.at for request in program.site.requests]
    assert all(at - times[0] >= 0.5 * n for n, at in enumerate(times))


def test_our_own_group_comes_before_the_general_one():
    rules = Robots(
        "User-agent: *\nDisallow: /\n\nUser-agent: scrape-yp\nDisallow: /a\nCrawl-delay: 3"
    )
    assert (rules.allows("http://h/a"), rules.allows("http://h/b"), rules.crawl_delay) == (
        False,
        True,
        3,
    )


@pytest.mark.parametrize(("value", "delay"), [("-1", 0), ("nan", 0), ("soon", 0), ("1e99", 86400)])
def test_a_silly_crawl_delay_is_bounded(value, delay):
    assert Robots(f"User-agent: *\nCrawl-delay: {value}").crawl_delay == delay


def test_nothing_is_crawled_until_robots_txt_answers(program):
    program.site.break_(faults.status(503), "robots.txt", times=3)
    program.run(*ALL_FOUR)
    assert [request.path for request in program.site.requests[:4]] == ["/robots.txt"] * 4
    program.assert_has_truth()


def test_no_robots_txt_allows_everything(program):
    program.site.break_(faults.status(404), "robots.txt")
    program.run(*PLUMBERS)
    program.assert_has_truth(FIRST_PAGE)


@pytest.mark.parametrize("status", [200, 403, 404])
def test_a_challenge_in_place_of_robots_txt_is_a_block(program, status):
    program.site.break_(faults.challenge(status), "robots.txt")
    assert "BLOCKED" in program.run(*PLUMBERS, expect=3).err
    assert program.asked() == []


def test_it_is_fetched_once_a_day_for_all_workers_and_runs(program):
    program.run(*ALL_FOUR, "--max-pages", 1, workers=4)
    program.run(*ALL_FOUR, "--max-pages", 2)
    assert robots_requests(program) == 1
    with closing(sqlite3.connect(program.database)) as connection, connection:
        connection.execute("UPDATE hosts SET robots_at = robots_at - 86400")
    robots(program, "User-agent: *\nDisallow: /austin-tx/")
    program.run(*ALL_FOUR, expect=1)
    assert robots_requests(program) == 2
    assert program.progress()["outcomes"] == {"complete": 2, "disallowed": 2}
