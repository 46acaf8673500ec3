"""`--contacts`, in whole crawls."""

import threading

from tests.harness import PLUMBERS, until
from tests.websites.conftest import html

HOME = html('<a href="mailto:info@joes.example">Write</a> <a href="/about">About us</a>')
ABOUT = html("<h2>Jane Roe, Owner</h2>")


def names(program):
    return [(row["contact_name"], row["contact_title"]) for row in program.exported()]


def test_it_reads_on_to_the_about_page_only_when_asked(program, web, db):
    program.settings["db"] = db
    url, dead = web.site({"/": HOME, "/about": ABOUT}), web.closed()
    web.crawl(url, dead)
    assert names(program) == [(None, None)] * 2
    assert "/about" not in web.asked(url)

    program.run(*PLUMBERS, "--contacts")
    assert names(program) == [("Jane Roe", "Owner"), (None, None)]
    assert not any(row["changes"] for row in program.exported())
    asked = web.asked(url)
    program.run(*PLUMBERS, "--contacts", "--job", "another")
    assert web.asked(url) == asked


def test_another_jobs_refresh_keeps_the_name_and_a_new_owner_replaces_it(program, web):
    pages = {"/": HOME, "/about": ABOUT}
    web.crawl(web.site(pages), flag="--contacts")
    again = (*PLUMBERS, "--websites", "--refresh", "--older-than", "0h")
    program.run(*again)
    assert names(program) == [("Jane Roe", "Owner")]
    pages["/about"] = html("<h2>Ann Poe, President</h2>")
    program.run(*again)
    assert names(program) == [("Ann Poe", "President")]
    pages["/about"] = html("<p>We mend pipes.</p>")
    program.run(*again)
    assert names(program) == [(None, None)]


def test_a_visit_that_is_under_way_for_another_job_is_made_again_for_the_name(program, web):
    go_on = threading.Event()
    url = web.site({"/": lambda exchange: go_on.wait(60) and exchange.send(HOME), "/about": ABOUT})
    web.list(url)
    run = program.start(*PLUMBERS, "--websites", request_timeout=200)
    until(lambda: "/" in web.asked(url))
    program.run("add", *PLUMBERS, "--contacts", "--job", "names")
    go_on.set()
    run.wait()
    program.run("resume", "names")
    assert names(program) == [("Jane Roe", "Owner")]
