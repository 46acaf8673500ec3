from dataclasses import replace

import openpyxl
import pytest

from scrape_yp.export.destination import Destination
from scrape_yp.export.layouts import Layout
from scrape_yp.leads.cleaning import clean
from scrape_yp.leads.company import Company, Listing
from scrape_yp.leads.lead import Lead
from tests.export.test_export import read_csv


def lead(name="Joe's", **fields):
    return Lead(clean(Listing(Company("1", name, **fields))).company, (), 0, 0)


def exported(path, crm, found, *, plain=False, **changes):
    layout = Layout.parse(None, crm)
    layout = replace(layout, audience=replace(layout.audience, **changes))
    told = " ".join(Destination.parse(str(path), plain=plain, layout=layout).write(found).lines)
    if path.suffix == ".csv":
        return read_csv(path), told
    headings, *rows = openpyxl.load_workbook(path).active.values
    return [{h: cell or "" for h, cell in zip(headings, row, strict=True)} for row in rows], told


@pytest.mark.parametrize("plain", [False, True])
def test_salesforce_gets_the_name_as_last_name_and_the_state_and_country_in_full(tmp_path, plain):
    long = "Long " * 30 + "Name"
    found = [lead("Oak", state="TX"), lead("Elm", state="DC"), lead("Ash"), lead(long, state="PR")]
    rows, told = exported(tmp_path / "a.csv", "salesforce", found, plain=plain)
    assert [(r["Company"], r["Last Name"], r["State/Province"], r["Country"]) for r in rows] == [
        ("Oak", "Oak", "Texas", "United States"),
        ("Elm", "Elm", "District of Columbia", "United States"),
        ("Ash", "Ash", "", "United States"),
        (long, long[:80], "Puerto Rico", "United States"),
    ]
    assert "duplicates" not in told


def test_names_that_salesforce_would_take_for_duplicates_are_counted(tmp_path):
    _, told = exported(tmp_path / "a.csv", "salesforce", map(lead, ["Oak", "Elm", "OAK"]))
    assert "1 row has the name of an earlier row" in told


@pytest.mark.parametrize(("name", "plain"), [("a.csv", False), ("a.csv", True), ("a.xlsx", False)])
def test_hubspot_cannot_fill_in_a_repeated_or_shared_domain_from_the_website(tmp_path, name, plain):
    others = [
        "https://waco.oak.example/b", "https://facebook.com/oak", "https://oak.business.site",
        "https://oak.localsearch.com", "http://192.0.2.1/oak",
    ]  # fmt: skip
    sites = ["https://oak.example", *others, None]
    found = [lead(website=site, categories=("Plumbers", "Drains")) for site in sites]
    rows, told = exported(tmp_path / name, "hubspot", found, plain=plain)
    assert [(r["Company domain name"], r["Website URL"], r["Other links"]) for r in rows] == [
        ("oak.example", "https://oak.example", ""), *(("", "", site) for site in others),
        ("", "", ""),
    ]  # fmt: skip
    assert {row["Trade"] for row in rows} == {"Plumbers; Drains"}
    assert "blank in 5 rows" in told


def test_a_domain_is_given_once_across_all_of_hubspots_files(tmp_path):
    exported(tmp_path / "a.csv", "hubspot", [lead(website="oak.example")] * 2, most_rows=1)
    assert [row["Website URL"] for row in read_csv(tmp_path / "a-2.csv")] == [""]


def test_hubspots_limits_are_a_whole_sheet_and_a_size_for_each_kind_of_account(tmp_path):
    assert Layout.parse(None, "hubspot").audience.most_rows == 1_048_575
    wordy = lead(description="x" * 4000)
    assert "MB" not in exported(tmp_path / "a.csv", "hubspot", [wordy])[1]
    _, told = exported(tmp_path / "a.csv", "hubspot", [wordy] * 5000)
    assert "has 20.1 MB, and a free HubSpot account imports at most 20 MB" in told
    assert "paid" not in told
