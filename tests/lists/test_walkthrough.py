"""The walkthrough's three jobs, with its very commands, one after the other."""

import contextlib
import csv
import re
import shlex
import sqlite3
from datetime import date

import openpyxl

from scrape_yp.practice.region import Region
from scrape_yp.practice.websites import Websites
from tests.harness import ROOT
from tests.lists.conftest import edited

JOBS = re.findall(r"```sh\n(.*?)```", (ROOT / "docs/walkthrough.md").read_text(), re.DOTALL)


def run(program, job):
    for line in job.splitlines():
        program.run(*shlex.split(line.removeprefix("scrape-yp")))


def column(program, name, heading):
    headings, *rows = openpyxl.load_workbook(program.folder / name)["Leads"].values
    return [row[headings.index(heading)] for row in rows]


def test_the_three_jobs(web):
    program, websites = web.program, Websites(web.server, 30)
    region = edited(Region)(["roofers", "plumbers"], "TX", websites=websites)
    program.site.directory = region
    downtown = [b for b in map(region.business, region.results("/waco-tx/roofers")[2:40]) if b.zip]
    chain, twin, other_twin, closing, renumbered, newcomer, known = downtown[:7]
    region.edits = {
        chain.ypid: {"name": "Mr. Rooter", "website": None},
        other_twin.ypid: {k: getattr(twin, k) for k in ("phone", "street", "city", "zip")},
    }
    region.closed = {newcomer.ypid, known.ypid}

    run(program, JOBS[0])
    with (program.folder / "crm.csv").open(encoding="utf-8-sig", newline="") as file:
        crm = {row["Company name"]: row for row in csv.DictReader(file)}
    assert (twin.name in crm) != (other_twin.name in crm)
    assert "Mr. Rooter" not in crm
    assert not any(path.endswith(chain.ypid) for path in program.asked())
    assert sum(bool(row["Email"]) for row in crm.values()) > 0.7 * len(crm) > 50

    run(program, JOBS[1])
    truth = [websites.visited(region.business(row["ypid"])) for row in program.exported()]
    siteless = {b.name for b in truth if b.website_status in (None, "dead", "parked")}
    unsure = {twin.name, other_twin.name}
    assert set(column(program, "prospects.xlsx", "Business")) - unsure == siteless - unsure - {
        "Mr. Rooter"
    }
    assert {"dead", "parked"} < set(column(program, "prospects.xlsx", "website_status"))

    with contextlib.closing(sqlite3.connect(program.database)) as stored, stored:
        stored.execute("UPDATE companies SET first_seen = first_seen - 30 * 86400")
    region.closed = {closing.ypid}
    region.edits |= {renumbered.ypid: {"phone": "+12545550000"}, known.ypid: {"phone": twin.phone}}
    region.edits[newcomer.ypid] = {"phone": "+12545550001"}
    run(program, JOBS[2])
    new, changed, gone = (f"{name}-{date.today()}.xlsx" for name in ("new", "changed", "gone"))
    assert newcomer.name in column(program, new, "name")
    assert known.name not in column(program, new, "name")
    assert column(program, changed, "name") == [renumbered.name]
    assert column(program, gone, "name") == [closing.name]
