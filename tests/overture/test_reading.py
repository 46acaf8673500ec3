"""Which of Overture's places a job gets, how they are cleaned, and what is fetched for them."""

import os
import subprocess
import sys

import openpyxl
import pyarrow
import pytest
from pyarrow import parquet

from scrape_yp import Project
from scrape_yp.practice.overture import table_of
from tests.harness import ROOT
from tests.jobs.conftest import jobs
from tests.overture.conftest import (
    ACME,
    OVERTURE,
    names,
    names_of,
    place,
    places,
    publish,
    stretches,
)


def test_real_rows_among_others_give_what_a_plain_filter_gives(program, store, sample):
    real = parquet.read_table(sample)
    elsewhere = [
        *places(400, "78701", "lawyers"), *places(400, "98101", "dentists"), *places(400, "80202"),
    ]  # fmt: skip
    far = pyarrow.Table.from_pylist(elsewhere, real.schema)
    store.publish(pyarrow.concat_tables([far[:800], real, far[800:]]), far[:800], rows_a_group=400)
    program.run("-c", "lawyers", "-c", "dentists", "-l", "Boulder, CO", *OVERTURE, "--job", "acme")
    wanted = {"attorney_or_law_firm", "dental_clinic"}
    expected = [
        f"overture:{row['id']}"
        for row in real.to_pylist()
        if row["taxonomy"] and wanted & set(row["taxonomy"]["hierarchy"] or ())
    ]
    rows = program.exported("--job", "acme")
    found = [ypid for row in rows for ypid in row["merged_ypids"] or [row["ypid"]]]
    assert sorted(found) == sorted(expected)
    assert len(expected) > 30
    assert {(row["city"], row["state"]) for row in rows} == {("Boulder", "CO")}
    assert program.site.requests == []


def test_one_pass_serves_every_trade_and_town_and_reads_only_what_it_needs(program, store, db):
    program.settings["db"] = db
    ours = [*places(10), *places(10, trade="roofers"), *places(10, "78664")]
    table = table_of([*ours, *places(10, trade="dentists"), *places(40, "79901")])
    padding = pyarrow.array([os.urandom(30_000) for _ in range(len(table))])
    store.publish(
        table.set_column(1, "geometry", padding), table_of(places(10, "98101")), rows_a_group=10
    )
    both = "-c", "plumbers", "-c", "roofers", "-l", "Austin, TX", "-l", "Round Rock, TX"
    program.run(*both, *OVERTURE)
    assert names(program) == names_of(ours)
    assert names(program, "-c", "plumbers", "-l", "Round Rock, TX") == names_of(ours[20:])
    assert len(set(stretches(store))) == len(stretches(store)) == 3 + 4 * 2
    assert sum(end - start for start, end in stretches(store)) < 100_000
    assert not any("part-1" in each.path for each in store.requests)
    assert program.site.requests == []


@pytest.mark.parametrize(
    ("where", "expected"),
    [
        (("-l", "78701"), "ABDE"),
        (("--near", "Austin, TX", "--miles", 22), "ABCDE"),
        (("--near", "78701", "--miles", 2), "ADE"),
        (("--county", "Williamson, TX"), "C"),
        (("--state", "TX", "--min-population", 500_000), "ABDEF"),
        (("--state", "TX", "--all-towns"), "ABCDEF"),
    ],
)
def test_every_kind_of_place_and_area(program, store, where, expected):
    def abroad(country, region):
        address = {"locality": "Austin", "region": region, "country": country}
        return place("Abroad", columns={"addresses": [address]})

    publish(
        store, place("A"), place("B", "78753", city="AUSTIN", zip="78753-1234", state="US-TX"),
        place("C", "78664"), place("D", city=None, state=None), place("E", city="?", zip="x"),
        place("F", "79901"), place("Elsewhere", "55912"), abroad("MX", "TX"), abroad("CA", None),
        place("No address", columns={"addresses": None}),
        place("No trade", columns={"taxonomy": None}),
    )  # fmt: skip
    program.run("-c", "plumbers", *where, *OVERTURE, "--job", "acme")
    assert "".join(names(program, "--job", "acme")) == expected


def test_rows_are_cleaned_as_the_directorys_are(program, store):
    messy = {
        "phones": ["", None, "512", "15125550142", "5125550143"],
        "websites": ["", "https://facebook.com/joes", "WWW.Joes.example/?utm_source=gmb"],
        "emails": ["", "filler@godaddy.com", "Joe@Joes.example"],
        "confidence": float("nan"),
    }
    publish(
        store, place("Joe's\x1b[2J  Plumbing", city="AUSTIN", zip="78701-1234", columns=messy),
        place("Closed", columns={"operating_status": "permanently_closed"}),
        place("Resting", confidence=0.2, columns={"operating_status": "temporarily_closed"}),
        place("Branch", columns={"brand": {"names": {"primary": "Pipes R Us"}}}), place(" "),
    )  # fmt: skip
    program.run(*ACME, *OVERTURE)
    (joe,) = program.exported("--search", "joe")
    expected = {
        "name": "Joe's[2J Plumbing", "phone": "+15125550142", "extra_phones": ["+15125550143"],
        "website": "http://www.joes.example", "domain": "joes.example",
        "social_links": ["https://facebook.com/joes"], "emails": ["joe@joes.example"],
        "email_source": "overture", "city": "Austin", "zip": "78701", "categories": ["Plumbing"],
        "confidence": None, "sources": ["overture"], "chain": False,
    }  # fmt: skip
    assert {name: joe[name] for name in expected} == expected
    assert joe["ypid"].startswith("overture:id-")
    assert names(program, "--gone") == []
    assert names(program, "--no-chains") == [joe["name"], "Resting"]
    assert names(program, "--min-confidence", 0.5) == ["Branch"]
    assert names(program, "--source", "yellowpages") == []


