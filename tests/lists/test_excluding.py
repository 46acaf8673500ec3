"""--exclude, with files as CRMs and people write them."""

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from scrape_yp.db.choice import choose
from scrape_yp.errors import InputError
from scrape_yp.leads.contacts import Contacts
from scrape_yp.report import account
from scrape_yp.targets import exclusion_file
from scrape_yp.targets.filter_flags import filter_of
from tests.harness import PLUMBERS, stored_leads

BUSINESSES = (
    {"phone": "(512) 555-0142", "emails": ("joe@gmail.com",), "website": "http://gmail.com"},
    {"website": "https://www.anns.example/home", "extra_phones": ("(800) 356-9377",)},
    {"emails": ("bob@gmail.com", "bob@bobs.example"), "website": "https://facebook.com/bobs"},
)


def left_out(database, path):
    kept = stored_leads(database, None, filter_of({"exclude": str(path)}))
    return "".join(sorted(set("123") - {lead.company.ypid for lead in kept}))


def read(text):
    found = Contacts()
    found.read(text)
    return found


@pytest.mark.parametrize(
    "text",
    [
        "5125550142", "15125550142", "+1 (512) 555-0142", "512.555.0142", "1.512.555.0142",
        "(512)555-0142 x12", "5125550142.0", "tel:+15125550142", "512/555-0142", "512,5550142",
        '="5125550142"', "512\u2011555\u20110142", "(512)\xa0555 - 0142", "001 512 555 01 42",
        "a,7,5125550142,78701", "\uff15\uff11\uff12-555-0142", "call 512-555-0142, after 5",
        "1-512-555-0142", "Joe,512,555,0142", "512|5550142", "512, 5550142", '"5,125,550,142"',
        "5.125550142E+09",
    ],
)  # fmt: skip
def test_a_phone_in_any_form(text):
    assert read(text).phones == {"+15125550142"}


@pytest.mark.parametrize(
    "text",
    [
        "2026-12-26 14:30:00", "12/26/2026", "78701-1234", "30.2671530123,-97.7430608123",
        "99005125550142", "St.Louis,J.Smith,report.pdf", "200,300,4000.50,1,234,567",
    ],
)  # fmt: skip
def test_what_only_looks_like_a_contact(text):
    assert read(text).keys() == set()


@given(st.text("512-. ()@,\n/:ax+", max_size=60))
def test_other_cells_never_hide_a_contact(noise):
    keys = read(f"{noise}\nA,(512) 555-0142,Joe@Joes.example\n{noise}").keys()
    assert {"+15125550142", "joe@joes.example"} <= keys


def test_what_each_kind_of_contact_leaves_out(database, store, tmp_path):
    store(*BUSINESSES)
    cases = {
        "512 555 0142": "1",
        "Joe <JOE@gmail.com>": "1",
        "someone@gmail.com,gmail.com": "",
        "HTTPS://WWW.ANNS.EXAMPLE/contact": "2",
        "owner@anns.example": "2",
        "@anns.example": "2",
        "1-800-FLOWERS": "2",
        "bobs.example": "3",
        "someone@bobs.example": "",  # it may be a provider's
        "https://www.facebook.com/bobs/": "3",
        "https://m.facebook.com/bobs/about?ref=page": "3",
        "https://facebook.com/others": "",
    }
    for text, ypids in cases.items():
        (path := tmp_path / "crm.csv").write_text(f"{text}\n")
        assert left_out(database, path) == ypids, text


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252", "mac_roman", "cp850"])
def test_any_encoding(tmp_path, encoding):
    (path := tmp_path / "crm.csv").write_text("Name;Tel\r\nPeña üè;512-555-0142\r\n", encoding)
    assert exclusion_file.read(str(path)).keys == {"+15125550142"}


def test_every_cell_of_a_workbook_counts(database, store, tmp_path):
    store(*BUSINESSES)
    book = openpyxl.Workbook()
    book.active.append([*[None] * 300, 5125550142])
    book.create_sheet("Old").append(["anns.example"])
    book["Old"].sheet_state = "hidden"
    book.save(path := tmp_path / "crm.xlsx")
    assert left_out(database, path) == "12"


@pytest.mark.parametrize(
    ("text", "says"),
    [
        ("Company,Added\nJoe's Plumbing,2026-12-01\n", "names alone"),
        ("", "has no phone"),
        ("phone\n5.12556E+09\n", "rounded by a spreadsheet"),
        ("phone\n555-0142\n", "no area code"),
        ("phone\n5550142\n", "no area code"),
    ],
)
def test_a_file_with_nothing_to_go_by_is_refused(tmp_path, text, says):
    (path := tmp_path / "crm.csv").write_text(text)
    with pytest.raises(InputError, match=says):
        exclusion_file.read(str(path))


def test_it_says_what_it_read_and_never_replaces_the_file(program, town):
    program.run(*PLUMBERS)
    phone = program.exported()[0]["phone"]
    (program.folder / "crm.csv").write_text(text := f"{phone},a@b.example\n555-0100\n")
    said = program.run("export", "a.csv", "--exclude", "crm.csv").text
    assert "crm.csv has 1 phone, 1 e-mail address and 0 domains to leave out." in said
    assert "1 number in crm.csv cannot be matched: no area code" in said
    assert "44 of 45: 1 is in crm.csv." in said
    for command in ("export", "-o"):
        refused = program.run(command, "./crm.csv", "--exclude", "crm.csv", expect=2)
        assert "the --exclude file" in refused.err
    assert (program.folder / "crm.csv").read_text() == text


def test_no_request_is_spent_on_one_that_is_left_out_even_by_a_later_crawl(program, town, db):
    program.settings["db"] = db
    everyone = [town.listed(ypid) for ypid in town.results("/austin-tx/plumbers")]
    known = {business.phone for business in everyone[::2]}
    (program.folder / "crm.csv").write_text("\n".join(known))
    town.edits[chain := everyone[1].ypid] = {"name": "Mr. Rooter of Austin", "website": None}
    program.run(
        "add", *PLUMBERS, "--details", "--exclude", "crm.csv", "--no-chains", "--min-years", 9
    )
    (program.folder / "crm.csv").unlink()
    program.run()
    wanted = [b for b in everyone if b.phone not in known and (b.years_in_business or 0) >= 9]
    fetched = {path.rpartition("-")[2] for path in program.asked() if "/mip/" in path}
    assert fetched == {business.ypid for business in wanted} - {chain} != set()


def test_resume_reads_the_file_as_it_is_now(program, town):
    first, second = (town.listed(ypid).phone for ypid in town.results("/austin-tx/plumbers")[:2])
    (program.folder / "crm.csv").write_text(first)
    program.run(*PLUMBERS, "--exclude", "crm.csv", "-o", "a.jsonl")
    (program.folder / "crm.csv").write_text(f"{first}\n{second}")
    assert "2 are in crm.csv" in (again := program.run("resume")).out
    assert "changes only the export" in again.err
    assert first[2:] not in program.sql("SELECT recipe FROM runs")[-1][0]


def test_a_file_is_named_as_it_was_given_however_many_are_in_it(database, store, tmp_path):
    store(*BUSINESSES, {"name": "Mr. Rooter of Austin"})
    (path := tmp_path / "chains.csv").write_text("512 555 0142\n")
    only = filter_of({"exclude": str(path), "no_chains": True})
    [said] = account.lines(database, None, only, choose(database, None, only), lambda *_: "")
    assert said == f"2 of 4: 1 is in {path}, 1 is a chain."
