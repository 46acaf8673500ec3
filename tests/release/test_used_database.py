"""A database with months of a release's work in it opens whole, and its jobs end as asked."""

import csv
import json

from scrape_yp.practice.directory import Directory
from tests.harness import PLUMBERS, until
from tests.lists.conftest import edited
from tests.misbehaviours import Stall
from tests.release.conftest import only
from tests.websites.conftest import html, mailto, moved, server, web  # noqa: F401

TRADES = ("plumbers", "roofers", "bars")
NEW_PHONE = "+15125550000"


def everyone(program, script="run.py"):
    """By ypid, gone or not."""
    exports = (
        program.run("export", "-", "--format=jsonl", flag, script=script).out
        for flag in ("--gone", "--not-gone")
    )
    return {row["ypid"]: row for out in exports for row in map(json.loads, out.splitlines())}


def assert_keeps(then, now):
    assert {ypid: {name: now[ypid][name] for name in row} for ypid, row in then.items()} == then


def pages_read(program):
    return {path.rpartition("-")[2] for path in program.asked() if "/mip/" in path}


def leave_findings_changes_and_gone_businesses(web, released):  # noqa: F811
    program, town = web.program, web.program.site.directory
    joe, changing, dead, rephoned, *_, closed = town.results("/austin-tx/plumbers")
    pages = {"/": mailto("old@ann.example")}
    contact = html('<a href="mailto:joe@joes.example">Write</a> <a href="tel:5125550177">Call</a>')
    town.edits[joe]["website"] = web.site({"/": moved("/home"), "/home": contact})
    town.edits[changing]["website"] = web.site(pages)
    town.edits[dead]["website"] = web.closed()
    program.run(*PLUMBERS, "--websites", script=released)

    pages["/"] = mailto("new@ann.example")
    town.edits[rephoned]["phone"] = NEW_PHONE
    town.closed = {closed}
    program.run(*PLUMBERS, "--refresh", "--older-than", "0h", script=released)
    return joe, changing, dead, rephoned, closed


@only("685ce19")
def test_findings_changes_gone_businesses_and_jobs_with_exclusions(web, released, db):  # noqa: F811
    program = web.program
    program.settings["db"] = db
    town = program.site.directory = edited(Directory)(TRADES, ["Austin, TX"], 34)
    plumbers, roofers, bars = (town.results(f"/austin-tx/{trade}") for trade in TRADES)
    for n, ypid in enumerate(plumbers + roofers + bars):
        town.edits[ypid] = {"website": None, "phone": f"+1512472{n:04}"}
    joe, changing, dead, rephoned, closed = leave_findings_changes_and_gone_businesses(
        web, released
    )

    # A job that was only added. Its file is deleted, so the stored copy alone can narrow it.
    town.edits[bars[1]]["website"] = "https://www.oak.example/menu"
    (program.folder / "crm.csv").write_text(f"{town.listed(bars[0]).phone}\noak.example")
    flags = ("-c", "bars", "-l", "Austin, TX", "--details", "--exclude", "crm.csv")
    program.run("add", *flags, script=released)
    (program.folder / "crm.csv").unlink()

    # A job that is killed on its second page. Each page has businesses that have opted out.
    with_websites, opted_out = roofers[:2] + roofers[-2:], {*roofers[1:3], *roofers[-3:-1]}
    sites = {ypid: web.site({"/": mailto(f"r{ypid}@roofs.example")}) for ypid in with_websites}
    for ypid, url in sites.items():
        town.edits[ypid]["website"] = url
    (program.folder / "dnc.csv").write_text("\n".join(town.listed(y).phone for y in opted_out))
    program.site.break_(stall := Stall(), r"roofers\?page=2", times=1)
    flags = ("-c", "roofers", "-l", "Austin, TX", "--emails", "--exclude", "dnc.csv", "-o", "a.csv")
    run = program.start(*flags, "--only", script=released, request_timeout=99)
    stall.wait()
    until(lambda: program.sql("SELECT 1 FROM companies WHERE email LIKE ?", "%@roofs.example"))
    run.kill_all()
    stall.release()

    then = everyone(program, released)
    assert len(then) == 34 + 30
    assert (then[joe]["email"], then[dead]["website_status"]) == ("joe@joes.example", "dead")
    assert [c["new"] for ypid in (changing, rephoned) for c in then[ypid]["changes"]] == [
        ["new@ann.example"], NEW_PHONE,
    ]  # fmt: skip
    assert [ypid for ypid, row in then.items() if row["gone_at"]] == [closed]
    assert_keeps(then, everyone(program))

    jobs = json.loads(program.run("jobs", "--json").out)
    assert {job["name"]: job["state"] for job in jobs} == {
        "roofers in Austin, TX": "stopped",
        "plumbers in Austin, TX": "finished",
        "bars in Austin, TX": "waiting",
    }
    program.run("resume")
    with (program.folder / "a.csv").open(encoding="utf-8-sig", newline="") as file:
        written = {row["ypid"]: row["email"] for row in csv.DictReader(file)}
    assert written.keys() == set(roofers) - opted_out
    visited = {ypid for ypid, url in sites.items() if web.asked(url)}
    assert visited == sites.keys() - opted_out
    assert all(written[ypid] == f"r{ypid}@roofs.example" for ypid in visited)
    assert pages_read(program) == written.keys() - visited
    assert program.asked().count("/austin-tx/roofers") == 1
    assert "/austin-tx/bars" not in program.asked()

    program.run()
    assert pages_read(program) - written.keys() == set(bars[2:])
    assert_keeps({ypid: then[ypid] for ypid in plumbers}, everyone(program))
    program.assert_is_sound()
