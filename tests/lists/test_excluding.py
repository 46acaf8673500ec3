"""--exclude, with files as CRMs and people write them."""

import json
import sys

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl.comments import Comment

from scrape_yp.db.lists.choice import choose
from scrape_yp.errors import InputError
from scrape_yp.leads.contact_lists import Contacts, Found
from scrape_yp.report import left_out_lines
from scrape_yp.sheets import exclusion_file, rows, saved_files
from scrape_yp.targets.filter_flags import MOST_LISTS, filter_of, with_lists_read
from tests.harness import PLUMBERS, stored_leads

SAFE_LINK = "https://nam12.safelinks.protection.outlook.com/?url="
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
        "5.125550142E+09", "5.125550142E9", "512-\u200b555-0142", "\u202a(512) 555-0142\u202c",
        "51\u00ad2 555 01\u206042", "512\u00b7555\u00b70142", "512\x96555\x960142", "+512 555 0142",
        "512.0,5550142.0", "512.0\t5550142.0", "(512),555-0142", "512.0,555.0,0142.0",
        "tel:%2B1%20512%20555%200142", "10:00 512-555-0142", "Joe's Inc.512-555-0142",
        "512?555?0142", "(512)?555?0142",
    ],
)  # fmt: skip
def test_a_phone_in_any_form(text):
    assert read(text).keys == {"+15125550142"}


@pytest.mark.parametrize(
    "text",
    [
        "512-GOT-JUNK", "(512) GOT-JUNK", "1-512-got-junk", "+1 512.GOT.JUNK", "512-468-JUNK",
        "(512) 468 JUNK", "(512) GOT JUNK", "512-GOTJUNK", "call 512-GOT-JUNKY today",
    ],
)  # fmt: skip
def test_a_phone_that_is_spelt(text):
    assert read(text).keys == {"+15124685865"}


@pytest.mark.parametrize(
    ("text", "phones"),
    [
        ("+52 664 123 4567", {"+526641234567"}),
        ("+52 (664) 223-4567; 011 52 664 223 4567; 0052 664 223 4567", {"+526642234567"}),
        ("+44 20 7946 0958 (512) 555-0142", {"+442079460958", "+15125550142"}),
        ("+91 987 654 3210,+1 512 555 0142", {"+919876543210", "+15125550142"}),
        ("https://cdn.example/photos/5125550142/a.jpg?v=5125550143", set()),
        ("cdn.example/fill/w_300,h_200/5125550142.jpg,IMG_5125550143.PNG,logo@2x.png", set()),
        ("https://wa.me/15125550142, joes.example/512-555-0143", {"+15125550142", "+15125550143"}),
        ("https://joes.example/a,5125550142", {"+15125550142"}),
        ("joes.example:512-555-0142,512-555-0143.Call", {"+15125550142", "+15125550143"}),
        ("2,300,400,512-555-0142\n512,555,1234", {"+15125550142", "+15125551234"}),
        ("512,555,1234\n512,555,142", {"+15125551234", "+15125550142"}),
    ],
)
def test_digits_are_taken_for_what_they_are_and_without_a_warning(text, phones):
    found = read(text)
    assert {key for key in found.keys if key.startswith("+")} == phones
    assert set(+found.counts) <= {Found.PHONE, Found.FOREIGN_PHONE, Found.DOMAIN}


@pytest.mark.parametrize(
    "text",
    [
        "2026-12-26 14:30:00", "12/26/2026", "78701-1234", "30.2671530123,-97.7430608123",
        "99005125550142", "St.Louis,J.Smith,report.pdf", "200,300,4000.50,1,234,567",
        "8.48E10", "8.48E+10", "2.5E9", "1.05E+10", "8480000000", '"$5,125,550,142"', "200,300,400",
        "200 PARK AVE", "800 Broadway", "Suite 200-B", "gmail.com",
    ],
)  # fmt: skip
def test_what_only_looks_like_a_contact(text):
    found = read(text)
    assert (found.keys, +found.counts) == (set(), {})


@given(st.text("512-. ()@,\n/:ax+", max_size=60))
def test_other_cells_never_hide_a_contact(noise):
    keys = read(f"{noise}\nA,(512) 555-0142,Joe@Joes.example\n{noise}").keys
    assert {"+15125550142", "joe@joes.example"} <= keys


