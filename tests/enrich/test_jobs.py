"""`enrich` as a job: its visits, its rows' results, and its second use."""

import random
import signal
import time

import pytest

from scrape_yp import Project
from scrape_yp.practice.pages import Reply
from scrape_yp.practice.websites import NETWORKS
from tests.harness import until
from tests.jobs.conftest import jobs, rows_in
from tests.websites.conftest import html, mailto, robots

ENRICH = ("enrich", "mine.csv", "-o", "out.csv")


def write(program, *rows):
    lines = (",".join(row) if isinstance(row, tuple) else f"Joe's Plumbing,{row}," for row in rows)
    (program.folder / "mine.csv").write_text("\n".join(["Company,Website,Notes", *lines]))


def found(program, *columns):
    rows = rows_in(program.folder / "out.csv")
    return [tuple(row[name] for name in columns or ("result", "email")) for row in rows]


def test_each_row_says_what_happened_and_no_source_is_asked(program, web, db):
    program.settings["db"] = db
    good, bare = web.site({"/": mailto()}), web.site({"/": html("<p>Call 512-555-0101</p>")})
    shy = web.site({"/robots.txt": robots("Disallow: /"), "/": mailto()})
    write(program, good, bare, shy, web.closed(), "", "n/a", "facebook.com/joes", good)
    said = program.run(*ENRICH).text
    assert found(program) == [
        ("e-mail address found", "joe@joes.example"),
        ("no e-mail address on the website", ""),
        ("the website could not be read", ""),
        ("the website does not work", ""),
        ("no website given", ""),
        ("not a web address", ""),
        ("not visited: it is a page on a social, booking or directory site", ""),
        ("e-mail address found", "joe@joes.example"),
    ]
    assert "2  e-mail address found" in said
    assert web.asked(good).count("/") == 1
    assert set(web.asked(shy)) == {"/robots.txt"}
    assert not program.site.requests
    assert program.exported() == []
    assert jobs(program)["mine.csv"] | {"last_read": None} == jobs(program)["mine.csv"] | {
        "state": "finished", "leads": 4, "with_email": 1, "last_read": None,
    }  # fmt: skip


def test_a_private_address_is_not_visited(program, web):
    write(program, url := web.site({"/": mailto()}))
    program.run(*ENRICH, "--allowed-networks", "")
    assert found(program) == [("the website could not be read", "")]
    assert web.asked(url) == []


def test_a_website_that_was_read_lately_is_not_visited_again(program, web):
    pages = {"/": mailto()}
    crawled, new = web.site(pages), web.site({"/": mailto("new@joes.example")})
    before = web.crawl(crawled)
    write(program, crawled)
    assert "1 was read lately" in program.run(*ENRICH).text
    write(program, new, crawled)
    program.run(*ENRICH)
    assert found(program, "email") == [("new@joes.example",), ("joe@joes.example",)]
    assert web.asked(crawled) == web.asked(new) == ["/robots.txt", "/"]
    assert program.exported() == before
    assert len(jobs(program)) == 2

    pages["/"] = mailto("later@joes.example")
    program.run("rerun", "mine.csv", "--older-than", "0h", "-o", "out.csv")
    assert found(program, "email")[1] == ("later@joes.example",)


def test_a_later_crawl_uses_what_the_list_has_found(program, web):
    write(program, url := web.site({"/": mailto()}))
    program.run(*ENRICH)
    assert web.found(url) == [("live", "joe@joes.example")]
    assert web.asked(url) == ["/robots.txt", "/"]


def test_a_row_that_has_opted_out_is_kept_and_gets_nothing(program, web):
    by_phone, by_email = (
        web.site({"/": mailto("a@a.example")}),
        web.site({"/": mailto("b@b.example")}),
    )
    write(program, ("A", by_phone, "call (512) 555-0142"), by_email, web.site({"/": mailto()}))
    program.run("opt-out", "512-555-0142", "b@b.example")
    program.run(*ENRICH)
    assert found(program, "result", "email", "Notes") == [
        ("opted out", "", "call (512) 555-0142"),
        ("opted out", "", ""),
        ("e-mail address found", "joe@joes.example", ""),
    ]
    assert web.asked(by_phone) == []
    assert "b@b.example" not in (program.folder / "out.csv").read_text("utf-8")


