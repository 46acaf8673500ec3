import sqlite3
from contextlib import closing

import pytest

from scrape_yp.fetch.robots import MAX_BYTES, Robots
from scrape_yp.practice import faults
from scrape_yp.practice.site import PracticeSite
from scrape_yp.resilience import FetchError, UnknownError
from tests.harness import ALL_FOUR, FIRST_PAGE, PLUMBERS, page
from tests.misbehaviours import raw, redirect, serve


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


@pytest.mark.parametrize(
    ("body", "allowed"),
    [
        (b"<html><body>Nothing here</body></html>", True),
        (b"<!doctype html><title>Home</title>", True),
        (b"<html>\nUser-agent: *\nDisallow: /a\nDisallow: /captcha\n</html>", False),
    ],
)
def test_html_without_a_challenges_marks_is_the_file(site, visit, body, allowed):
    site.break_(serve(body))
    assert visit().robots().allows("/a") is allowed


def test_it_is_followed_to_another_host_for_five_hops_each_with_a_turn(site, visit):
    with PracticeSite(site.directory) as other:
        site.break_(redirect(other.url + "/hop"))
        other.break_(redirect("/hop"), times=4)
        other.break_(serve(b"User-agent: *\nDisallow: /a"))
        visitor = visit(burst=1)
        assert not visitor.robots().allows("/a")
        assert (len(other.requests), len(visitor.waits)) == (5, 5)
        with pytest.raises(UnknownError, match="not base_url"):
            visitor.page()


def test_a_sixth_hop_is_not_taken(site, visit):
    site.break_(redirect("/hop"))
    with pytest.raises(UnknownError, match="loop"):
        visit().robots()
    assert len(site.requests) == 6


def test_another_host_is_asked_through_the_same_proxy(site, visit):
    site.break_(redirect("http://127.0.0.1:2/rules"), times=1)
    site.break_(serve(b""))
    visit(base_url="http://127.0.0.1:1", proxies=(site.url,)).robots()
    asked = [request.path for request in site.requests]
    assert asked == ["http://127.0.0.1:1/robots.txt", "http://127.0.0.1:2/rules"]


@pytest.mark.parametrize("location", ["file://{file}", "ftp://{host}/", "http://me:pw@{host}/"])
def test_it_is_followed_only_to_a_plain_web_address(site, visit, tmp_path, location):
    host = site.url.removeprefix("http://")
    site.break_(redirect(location.format(file=tmp_path / "rules", host=host)), times=1)
    with pytest.raises(UnknownError, match="not followed"):
        visit().robots()


@pytest.mark.parametrize("max_page_bytes", [1000, 600_000, 10_000_000])
@pytest.mark.parametrize("end", [b"\n", b"\r"])
def test_a_long_file_gives_the_whole_lines_of_its_first_512_kib(site, visit, max_page_bytes, end):
    first, last = b"User-agent: *\n#", b"\nDisallow: /a\nAllow: /a"
    within = first.ljust(MAX_BYTES - len(last), b"-") + last
    site.break_(serve((within + b"/open\n" + b"Disallow: /b\n" * 50_000).replace(b"\n", end)))
    rules = visit(max_page_bytes=max_page_bytes).robots()
    assert (rules.allows("/a"), rules.allows("/b")) == (False, True)


def test_a_file_that_breaks_off_is_never_taken_for_the_rules(site, visit):
    site.break_(raw(b"HTTP/1.1 200 OK\nContent-Length: 99", b"User-agent: *\n"))
    with pytest.raises(FetchError, match="cut short"):
        visit(retry_curl_codes=()).robots()


@pytest.mark.parametrize(
    ("text", "allowed", "delay"),
    [
        ("User-agent: *|Crawl-delay: 10|User-agent: foo|Disallow: /", False, 10),
        ("User-agent: scrape-yp|Odd: 1||User-agent: foo|Disallow: /", False, 0),
        ("User-agent: foo|Crawl-delay: 10|User-agent: *|Disallow: /b", True, 0),
        ("User-agent: *|Disallow:|User-agent: foo|Disallow: /", True, 0),
        ("User-agent: scrape|Disallow: /|User-agent: yp|Disallow: /", True, 0),
        ("User-agent: scrape|Allow: /|User-agent: *|Disallow: /", False, 0),
        ("User-agent: scrape-yp-pro|Disallow: /", True, 0),
        ("USER-AGENT : Scrape-YP/1.0 # us|Disallow: /", False, 0),
        ("User-agent: *|Disallow: /|User-agent: scrape-yp", True, 0),
        ("User-agent: *|Allow: /b|User-agent: foo|Allow: /a|User-agent: *|Disallow: /", False, 0),
        ("User agent *|Dissallow /b|Useragent: foo|Disallow: /", True, 0),
        ("Disallow: /|User-agent: *|Disallow: /b", True, 0),
    ],
)
def test_groups_are_as_in_rfc_9309(site, visit, text, allowed, delay):
    site.break_(serve(text.replace("|", "\n").encode()))
    rules = visit().robots()
    assert (rules.allows("/a"), rules.crawl_delay) == (allowed, delay)
