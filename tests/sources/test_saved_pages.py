"""The parser against real saved pages, which are not part of the project."""

import csv
import json
import re
import shlex
from urllib.parse import urlsplit

import openpyxl
from msgspec.structs import asdict

from scrape_yp.fetch.robots import Robots, decode
from scrape_yp.leads.cleaning import clean
from scrape_yp.practice import faults
from scrape_yp.sources.yellowpages import urls
from scrape_yp.sources.yellowpages.page import read_page
from scrape_yp.words import slug
from tests.harness import FIRST_PAGE, PLUMBERS, ROOT
from tests.misbehaviours import serve


def expected_in(folder):
    return json.loads((folder / "expected.json").read_text())


def comparable(company, keys):
    host = urlsplit(company["website"] or "").hostname
    extra = {"website_host": host and host.removeprefix("www."), "stars": company["rating"]}
    return {key: (company | extra)[key] for key in keys}


def test_every_page_gives_its_expected_values(saved_pages):
    for name, expected in expected_in(saved_pages).items():
        page = read_page((saved_pages / name).read_bytes())
        assert (name, page.kind) == (name, expected["kind"])
        assert (page.total, page.has_next) == (
            expected.get("total"),
            expected.get("has_next", False),
        )
        found = json.loads(json.dumps([asdict(clean(x).company) for x in page.listings]))
        for company, wanted in zip(found, expected.get("companies", []), strict=True):
            if wanted.get("website_host") == "api.superpages.com":  # a detour, which we see through
                assert company["website"].startswith("http://framersonpeachtree.")
                del wanted["website_host"]
            assert comparable(company, wanted) == wanted


def test_no_cut_of_a_good_page_is_taken_for_a_page(saved_pages):
    for file in [*saved_pages.glob("search_*"), *saved_pages.glob("detail_*")]:
        body = file.read_bytes()
        for end in range(100, body.rindex(b"</html>"), len(body) // 20):
            assert read_page(body[:end]).cut_short, (file.name, end)


def test_slugs_are_the_sites_own(saved_pages):
    with (saved_pages / "category-slugs.tsv").open() as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    assert [slug(row["category"]) for row in rows] == [row["slug"] for row in rows]


def test_the_saved_robots_file_allows_the_category_form(saved_pages):
    rules = Robots(decode(next(saved_pages.glob("robots_*")).read_bytes()))
    assert rules.allows(urls.SITE + urls.page_path(FIRST_PAGE, 2))


def test_the_whole_pool_crawls_the_2025_pages(saved_pages, program, transport):
    first, second = sorted(saved_pages.glob("search_2025_*"))
    program.site.break_(serve(first.read_bytes()), "plumbers$")
    program.site.break_(serve(second.read_bytes()), "page=2$")
    result = program.run(*PLUMBERS, "--max-pages", 2, transport=transport)
    expected = expected_in(saved_pages)
    wanted = {c["ypid"]: c for file in (first, second) for c in expected[file.name]["companies"]}
    assert {
        row["ypid"]: comparable(row, wanted[row["ypid"]]) for row in program.exported()
    } == wanted
    assert program.targets("outcome, site_total, resolved_place") == [("capped", 577, "Weston, CT")]
    assert "the businesses of another town" in result.out


def test_the_readme_s_command_takes_the_2025_pages_to_a_workbook(saved_pages, program):
    """Only two pages of the list were saved, so each search is rightly short."""
    (line,) = (x for x in (ROOT / "README.md").read_text().splitlines() if "-o leads.xlsx" in x)
    assert not re.search("--emails|--websites", line), "these pages name real websites"
    first, second = sorted(saved_pages.glob("search_2025_*"))
    program.site.break_(serve(first.read_bytes()), "(plumbers|grills)$")
    program.site.break_(serve(second.read_bytes()), "page=2$")
    program.site.break_(faults.lists_nothing, "page=")
    program.run(*shlex.split(line)[2:], expect=1)
    expected = expected_in(saved_pages)
    ypids = {c["ypid"] for file in (first, second) for c in expected[file.name]["companies"]}
    sheet = openpyxl.load_workbook(program.folder / "leads.xlsx")["Leads"]
    headings, *rows = sheet.values
    assert sorted(row[headings.index("ypid")] for row in rows) == sorted(ypids)
    assert program.targets("outcome") == [("short",)] * 4


def test_real_pages_with_every_class_renamed_give_the_same_businesses(saved_pages):
    def basics(body):
        companies = (clean(listing).company for listing in read_page(body).listings)
        return [(company.ypid, company.name, company.phone) for company in companies]

    for file in saved_pages.glob("search_202[345]*"):
        body = file.read_bytes()
        assert basics(re.sub(rb'class="[^"]*"', b'class="x"', body)) == basics(body) != []
