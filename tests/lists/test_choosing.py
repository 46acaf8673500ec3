"""The filters, the same through every door, and the account of what they left out."""

import csv
import json
import re
from dataclasses import replace
from datetime import date

import openpyxl
import pytest

from scrape_yp import Project
from scrape_yp.dashboard.request_types import LeadFilter
from scrape_yp.db.lists.choice import choose
from scrape_yp.errors import InputError
from scrape_yp.export.destination import Destination
from scrape_yp.export.layouts import Layout
from scrape_yp.leads.chains import is_chain
from scrape_yp.report import left_out_lines
from scrape_yp.targets.filter_flags import FilterFlags, filter_of
from tests.export.test_export import leads
from tests.harness import PLUMBERS, stored_leads


def ypids(database, **flags):
    return "".join(lead.company.ypid for lead in stored_leads(database, None, filter_of(flags)))


def test_each_filter(database, store):
    store(
        {"phone": "(512) 555-0142", "rating": 4.5, "review_count": 9, "website": "a.example"},
        {"emails": ("a@b.example",), "years_in_business": 10, "website": "facebook.com/b"},
        {"phone": "(512) 555-0142", "rating": 3.0, "website": "c.localsearch.com"},
        {"name": "Subway", "review_count": 2},
        {"website": "a.example"},
    )
    assert ypids(database, has_phone=True) == "13"
    assert ypids(database, has_contact=True) == "123"
    assert ypids(database, min_years=10) == "2"
    assert ypids(database, min_rating=4.5) == "1"
    assert ypids(database, min_reviews=2) == "14"
    assert ypids(database, min_reviews=0) == "12345"
    assert ypids(database, website_is="none, Social") == "24"
    assert ypids(database, website_is=["directory", "dead"]) == "3"
    assert ypids(database, no_chains=True) == "1235"
    assert ypids(database, unique_by=["domain", "phone"]) == "124"
    assert ypids(database, limit=2, has_website=True) == "12"


@pytest.mark.parametrize(
    ("flags", "says"),
    [
        ({"website_is": "broken"}, "Give none, own"),
        ({"min_rating": 45}, "Give 0 to 5"),
        ({"min_rating": float("nan")}, "Give 0 to 5"),
        ({"limit": 0}, "--limit cannot be 0"),
        ({"gone": True, "not_gone": True}, "both --gone and --not-gone"),
        ({"include_gone": True, "not_gone": True}, "but not both"),
        ({"changed_since": "last month"}, "--changed-since cannot be"),
    ],
)
def test_a_bad_filter_is_refused(flags, says):
    with pytest.raises(InputError, match=says):
        filter_of(flags)


def test_the_dashboard_has_every_filter():
    assert set(LeadFilter.__struct_fields__) == {*FilterFlags, "q"} - {"search"}


@pytest.mark.parametrize(
    ("name", "state", "domain", "expected"),
    [
        ("McDonald's #1234", "TX", None, True),
        ("SERVPRO of North Austin", "TX", "servpronorthaustin.com", True),
        ("John Smith - Insurance Agent", "TX", "statefarm.com", True),
        ("Roto-Rooter Plumbing & Water Cleanup", "TX", None, True),
        ("Bank of America", None, None, True),
        ("State Farm Insurance - Bob Ray", "TX", None, True),
        ("Chase of Texas Plumbing", "TX", None, False),
        ("Pilot in Command Aviation", "TX", "pilotincommand.example", False),
        ("Wawa", "FL", None, True),
        ("Wawa", "TX", None, False),
        ("McDonald Plumbing", "TX", None, False),
        ("Subway Tile & Stone", "TX", None, False),
        ("Shell", "TX", "beach-boutique.example", False),
    ],
)
def test_the_table_of_brands(name, state, domain, expected):
    assert is_chain(name, state, domain, ()) is expected


