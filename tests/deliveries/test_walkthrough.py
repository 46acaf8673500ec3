"""The walkthrough's month, with its very commands, one after the other."""

import re
import shlex
from datetime import date

from scrape_yp.practice.region import Region
from scrape_yp.practice.websites import Websites
from tests.deliveries.conftest import names_in, sheet
from tests.harness import ROOT
from tests.jobs.conftest import age, rows_in
from tests.lists.conftest import edited

STEPS = re.findall(r"```sh\n(.*?)```", (ROOT / "docs/walkthrough.md").read_text(), re.DOTALL)
CLIENTS, UNSUBSCRIBE, THIRD_CLIENT, WEEKLY, NEXT_MONTH, PROSPECTS = STEPS


def run(program, step):
    lines = (shlex.split(line.removeprefix("scrape-yp")) for line in step.splitlines())
    return [program.run(*line).out for line in lines][-1]


def test_after_a_job_is_named_no_step_has_over_two_flags():
    lines = [line for step in STEPS[:-1] for line in step.splitlines() if "--job" not in line]
    assert max(len(re.findall(r" --?\w", line)) for line in lines) <= 2


def test_an_agencys_month(web):
    program, websites, folder = web.program, Websites(web.server, 30), web.program.folder
    region = program.site.directory = edited(Region)(["roofers", "plumbers"], "TX", websites)

    def with_email(path):
        return [b for b in map(region.business, region.results(path)[2:40]) if b.zip and b.emails]

    chain, twin, other_twin, closing, renumbered, newcomer, caller = with_email("/waco-tx/roofers")[
        :7
    ]
    writer, listed = with_email("/dallas-tx/plumbers")[:2]
    region.edits = {
        chain.ypid: {"name": "Mr. Rooter", "website": None},
        other_twin.ypid: {k: getattr(twin, k) for k in ("phone", "street", "city", "zip")},
        caller.ypid: {"phone": "+12545550142"},
        writer.ypid: {"emails": ("joe@joes.example",), "website": None},
    }
    region.closed = {newcomer.ypid}

    run(program, CLIENTS)
    acme = names_in(folder / "acme-december.xlsx")
    brio = [row["Company name"] for row in rows_in(folder / "brio-december.csv")]
    assert (twin.name in acme) != (other_twin.name in acme)
    assert {*acme, "Mr. Rooter"} < set(brio)
    assert "Mr. Rooter" not in acme
    assert len(set(program.asked())) == len(program.asked())

    (folder / "unsubscribed.csv").write_text(f"Name,Phone\nPat,{listed.phone}\n")
    run(program, UNSUBSCRIBE)
    run(program, THIRD_CLIENT)
    cora = []
    for week in range(3):
        run(program, WEEKLY)
        file = (folder / f"cora-{date.today()}.xlsx").rename(folder / f"week-{week}.xlsx")
        assert [bool(row[3]) for row in sheet(file)[1:]] == [True] * 100
        cora += names_in(file)
        age(program, 7)
    assert len(set(cora)) == 300
    assert {writer.name, listed.name}.isdisjoint(cora)

    region.closed = {closing.ypid}
    region.edits |= {
        b.ypid: {"phone": f"+1254555000{n}"} for n, b in enumerate((renumbered, caller))
    }
    assert "Deliveries of cora" in run(program, NEXT_MONTH)
    assert names_in(folder / "acme-january.xlsx") == [newcomer.name]
    assert [row["Company name"] for row in rows_in(folder / "brio-january.csv")] == [newcomer.name]
    summary = sheet(folder / "acme-january.xlsx", "Summary")
    updates = [(row[0], row[1].partition(" (")[0]) for row in summary[-3:]]
    assert set(updates) == {
        ("Business", "What has happened"),
        (closing.name, "No longer listed"),
        (renumbered.name, "Changed its phone"),
    }

    run(program, PROSPECTS)
    prospects = set(names_in(folder / "prospects.xlsx"))
    rows = program.exported("--merge")
    assert {r["name"] for r in rows if r["website_status"] in ("dead", "parked")} < prospects
    assert prospects < {r["name"] for r in rows if r["website_status"] != "live"}