def test_a_trade_that_matches_nothing_is_refused_before_anything_is_fetched(program, store):
    for command in ("crawl", "add", "check"):
        said = program.run(command, "-c", "rofers", "-l", "Austin, TX", *OVERTURE, expect=2).err
        assert 'Did you mean "roofing"' in said
    assert store.requests == []
    assert "With --source overture:\n  roofing" in program.run("categories", "roof").out


def test_only_a_trade_found_nowhere_is_empty_and_an_unknown_town_fails(program, store):
    publish(store, *places(2))
    towns = "-l", "Austin, TX", "-l", "Waco, TX", "-l", "Nowhere Much, TX"
    said = program.run("-c", "plumbers", "-c", "welders", *towns, *OVERTURE, expect=1).out
    assert "2 complete, 2 nothing listed, 2 unknown place" in program.run("progress").out
    assert "welders in Austin, TX, on Overture: no business there has that trade" in said
    assert "Check the spelling" not in said


def test_a_states_suburbs_that_have_no_zip_code_are_skipped(program, store):
    publish(store, place("Ken", "80127", city="Ken Caryl"))
    said = program.run("-c", "plumbers", "--state", "CO", *OVERTURE, "--job", "acme").text
    assert "towns that no ZIP code is named for" in said
    assert "from 0 pages" not in said
    assert names(program) == ["Ken"]


def test_a_us_state_will_do_for_a_country(program, store):
    def at(name, country, postcode=None):
        address = {"locality": "Austin", "region": "TX", "country": country, "postcode": postcode}
        return place(name, columns={"addresses": [address]})

    publish(store, at("A", None), at("B", "", ""), at("C", "USA"), at("Abroad", None, "K1A 0B1"))
    program.run(*ACME, *OVERTURE)
    assert names(program) == ["A", "B", "C"]


@pytest.mark.parametrize("flag", ["--min-rating", "--min-reviews", "--min-years"])
def test_a_filter_that_no_place_can_pass_is_refused(program, store, flag):
    assert "Overture has no ratings" in program.run(*ACME, *OVERTURE, flag, 4, expect=2).err
    assert store.requests == []


def test_files_carry_the_credits_of_the_rows_that_they_hold(program, store, town):
    foursquare = [
        {"dataset": "Foursquare", "license": "Apache-2.0"},
        {"dataset": "x", "license": "ODbL-1.0"},
    ]
    publish(store, place("Plain"), place("Shared", columns={"sources": foursquare}))
    program.run(*ACME, *OVERTURE, "-o", "a.csv", "-o", "b.xlsx")
    credits = (program.folder / "a.credits.txt").read_text()
    for needed in ("Overture Maps Foundation", "cdla.dev", "apache.org", "NOTICE", "ODbL-1.0"):
        assert needed in credits
    program.run("export", "plain.jsonl", "--search", "plain")
    assert "Foursquare" not in (program.folder / "plain.credits.txt").read_text()
    assert "cdla.dev" in program.run("export", "-").err

    program.run("deliver", "acme", "c.xlsx")
    program.run("export", "d.xlsx", "--for", "hubspot")
    for name, sheet in (("b.xlsx", "Credits"), ("c.xlsx", "Summary")):
        text = str(list(openpyxl.load_workbook(program.folder / name)[sheet].values))
        assert "NOTICE" in text
        assert "yellowpages.com" not in text
    program.run(*ACME, "-o", "e.csv")
    assert {path.name[0] for path in program.folder.glob("*.credits.txt")} == {"a", "p", "d"}


def test_check_and_add_know_the_source(program, store):
    publish(store, *places(3))
    assert "lists 3 businesses: 3 with a phone" in program.run("check", *OVERTURE).out
    store.requests.clear()
    said = program.run("add", *ACME, "--emails", *OVERTURE).out
    assert "That downloads about" in said
    assert "requests a minute" not in said
    assert store.requests == program.site.requests == []
    assert jobs(program)["acme"]["state"] == "waiting"


def test_project_does_the_same(program, store):
    publish(store, *places(3))
    project = Project(program.data, **program.settings)
    assert project.check(source="overture").exit_code == 0
    assert (
        project.crawl(categories="plumbing", places="Austin, TX", source="overture").exit_code == 0
    )
    assert len(list(project.leads(source="overture", min_confidence=0.9))) == 3
    assert project.categories("rofers", source="overture")[0] == "roofing"


def test_only_the_process_that_reads_parquet_imports_pyarrow():
    modules = "cli.crawl", "cli.check", "cli.export", "cli.dashboard", "project", "worker.loop"
    imports = "".join(f"import scrape_yp.{name};" for name in (*modules, "worker.visitor.loop"))
    code = f"{imports}import sys; sys.exit('pyarrow' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], cwd=ROOT, check=False).returncode == 0