def test_the_stored_data_shows_chains_that_no_table_has(database, store):
    def branches(domain, *places):
        return [{"website": domain, "street": "1 A St", "city": c, "state": s} for c, s in places]

    store(
        *branches("big.example", ("Waco", "TX"), ("Tulsa", "OK"), ("Reno", "NV")),
        *branches("local.example", ("Waco", "TX"), ("Hewitt", "TX"), ("Lorena", "TX")),
    )
    assert [lead.chain for lead in stored_leads(database)] == [True] * 3 + [False] * 3
    assert ypids(database, no_chains=True) == "456"


def test_three_doors_give_one_list_and_the_account_adds_up(program, town):
    flags = ("--has-phone", "--min-years", 5, "--website-is", "own", "--merge", "--limit", 7)
    program.run(*PLUMBERS, "--details", "--min-years", 30)
    said = program.run(*PLUMBERS, *flags, "--has-email", "-o", "a.jsonl").out
    written = list(map(json.loads, (program.folder / "a.jsonl").read_text().splitlines()))
    keywords = {"has_phone": True, "min_years": 5, "website_is": "own", "merge": True, "limit": 7}
    project = Project(program.data, base_url=program.site.url)
    assert written == program.exported(*flags, "--has-email") != []
    assert written == list(project.leads(**keywords, has_email=True))
    (account,) = re.findall(r"^The list has (\d+) of 45 businesses. (.*)", said, re.MULTILINE)
    counts = map(int, re.findall(r"(\d+) (?:have|has|are|is) ", account[1]))
    assert int(account[0]) == len(written) == 45 - sum(counts)


def test_the_command_that_the_account_names_looks_into_the_rest(program, town):
    program.run(*PLUMBERS)
    town.edits = {ypid: {"website": None} for ypid in town.results("/austin-tx/plumbers")}
    with_site = sum(bool(row["website"]) for row in program.exported())
    said = program.run("export", "a.csv", "--has-email", "--no-website").out
    assert f"{with_site} have a website, {45 - with_site} have no e-mail address" in said
    assert f"({45 - with_site} never looked into: repeat the search that found them" in said
    program.run("crawl", "--emails", "--no-website")
    assert "never" not in program.run("export", "a.csv", "--has-email", "--no-website").out


def test_an_empty_list_says_what_became_of_the_file(program, town):
    program.run(*PLUMBERS, "-o", "a.csv", "-o", "new-{date}.csv")
    assert (program.folder / f"new-{date.today()}.csv").exists()
    assert "{date}" in program.sql("SELECT recipe FROM runs")[0][0]
    assert "new-{date}.csv" in program.run("resume", "--gone").out
    assert len((program.folder / "a.csv").read_text().splitlines()) == 46
    assert "the file was emptied" in program.run("export", "a.csv", "--gone").out


def table(path):
    if path.suffix == ".xlsx":
        return list(map(list, openpyxl.load_workbook(path).active.values))
    return list(csv.reader(path.read_text("utf-8-sig").splitlines()))


@pytest.mark.parametrize("name", ["a.csv", "a.xlsx"])
def test_columns_come_in_the_order_and_under_the_headings_given(tmp_path, name):
    layout = Layout.parse("zip, Name=Company name,phone,name=Again", None)
    Destination.parse(str(tmp_path / name), layout=layout).write(leads(["Joe"]))
    assert table(tmp_path / name) == [
        ["zip", "Company name", "phone", "Again"], ["02138", "Joe", "(512) 555-0142", "Joe"],
    ]  # fmt: skip


@pytest.mark.parametrize(
    ("name", "columns", "crm", "says"),
    [
        ("a.csv", "name,phon", None, "Did you mean phone"),
        ("a.csv", "name=A,phone=A", None, 'are headed "A"'),
        ("a.csv", " ,", None, "No column is named"),
        ("a.csv", "name", "hubspot", "Drop it"),
        ("a.csv", None, "zoho", "salesforce or mail"),
        ("a.xlsx", None, "salesforce", "End the name with .csv"),
    ],
)
def test_a_bad_layout_is_refused(tmp_path, name, columns, crm, says):
    with pytest.raises(InputError, match=says):
        Destination.parse(str(tmp_path / name), layout=Layout.parse(columns, crm))