def test_what_each_kind_of_contact_leaves_out(database, store, tmp_path):
    store(*BUSINESSES)
    cases = {
        "512 555 0142": "1",
        "Joe <JOE@gmail.com>": "1",
        "someone@gmail.com,gmail.com": "",
        "Please remove...joe@gmail.com": "1",
        "Joe's Plumbing--joe@gmail.com": "1",
        "Write to joe at gmail.com.": "1",
        "joe [at] gmail [dot] com": "1",
        "JOE AT GMAIL DOT COM": "1",
        "joe%40gmail.com": "1",
        "Robert at bobs.example": "3",
        "https://www.google.com/url?sa=t&q=&url=https://anns.example/&usg=1": "2",
        f"{SAFE_LINK}https%3A%2F%2Fanns.example%2F&data=05%7Cjoe%40gmail.com": "2",
        f"{SAFE_LINK}https%3A%2F%2Fgoogle.com%2Furl%3Fq%3Dhttps%253A%252F%252Fanns.example": "2",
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


def test_a_profile_leaves_out_only_the_business_that_has_it(database, store, tmp_path):
    pages = (["joes"], ["anns/about"], ["", "pages"])
    store(*({"social_links": tuple(f"https://facebook.com/{p}" for p in each)} for each in pages))
    cases = {"joes/photos": "1", "anns": "2", "others": "", "pages/Bobs/7": "", "": ""}
    for page, ypids in cases.items():
        (path := tmp_path / "crm.csv").write_text(f"https://www.facebook.com/{page}")
        assert left_out(database, path) == ypids, page


def test_json_lines_are_read_without_their_escapes(database, store, tmp_path):
    store(*BUSINESSES)
    rows = ({"phone": "+15125550142", "rating": None}, {"description": "Write to\nbob@gmail.com"})
    (path := tmp_path / "sent.jsonl").write_text("\n".join(map(json.dumps, rows)))
    assert left_out(database, path) == "13"


def test_a_cell_s_comment_counts_and_its_author_does_not(database, store, tmp_path):
    store(*BUSINESSES)
    book = openpyxl.Workbook()
    book.active["A1"].comment = Comment("Stop:\n<joe@gmail.com>", "bob@gmail.com")
    book.save(path := tmp_path / "crm.xlsx")
    assert left_out(database, path) == "1"


def test_a_file_of_targets_that_does_not_fit_in_memory_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(saved_files, "content_of", lambda *_: bytes(2**62))
    with pytest.raises(InputError, match="not enough memory"):
        next(rows.read_sheets(tmp_path / "towns.csv", None, len, print, print))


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


def test_what_a_workbook_does_not_show_counts_too(database, store, tmp_path):
    store(*BUSINESSES)
    book = openpyxl.Workbook()
    book.active.append(["512.0", "5550142.0"])
    book.active.append(['=HYPERLINK("https://anns.example/?a=1&b=2","Website")', "Write to Bob"])
    book.active["B2"].hyperlink = "mailto:bob%40gmail.com?subject=Hello"
    book.save(path := tmp_path / "crm.xlsx")
    assert left_out(database, path) == "123"


@pytest.mark.parametrize(
    ("text", "says"),
    [
        ("Company,Added\nJoe's Plumbing,2026-12-01\n", "names alone"),
        ("", "has no phone"),
        ("phone\n5.12556E+09\n", "rounded by a spreadsheet"),
        ("phone\n555-0142\n", "no area code"),
        ("phone\n5550142\n", "no area code"),
        ("phone\n1.51256E+10\n", "rounded by a spreadsheet"),
        ("phone\n512-555-014\n(512) 555-XXXX\n", "2 numbers .* too few or too many digits"),
        ("joe@gmail\njoe @gmail.com\njoe@gmail,com\n", "3 e-mail addresses .* incomplete"),
    ],
)
def test_a_file_with_nothing_to_go_by_is_refused(tmp_path, text, says):
    (path := tmp_path / "crm.csv").write_text(text)
    with pytest.raises(InputError, match=says):
        exclusion_file.read(str(path))


def test_a_row_that_lacks_its_area_code_is_counted_and_an_id_is_not(tmp_path):
    (path := tmp_path / "dnc.csv").write_text("512,4721234\n,5550142\n2345678,512,5550143\n")
    assert exclusion_file.read("dnc.csv", path).account == (
        "dnc.csv has 2 phones, 0 e-mail addresses and 0 domains to leave out.",
        "Warning: 1 number in dnc.csv cannot be matched: no area code. Add it. Look for 5550142.",
    )


def test_it_says_what_it_read_and_never_replaces_the_file(program, town):
    program.run(*PLUMBERS)
    phone = program.exported()[0]["phone"]
    (program.folder / "crm.csv").write_text(text := f"{phone},a@b.example\n555-0100\n")
    said = program.run("export", "a.csv", "--exclude", "crm.csv").text
    assert "crm.csv has 1 phone, 1 e-mail address and 0 domains to leave out." in said
    assert "1 number in crm.csv cannot be matched: no area code" in said
    assert "44 of 45 businesses. Of the others, 1 is in crm.csv." in said
    for command in ("export", "-o"):
        refused = program.run(command, "./crm.csv", "--exclude", "crm.csv", expect=2)
        assert "which lists contacts to leave out" in refused.err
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
    filters = filter_of({"exclude": str(path), "no_chains": True})
    [said] = left_out_lines.lines(
        database, None, filters, choose(database, None, filters), lambda *_: ""
    )
    assert said == f"The list has 2 of 4 businesses. Of the others, 1 is in {path}, 1 is a chain."


def phones_in(program, name):
    lines = (program.folder / name).read_text().splitlines()
    return {json.loads(line)["phone"] for line in lines}


def first_phones(town):
    return [town.listed(ypid).phone for ypid in town.results("/austin-tx/plumbers")[:3]]


def during_the_crawl(program, change):
    def misbehave(exchange):
        change()
        exchange.send(exchange.healthy())

    program.site.break_(misbehave, r"plumbers\?page=2")


def test_resume_adds_a_file_to_the_crawl_s_and_later_ones_keep_both(program, town):
    first, second, third = first_phones(town)
    (program.folder / "a.csv").write_text(first)
    (program.folder / "b.csv").write_text(second)
    program.run(*PLUMBERS, "--exclude", "a.csv", "-o", "out.jsonl")
    for flags in (["--exclude", "b.csv"], [], ["--exclude", "a.csv"]):
        assert (
            "43 of 45 businesses. Of the others, 1 is in a.csv, 1 is in b.csv."
            in program.run("resume", *flags).out
        )
        assert phones_in(program, "out.jsonl") & {first, second, third} == {third}
    (program.folder / "a.csv").unlink()
    assert "give the job's own command again" in program.run("resume", expect=2).err


def test_the_limit_on_files_holds_for_those_that_are_added(tmp_path):
    paths = [tmp_path / f"{number}.csv" for number in range(MOST_LISTS + 1)]
    for path in paths:
        path.write_text("512 555 0142")
    both = filter_of({"exclude": paths[:1]}).over(filter_of({"exclude": paths[1:]}))
    with pytest.raises(InputError, match="at most 10 files"):
        with_lists_read(both)


def test_a_crawl_leaves_out_what_its_file_has_at_the_end_and_had_at_the_start(program, town):
    first, second, third = first_phones(town)
    (path := program.folder / "crm.csv").write_text(first)
    during_the_crawl(program, lambda: path.write_text(second))
    result = program.run(*PLUMBERS, "--exclude", "crm.csv", "-o", "out.jsonl")
    assert phones_in(program, "out.jsonl") & {first, second, third} == {third}
    assert "crm.csv has lost contacts since the crawl began" in result.err


@pytest.mark.parametrize("left", [None, b"PK\x03\x04"])
def test_no_list_is_written_while_the_file_is_missing_or_half_saved(program, town, left):
    first, second, _ = first_phones(town)
    (path := program.folder / "crm.csv").write_text(first)
    during_the_crawl(program, lambda: path.write_bytes(left) if left else path.unlink())
    result = program.run(*PLUMBERS, "--exclude", "crm.csv", "-o", "out.jsonl", expect=2)
    assert "No list was written" in result.err
    assert not (program.folder / "out.jsonl").exists()
    path.write_text(second)
    program.run("resume")
    assert phones_in(program, "out.jsonl") & {first, second} == {first}


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces this limit")
def test_a_file_that_does_not_fit_in_memory_is_refused(program):
    (program.folder / "dnc.csv").write_bytes(b"512,5550142\n" * 5_000_000)
    program.inject("import resource; resource.setrlimit(resource.RLIMIT_AS, (200 * 2**20,) * 2)")
    refused = program.run("export", "a.csv", "--exclude", "dnc.csv", expect=2)
    assert "not enough memory to read" in refused.err