def test_names_and_checked_domains_through_project(program, web, names):
    home = html(
        '<a href="mailto:info@lapsed.example">Write</a> <a href="mailto:office@good.example">Or</a>'
        "<h2>Jane Roe, Owner</h2>"
    )
    write(program, web.site({"/": home}))
    project = Project(
        program.data, base_url=program.site.url, allowed_networks=NETWORKS,
        dns_servers=[names.address], website_rate=60_000,
    )  # fmt: skip
    files = program.folder / "mine.csv", program.folder / "out.csv"
    assert project.enrich(*files).exit_code == 0
    assert project.enrich(*files, contacts=True, check_emails=True).exit_code == 0
    assert found(program, "email", "email_status", "contact_name") == [
        ("office@good.example", "domain_ok", "Jane Roe")
    ]


def test_when_no_website_answers_none_is_called_dead(program, web):
    write(program, web.closed(), web.closed())
    assert "No website answers" in program.run(*ENRICH, expect=3).text
    assert found(program) == [("not visited yet", "")] * 2
    assert not program.site.requests


def test_it_survives_kills(program, web, db):
    program.settings |= {"db": db, "website_concurrency": 2}

    def slowly(number):
        return lambda exchange: (time.sleep(0.05), exchange.send(mailto(f"info@d{number}.example")))

    urls = [web.site({"/": slowly(number)}) for number in range(40)]
    write(program, *urls)
    chance = random.Random(1)
    for command in (ENRICH, ("resume",), ENRICH):
        wanted = len(web.server.hits) + chance.randrange(4, 16)
        run = program.start(*command)
        until(lambda: len(web.server.hits) >= wanted)  # noqa: B023
        run.signal_group(signal.SIGKILL)
        run.wait()
    assert jobs(program)["mine.csv"]["state"] == "stopped"
    program.run("resume")
    assert found(program, "email") == [(f"info@d{number}.example",) for number in range(40)]
    assert sum(web.asked(url).count("/") for url in urls) <= 40 + 3 * 2


@pytest.mark.parametrize(
    ("command", "message"),
    [
        (("enrich", "mine.csv", "-o", "mine.csv"), "mine.csv"),
        (("resume", "--has-email"), "Do not add a filter"),
        (("rerun", "mine.csv"), "Give one"),
        (("rerun", "mine.csv", "-o", "a.csv", "--deliver", "b.csv"), "delivery"),
        (("export", "a.csv", "--job", "mine.csv"), "has no list"),
        (("deliver", "mine.csv", "a.csv"), "has no list"),
    ],
)
def test_what_such_a_job_cannot_do(program, command, message):
    write(program, "")
    program.run(*ENRICH)
    mine = (program.folder / "mine.csv").read_bytes()
    assert message in program.run(*command, expect=2).text
    assert (program.folder / "mine.csv").read_bytes() == mine
    assert not (program.folder / "a.csv").exists()


def test_a_second_run_tries_dead_websites_again_and_takes_nothing_from_a_new_owner(program, web):
    sold, mended, dropped = {"/": mailto()}, {}, web.site({"/": mailto()})
    write(program, *(urls := [web.site(sold), web.site(mended)]), dropped)
    program.run(*ENRICH)
    mended["/"] = mailto("back@joes.example")
    write(program, *urls)
    program.run(*ENRICH)
    assert found(program, "email") == [("joe@joes.example",), ("back@joes.example",)]
    assert jobs(program)["mine.csv"]["leads"] == 2

    sold["/"] = Reply(200, b'<h1>Shoe Shop</h1><a href="mailto:ann@shoes.example">Write</a>')
    mended["/"] = mailto("new@joes.example")
    program.run(*ENRICH, "--older-than", "0h")
    (stranger, note), (own, _) = found(program, "email", "website_note")
    assert (stranger, own) == ("", "new@joes.example")
    assert "does not show this business's name" in note