def test_hubspot_gets_one_sheet_and_each_domain_once(database, store, tmp_path):
    store({"website": "a.example"}, {"website": "a.example/waco", "city": "Waco"})
    destination = Destination.parse(str(tmp_path / "a.xlsx"), layout=Layout.parse(None, "HubSpot"))
    said = destination.write(stored_leads(database)).lines
    assert openpyxl.load_workbook(tmp_path / "a.xlsx").sheetnames == ["Leads"]
    assert [row[:2] for row in table(tmp_path / "a.xlsx")] == [
        ["Company name", "Company domain name"], ["Joe's Plumbing", "a.example"],
        ["Joe's Plumbing", None],
    ]  # fmt: skip
    assert "blank in 1 row" in said[-1]


def two_to_a_file(path):
    layout = Layout.parse(None, "salesforce")
    layout = replace(layout, audience=replace(layout.audience, most_rows=2))
    return Destination.parse(str(path), layout=layout)


@pytest.mark.parametrize("count", [2, 4, 5])
def test_salesforce_gets_last_names_and_files_that_it_can_take(tmp_path, count):
    names = list("ABCDE")[:count]
    done = two_to_a_file(tmp_path / "a.csv").write(leads(names))
    files = [table(tmp_path / name) for name in ("a.csv", "a-2.csv", "a-3.csv")[: -(-count // 2)]]
    rows = [dict(zip(file[0], row, strict=True)) for file in files for row in file[1:]]
    assert [row["Company"] for row in rows] == names
    assert all(row["Last Name"] and row["Postal Code"] for row in rows)
    assert (done.rows, len(list(tmp_path.glob("*.csv")))) == (count, len(files))


def test_the_parts_that_a_longer_export_left_are_named_and_kept(tmp_path):
    destination = two_to_a_file(tmp_path / "a.csv")
    assert "no part" not in str(destination.write(leads(list("ABCDEFG"))).lines)
    (tmp_path / "a-2.csv").unlink()
    told = destination.write(leads(list("A"))).lines
    assert [line for line in told if "no part" in line] == [
        f"{tmp_path / name} is no part of this export. It was left as it is."
        for name in ("a-3.csv", "a-4.csv")
    ]
    assert len(table(tmp_path / "a-4.csv")) == 2


def test_an_interrupted_export_names_the_parts_that_it_has_replaced(tmp_path):
    def interrupted():
        yield from leads(list("ABC"))
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt) as stop:
        two_to_a_file(tmp_path / "a.csv").write(interrupted())
    wrote, stopped = stop.value.__notes__
    assert wrote == f"Wrote 2 businesses to {tmp_path / 'a.csv'}."
    assert stopped.startswith("Stopped before the export was whole.")
    assert [file.name for file in tmp_path.glob("*.csv")] == ["a.csv"]


def test_an_export_says_which_of_its_areas_towns_had_no_search(program, town):
    program.run(*PLUMBERS)
    area = ("--near", "Austin, TX", "--miles", 20)
    assert "had no search, such as Round Rock, TX" in program.run("export", "a.csv", *area).out
    assert "takes one place" in program.run("export", "a.csv", *area, *area, expect=2).err


def test_an_areas_export_counts_the_rows_that_no_zip_places_in_it(database, store):
    twin = {"phone": "(512) 555-0142"}
    store({"zip": "78701"}, {"name": "Ace"}, twin, twin | {"zip": "78701"})

    def said(**flags):
        filters = filter_of(flags)
        return str(
            list(
                left_out_lines.lines(database, None, filters, choose(database, None, filters), str)
            )
        )

    assert "2 in the list have no ZIP code" in said(county="Travis, TX")
    assert "1 in the list has no ZIP code" in said(county="Travis, TX", merge=True)
    assert "ZIP" not in said()


def test_the_estimate_for_details_includes_what_queued_searches_will_find(program):
    program.run("add", *PLUMBERS)
    assert "1 search may take 16 min" in program.run("add", "--details", rate=10).out
