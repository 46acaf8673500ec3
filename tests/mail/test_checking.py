"""`--check-emails`, in whole crawls."""

import json
import signal
import sqlite3
from contextlib import closing

import dns.rcode
import pytest

from tests.harness import FIRST_PAGE, PLUMBERS, until
from tests.jobs.conftest import jobs, rows_in
from tests.mail.conftest import WORKS
from tests.websites.conftest import html

CHECKED = (*PLUMBERS, "--websites", "--check-emails")


def showing(web, *emails):
    links = "".join(f'<p><a href="mailto:{email}">Write</a></p>' for email in emails)
    return web.site({"/": html(links)})


def test_a_dead_domain_is_marked_and_gives_way_to_another_address(program, web, names, db):
    program.settings["db"] = db
    web.list(
        showing(web, "info@good.example"),
        showing(web, "info@lapsed.example"),
        showing(web, "info@lapsed.example", "joe@good.example"),
    )
    program.run(*PLUMBERS, "--websites")
    assert [row["email_status"] for row in program.exported()] == [None] * 3
    assert not names.asked

    said = program.run(*CHECKED).text
    assert "Of 2 e-mail domains, 1 can take mail and 1 cannot." in said
    rows = program.exported()
    assert [(row["email"], row["email_status"], row["dead_emails"]) for row in rows] == [
        ("info@good.example", "domain_ok", []),
        ("info@lapsed.example", "domain_dead", ["info@lapsed.example"]),
        ("joe@good.example", "domain_ok", ["info@lapsed.example"]),
    ]
    assert [row["ypid"] for row in program.exported("--mailable")] == [
        rows[0]["ypid"], rows[2]["ypid"],
    ]  # fmt: skip
    assert {name for name, _ in names.asked} == {
        "good.example", "lapsed.example", "mx.provider.example",
    }  # fmt: skip


def test_the_next_run_asks_only_for_what_is_unknown_or_old(program, web, names, zone):
    zone["ill.example"] = dns.rcode.SERVFAIL
    web.list(showing(web, "a@good.example"), showing(web, "b@ill.example"))
    assert "1 will be asked again" in program.run(*CHECKED).text
    assert [row["email_status"] for row in program.exported("--mailable")] == [
        "domain_ok",
        "unknown",
    ]

    zone["ill.example"] = WORKS
    names.asked.clear()
    program.run("resume")
    assert ("good.example", "MX") not in names.asked
    assert {row["email_status"] for row in program.exported()} == {"domain_ok"}

    del zone["ill.example"]
    age_answers(program)
    program.run("resume")
    assert [row["email_status"] for row in program.exported()] == ["domain_ok", "domain_dead"]

    names.records_of = lambda name: dns.rcode.NXDOMAIN
    age_answers(program)
    assert "the fault may be ours" in program.run("resume", "--quiet").text
    assert [row["email_status"] for row in program.exported()] == ["domain_ok", "domain_dead"]


def age_answers(program):
    with closing(sqlite3.connect(program.database)) as connection, connection:
        connection.execute("UPDATE mail_domains SET checked_at = checked_at - 30 * 86400")


def test_a_job_that_was_added_is_checked_by_the_crawl_that_works_the_queue(program, web, names):
    web.list(showing(web, "a@good.example"))
    program.run("add", *CHECKED)
    program.run("crawl")
    assert [row["email_status"] for row in program.exported()] == ["domain_ok"]


def test_a_goal_of_mailable_leads_is_still_met_when_some_domains_are_dead(
    program, town, names, zone
):
    for n, ypid in enumerate(town.results(FIRST_PAGE)):
        town.edits[ypid] = {"emails": (f"info@d{n}.example",), "website": None}
        zone[f"d{n}.example"] = WORKS if n % 2 else dns.rcode.NXDOMAIN
    goal = "--emails", "--check-emails", "--mailable", "--limit", 6
    program.run(*PLUMBERS, *goal, "-o", "out.csv")
    assert [row["email_status"] for row in rows_in(program.folder / "out.csv")] == ["domain_ok"] * 6


@pytest.mark.parametrize("number", [signal.SIGKILL, signal.SIGINT])
def test_a_check_that_is_stopped_carries_on_where_it_was(program, web, names, number):
    emails = [f"info@d{n}.example" for n in range(450)]
    web.list(None)
    program.run(*PLUMBERS, "--job", "a")
    with closing(sqlite3.connect(program.database)) as connection, connection:
        connection.execute("UPDATE companies SET emails = ?", [json.dumps(emails)])
    held = [True]
    names.records_of = lambda name: (
        None if held and name == "d200.example" else {"A": ["192.0.2.1"]}
    )
    run = program.start(*PLUMBERS, "--job", "a", "--check-emails")
    until(lambda: ("d200.example", "MX") in names.asked)
    run.signal_group(number)
    held.clear()
    assert run.wait().code != 0
    names.asked.clear()

    assert "Of 450 e-mail domains, 450 can take mail" in program.run("resume", "a").text
    assert not {(f"d{n}.example", "MX") for n in range(200)} & set(names.asked)
    assert jobs(program)["a"]["state"] == "finished"
