"""A job delivers each business once."""

import pytest

from scrape_yp import Project, ScrapeError
from scrape_yp.practice import faults
from tests.crawl.test_disk import room_for
from tests.deliveries.conftest import ACME, names_in, sheet, with_street, ypids_in
from tests.harness import FIRST_PAGE, PLUMBERS
from tests.jobs.conftest import jobs, rows_in


def deliver(program, name, *flags, job="acme"):
    program.run("deliver", job, name, *flags)
    return ypids_in(program.folder / name)


def test_each_job_delivers_each_business_once_and_says_what_is_waiting(program, town, db):
    program.settings["db"], every = db, town.results(FIRST_PAGE)
    program.run(*ACME)
    program.run(*PLUMBERS, "--job", "brio")
    assert deliver(program, "1.csv", "--limit", 30) == every[:30]
    acme = jobs(program)["acme"]
    assert (acme["leads"], acme["undelivered"]) == (45, 15)
    assert [(d["number"], d["leads"], d["file"]) for d in acme["deliveries"]] == [
        (1, 30, str(program.folder / "1.csv"))
    ]
    assert f"30 leads  {program.folder / '1.csv'}" in program.run("jobs").out

    program.run("add", *ACME, "--has-phone")
    program.run("jobs", "--rename", "acme", "Acme Ltd")
    assert deliver(program, "2.jsonl", job="acme ltd") == every[30:]
    assert "no new leads" in program.run("deliver", "acme ltd", "3.csv").out
    assert not (program.folder / "3.csv").exists()
    assert deliver(program, "brio.csv", job="brio") == every
    assert "record of its 1 delivery" in program.run("jobs", "--delete", "brio").out


def test_bad_input_changes_nothing(program, town):
    program.run(*ACME)
    (taken := program.folder / "taken.csv").write_text("sent")
    for arguments, cause in [
        (("acne", "a.csv"), 'Did you mean "acme"'),
        (("acme", "taken.csv"), "exists already"),
        (("acme", "-"), "needs a file"),
        (("acme", "no/a.csv"), "does not exist"),
        (("acme", "a.csv", "--again", 1), "has no delivery 1"),
        (("acme", "a.csv", "--left-out", "a.csv"), "own file"),
    ]:
        assert cause in program.run("deliver", *arguments, expect=2).err
    for name in ("a.csv", "a.xlsx"):
        full = program.run("deliver", "acme", name, popen=room_for(5000), expect=3)
        assert "full" in full.err
    asked = len(program.asked())
    assert "exists already" in program.run("rerun", "acme", "--deliver", taken, expect=2).err
    assert len(program.asked()) == asked
    assert taken.read_text() == "sent"
    assert list(program.folder.glob("*a.*")) == []
    assert jobs(program)["acme"]["undelivered"] == 45


def test_nothing_writes_over_a_delivery(program, town):
    program.run(*ACME)
    sent = deliver(program, "sent.csv", "--limit", 5)
    for command in (("export",), ("resume", "-o"), ("export", "b.csv", "--left-out")):
        assert "is a delivery" in program.run(*command, "sent.csv", expect=2).err
    (program.folder / "sent.csv").rename(program.folder / "moved.csv")
    assert "is a delivery" in program.run("export", "moved.csv", expect=2).err
    assert ypids_in(program.folder / "moved.csv") == sent


def test_a_jobs_own_file_is_no_delivery_for_having_the_same_rows(program, town):
    program.run(*ACME, "--merge", "-o", "a.csv")
    deliver(program, "sent.csv")
    assert (program.folder / "a.csv").read_bytes() == (program.folder / "sent.csv").read_bytes()
    program.run("resume", "acme")


def test_the_hint_at_a_goal_leaves_its_file_alone(program):
    said = program.run(*PLUMBERS, "--limit", 10, "-o", "a.csv").out
    assert "resume --limit 20 'plumbers in Austin, TX' -o a2.csv" in said


def test_a_business_that_comes_back_or_has_a_twin_is_not_sold_twice(program, town):
    closing, returning, one, twin, newcomer = with_street(town)[:5]
    town.closed = {returning.ypid, twin.ypid, newcomer.ypid}
    program.run(*ACME)
    deliver(program, "1.csv")
    same = ("name", "street", "city", "zip", "website")
    town.edits = {
        returning.ypid: {name: getattr(closing, name) for name in same},
        twin.ypid: {name: getattr(one, name) for name in ("phone", "street", "city", "zip")},
    }
    town.closed = {closing.ypid}
    program.run("rerun", "acme", "--deliver", "2.csv")
    assert ypids_in(program.folder / "2.csv") == [newcomer.ypid]


@pytest.mark.parametrize("kept", ["name", "phone", "street"])
def test_one_that_returns_with_only_its_website_and_one_thing_more_is_known(program, town, kept):
    sent, leaving, *others = [each for each in with_street(town) if each.website][:5]
    town.closed = {each.ypid for each in others}
    program.run(*ACME)
    program.run("opt-out", leaving.phone)
    deliver(program, "1.csv")
    town.closed = {sent.ypid, leaving.ypid}
    town.edits = {
        new.ypid: {name: getattr(old, name) for name in (kept, "website")}
        for old, new in zip((sent, leaving), others, strict=False)
    }
    program.run("rerun", "acme", "--deliver", "2.csv")
    assert ypids_in(program.folder / "2.csv") == [others[2].ypid]
    program.run("deliver", "acme", "again.csv", "--again", 1)
    (row,) = (r for r in rows_in(program.folder / "again.csv") if sent.ypid in r["merged_ypids"])
    assert row["ypid"] == others[0].ypid


