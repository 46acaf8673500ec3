"""--for client, and the orders and filters that came with it."""

import openpyxl
import pytest

from scrape_yp.leads.filters import Filter
from scrape_yp.practice.region import Region
from tests.deliveries.conftest import ACME, names_in, sheet
from tests.harness import FIRST_PAGE, stored_leads

NEAR_WACO = ("-c", "roofers", "--near", "Waco, TX", "--miles", 10, "--job", "acme")


def test_it_has_plain_headings_the_nearest_first_and_a_summary(program):
    program.site.directory = Region(["roofers"], "TX")
    (program.folder / "secret-customers.csv").write_text("512-555-0100")
    flags = "--has-street", "--exclude", "secret-customers.csv", "--for", "client"
    program.run(*NEAR_WACO, *flags, "-o", "a.xlsx")
    headings, *rows = sheet(path := program.folder / "a.xlsx")
    assert headings == (
        "Business", "Trade", "Phone", "E-mail address", "Website", "Street address", "Town",
        "State", "ZIP", "Miles", "Stars", "Reviews", "Years open",
    )  # fmt: skip
    assert sorted(row[0] for row in rows) == sorted(
        r["name"] for r in program.exported(*flags[:1], "--near", "Waco, TX", "--miles", 10)
    )
    miles = [row[9] for row in rows if row[8]]
    assert miles == sorted(miles)
    assert 5 < miles[-1] <= 10

    book = openpyxl.load_workbook(path)
    assert book.sheetnames == ["Leads", "Summary"]
    for each in book:
        assert each.sheet_properties.pageSetUpPr.fitToPage
        assert (each.page_setup.orientation, each.page_setup.fitToHeight) == ("landscape", 0)
    assert book["Leads"].print_title_rows == "$1:$1"
    title, *summary = sheet(path, "Summary")
    facts = {row[0]: row[1] for row in summary}
    assert title[0] == "Roofers within 10 miles of Waco, TX"
    assert facts["Leads"] == len(rows)
    assert facts["With a website"] == sum(bool(row[4]) for row in rows)
    assert facts["Left out"] == "Businesses that are gone or have no street address"
    assert "yellowpages.com" in facts["Businesses"]
    assert "secret" not in str(summary)


def test_with_no_centre_it_is_by_name_and_scraped_text_stays_text(program, town):
    first, second = town.results(FIRST_PAGE)[:2]
    town.edits = {first: {"name": "=1+1"}, second: {"name": "Ángel Plumbing"}}
    program.run(*ACME)
    program.run("deliver", "acme", "1.xlsx")
    assert "Miles" not in sheet(program.folder / "1.xlsx")[0]
    names = names_in(program.folder / "1.xlsx")
    assert names == sorted(names, key=lambda name: name.replace("Á", "A").casefold())

    third = town.results(FIRST_PAGE)[2]
    town.closed, town.edits[first]["phone"] = set(), "+15125550000"
    town.edits[third] = {"name": "=2+2", "phone": "+15125550001"}
    program.run("rerun", "acme")
    program.run("add", *ACME, "-l", "Waco, TX")
    program.run("rerun", "acme", "--deliver", "2.xlsx")
    for name in ("1.xlsx", "2.xlsx"):
        book = openpyxl.load_workbook(program.folder / name)
        cells = [cell for each in book for row in each for cell in row]
        assert "=1+1" in [cell.value for cell in cells]
        assert "f" not in {cell.data_type for cell in cells}


@pytest.mark.parametrize(
    ("order", "expected"),
    [
        ("name", "ABCM"), ("rating", "MBCA"), ("miles", "CMBA"), ("town", "BMCA"),
        ("newest", "CBAM"), ("oldest", "MABC"),
    ],
)  # fmt: skip
def test_an_order_goes_by_the_merged_values(database, store, order, expected):
    twin = {"name": "M Plumbing", "phone": "+15125550100"}
    store(
        twin | {"rating": 1, "city": None, "state": None},
        {"name": "Ángel", "city": None, "state": None},
        {"name": "bob", "rating": 4, "city": "Austin", "zip": "78701"},
        twin | {"rating": 5, "street": "1 Oak St", "city": "Temple", "zip": "76501"},
        {
            "name": "Cy",
            "rating": 3,
            "city": "Waco",
            "latitude": 31.5,
            "longitude": -97.2,
        },
    )
    filters = Filter(merge=True, sort=order, measured_from=(31.55, -97.15))
    names = [lead.company.name for lead in stored_leads(database, None, filters)]
    assert "".join(name[0] for name in names).upper().replace("Á", "A") == expected


def test_a_limit_takes_the_first_in_the_order_but_a_jobs_goal_keeps_its_rows(program, town):
    program.run(*ACME, "--limit", 10)
    listed = [town.business(ypid).name for ypid in town.results(FIRST_PAGE)[:30]]

    def names(*flags):
        return [row["name"] for row in program.exported("--sort", "name", *flags)]

    assert names("--limit", 5) == sorted(listed, key=str.casefold)[:5]
    assert names("--job", "acme") == sorted(listed[:10], key=str.casefold)
    assert names("--search", listed[7].upper()) == [listed[7]]
    for command in (("export", "a.csv"), ("add", *ACME), (*ACME, "-o", "a.csv")):
        assert "Give --near" in program.run(*command, "--sort", "miles", expect=2).err