def test_unique_by_holds_across_deliveries(program, town):
    first, *_, last = town.results(FIRST_PAGE)
    town.edits = {ypid: {"phone": "+18005550100"} for ypid in (first, last)}
    program.run(*ACME, "--unique-by", "phone")
    assert first in deliver(program, "1.csv", "--limit", 5)
    assert len(rest := deliver(program, "2.csv")) == len(program.exported("--job", "acme")) - 5
    assert last not in rest


def test_again_writes_the_same_businesses_but_those_that_opted_out(program, town):
    program.run(*ACME)
    first = deliver(program, "1.csv", "--limit", 10)
    deliver(program, "2.csv", "--limit", 10)
    town.closed = {first[0]}
    program.run("rerun", "acme")
    program.run("opt-out", town.business(first[1]).phone)
    said = program.run("deliver", "acme", "copy.csv", "--again", 1).out
    assert "1 has since opted out" in said
    assert ypids_in(program.folder / "copy.csv") == [first[0], *first[2:]]
    assert len(jobs(program)["acme"]["deliveries"]) == 2


def test_a_goal_job_goes_on_down_its_list_and_only_then_starts_again(program, town):
    every = town.results(FIRST_PAGE)
    town.closed = {every[3]}
    program.run("add", *ACME, "--limit", 20)
    asked = []
    for week in range(1, 5):
        town.closed = set() if week == 3 else town.closed
        program.run("rerun", "acme", "--deliver", f"{week}.csv")
        asked.append(len(program.asked()))
    assert asked == [1, 2, 4, 6]
    weeks = [ypids_in(program.folder / f"{week}.csv") for week in (1, 2, 3)]
    assert list(map(len, weeks)) == [20, 20, 5]
    assert sorted(ypid for week in weeks for ypid in week) == sorted(every)
    assert not (program.folder / "4.csv").exists()


def test_a_goal_counts_businesses_and_not_their_listings(program, town):
    listed = with_street(town)
    same = ("name", "phone", "street", "city", "zip")
    town.edits = {each.ypid: {n: getattr(listed[0], n) for n in same} for each in listed[1:4]}
    program.run(*ACME, "--limit", 30)
    program.run("deliver", "acme", "1.csv")
    assert len(rows_in(program.folder / "1.csv")) == 30


def test_a_crawl_that_stops_early_delivers_nothing(program, town):
    program.run("add", *ACME, "--details")
    program.site.break_(faults.status(503), "/mip/")
    said = program.run("rerun", "acme", "--deliver", "a.csv", give_up_after=0.5, expect=3).out
    assert "Nothing was delivered" in said
    assert jobs(program)["acme"]["deliveries"] == []


def test_the_summary_names_earlier_leads_that_have_gone_or_changed(program, town):
    closing, moving, rated, leaving, relisted, successor, newcomer = with_street(town)[:7]
    town.closed = {successor.ypid, newcomer.ypid}
    program.run(*ACME)
    program.run("deliver", "acme", "1.xlsx")
    same = {name: getattr(relisted, name) for name in ("name", "street", "zip", "website")}
    town.closed = {closing.ypid, relisted.ypid}
    town.edits = {
        moving.ypid: {"phone": "+15125550000"}, rated.ypid: {"street": f"{rated.street}."},
        leaving.ypid: {"phone": "+15125550001"}, successor.ypid: same | {"phone": "+15125550002"},
    }  # fmt: skip
    program.run("opt-out", leaving.phone)
    program.run("rerun", "acme", "--deliver", "2.xlsx")
    assert names_in(program.folder / "2.xlsx") == [newcomer.name]
    summary = sheet(program.folder / "2.xlsx", "Summary")
    facts = {row[0]: row[1] for row in summary}
    assert (facts["Delivery"], facts["Leads"], facts["In earlier deliveries"]) == (
        "Number 2 for acme", 1, 43,
    )  # fmt: skip
    updates = summary[[row[0] for row in summary].index("Business") + 1 :]
    assert {row[0]: (row[1].partition(" (")[0], row[2]) for row in updates} == {
        closing.name: ("No longer listed", ""),
        moving.name: ("Changed its phone", "(512) 555-0000"),
        relisted.name: ("Changed its phone", "(512) 555-0002"),
    }


def test_project_does_the_same(program, town, monkeypatch):
    monkeypatch.chdir(program.folder)
    project = Project(**program.settings)
    project.add(job="acme", categories="plumbers", places="Austin, TX", limit=10, sort="name")
    assert project.rerun("acme", deliver="1.xlsx").exit_code == 0
    assert project.deliver("acme", "2.xlsx", limit=5, left_out="why.csv") == 5
    assert project.deliver("acme", "copy.xlsx", again=1) == 10
    assert names_in("copy.xlsx") == names_in("1.xlsx")
    listed = [town.business(ypid).name for ypid in town.results(FIRST_PAGE)[:30]]
    assert names_in("1.xlsx") + names_in("2.xlsx") == sorted(listed, key=str.casefold)[:15]
    assert len(rows_in(program.folder / "why.csv")) == 25
    assert project.jobs()[0]["undelivered"] == 15
    with pytest.raises(ScrapeError, match="limit cannot be 0"):
        project.deliver("acme", "3.xlsx", limit=0)
