"""Reading a user's own list, and writing it again with more columns."""

import csv
import io
import random
import shutil
import subprocess
import zipfile
from datetime import datetime

import openpyxl
import pytest
import xlsxwriter
from openpyxl.utils.escape import unescape

from scrape_yp.errors import InputError
from scrape_yp.leads.lead import LEAD_COLUMNS
from scrape_yp.sheets import table, workbook_table
from scrape_yp.sheets.enriched_file import check_destination, write_enriched
from scrape_yp.sheets.own_list import read_own_list

HEADINGS = ["Company", "Phone", "Address", "ZIP", "Email", "Website", "Facebook"]
ROWS = [
    ["Joe's, Inc", "(512) 555-0142", "1 Main St", "00501", "j@gmail.com", "joes.com", "fb.com/j"],
    ["Café Olé", "", "2 Elm; rear", "78701", "", "HTTPS://Cafe.example/?utm_source=x", "fb.com/c"],
    ["Bob", "", "", "", "bob@bob.com", "n/a", "fb.com/b"],
]
FINDINGS = [
    ("Joe's, Inc", "+15125550142", "1 Main St", "http://joes.com"),
    ("Café Olé", None, "2 Elm; rear", "https://cafe.example"),
    ("Bob", None, None, None),
]
LAYOUTS = {
    "plain": [HEADINGS, *ROWS],
    "title": [["Websites to check"], [], HEADINGS, *ROWS],
    "details": [["Source", "https://crm.example"], ["# Exported: today"], HEADINGS, *ROWS],
    "groups": [["Details", "", "Address", "", "Web"], HEADINGS, *ROWS],
    "blank rows": [[], HEADINGS, ROWS[0], [], [""] * 7, *ROWS[1:], [""] * 7],
    "offset": [[], *(["", *row] for row in [HEADINGS, *ROWS])],
    "reversed": [row[::-1] for row in [HEADINGS, *ROWS]],
    "capitals": [[f"{heading.upper()} " for heading in HEADINGS], *ROWS],
}


def as_text(rows, **dialect):
    csv.writer(text := io.StringIO(), **dialect).writerows(rows)
    return text.getvalue()


def save(path, rows, **dialect):
    if path.suffix != ".xlsx":
        path.write_bytes(as_text(rows, **dialect).encode())
        return path
    with xlsxwriter.Workbook(path) as book:
        sheet = book.add_worksheet()
        for number, row in enumerate(rows):
            for column, cell in enumerate(row):
                if cell:
                    sheet.write_string(number, column, cell)
    return path


def cells_of(path, separator=","):
    if path.suffix == ".xlsx":
        rows = openpyxl.load_workbook(path).active.values
        return [[unescape(cell or "") for cell in row] for row in rows]
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file, delimiter=separator))


def read(path, column=None, encoding=None, note=lambda _: None):
    return read_own_list(path, website_column=column, encoding=encoding, note=note)


def findings(path, **options):
    return [(p.name, p.phone, p.street, p.website) for p in read(path, **options).prospects()]


def websites(path, **options):
    return [prospect.website for prospect in read(path, **options).prospects()]


def enrich(path, name, found=lambda prospect: [f"row {prospect.row}", None]):
    write_enriched(read(path), out := path.with_name(name), ["email", "email_source"], found)
    return out


@pytest.mark.parametrize("name", ["in.csv", "in.xlsx"])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_layout_gives_the_same_findings(tmp_path, layout, name):
    assert findings(save(tmp_path / name, LAYOUTS[layout])) == FINDINGS


@pytest.mark.parametrize("separator", ",;\t|")
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_every_way_of_saving_gives_the_same_findings(tmp_path, separator, line_end, encoding):
    text = as_text(LAYOUTS["title"], delimiter=separator, lineterminator=line_end)
    (path := tmp_path / "in.csv").write_bytes(text.encode(encoding))
    assert findings(path) == FINDINGS
    written = cells_of(enrich(path, "out.csv"), separator.replace("\t", ","))
    assert written[3] == [*ROWS[0], "row 4", ""]


def test_a_hint_of_the_separator_spaces_after_it_and_a_named_encoding(tmp_path):
    path = tmp_path / "in.csv"
    path.write_bytes(("sep=;\n" + as_text(LAYOUTS["plain"], delimiter=";")).encode("mac_roman"))
    assert findings(path, encoding="mac_roman") == FINDINGS
    path.write_bytes("\n".join('"' + '", "'.join(r) + '"' for r in LAYOUTS["plain"]).encode())
    assert findings(path) == FINDINGS


@pytest.mark.parametrize("heading", ["", "Websites\n", "Plumbers\n", "My websites\n\nURL\n"])
def test_plain_text_has_one_website_a_line(tmp_path, heading):
    (path := tmp_path / "in.txt").write_text(f"{heading}a.com\n\nb.com/x,y\nnone\nj@c.com\n")
    assert websites(path) == ["http://a.com", "http://b.com/x,y", None, None]
    written = cells_of(enrich(path, "out.csv"))
    assert written[-6][1:] == ["email", "email_source"]
    assert written[-3][0] == "b.com/x,y"


def test_a_workbook_without_headings_gets_them_only_if_no_cell_could_depend_on_its_place(tmp_path):
    bare = save(tmp_path / "bare.xlsx", [["a.com"]])
    assert cells_of(enrich(bare, "out.xlsx"))[0] == ["website", "email", "email_source"]
    own = read(save(tmp_path / "in.xlsx", [["Joe", "a.com"]]))
    (note,) = write_enriched(own, tmp_path / "out.xlsx", ["email"], lambda _: ["j@a.com"])
    assert "From column C on, the columns are email" in note
    assert cells_of(tmp_path / "out.xlsx") == [["Joe", "a.com", "j@a.com"]]


@pytest.mark.parametrize(
    ("cell", "website"),
    [
        (" www.A.com. ", "http://www.a.com"),
        ("a.com, b.com", "http://a.com"),
        ("a.com/x (old)", "http://a.com/x"),
        ("http://127.0.0.1:8000/a", "http://127.0.0.1:8000/a"),
        ('=HYPERLINK("https://a.com","Visit")', "https://a.com"),
        *((text, None) for text in ["j.co@a.com", "St.Louis", "4.5", "ftp://a.com", "-"]),
    ],
)
def test_what_counts_as_a_website(tmp_path, cell, website):
    assert websites(save(tmp_path / "in.csv", [["Name", "Website"], ["Joe", cell]])) == [website]


def test_other_links_are_not_the_website(tmp_path):
    row = ["j@a.com", "https://yelp.com/biz/a", "https://maps.app.goo.gl/1", "a.com", "b.com/l.png"]
    assert read(save(tmp_path / "in.csv", [[*"VWXY", "Logo URL"], row])).website_column == "Y"
    linked = ["website", "domain", "yp_url", "email_source", "contact_form"]
    ours = [list(LEAD_COLUMNS), ["a.com" if name in linked else "" for name in LEAD_COLUMNS]]
    assert read(save(tmp_path / "ours.csv", ours)).website_column == "website"


def test_two_likely_columns_need_a_choice(tmp_path):
    path = save(tmp_path / "in.csv", [["Old website", "New website"], ["a.com", "b.com"]])
    with pytest.raises(InputError, match=r'"Old website" and "New website".*--website-column'):
        read(path)
    assert websites(path, column="new WEBSITE") == websites(path, column="b") == ["http://b.com"]
    with pytest.raises(InputError, match=r'no column "Site"\. Its headings are "Old website"'):
        read(path, "Site")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "is empty"),
        (b"\n,,\n", "is empty"),
        (b"Name,Email\nJoe,j@a.com\n", "no column of websites"),
        (b'Name,Website\n"Joe,a.com\nBob,b.com\n', "line 2: a quotation mark"),
        (b"Website\na.com" + b"," * 1000 + b"\n" + b"b.com,,\n" * 2, "over 1,000 columns"),
        (b"Website\n" + b"a" * 40_000, "over 32,767 characters"),
        (b"PK\x03\x04 broken", "is damaged"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_input_is_refused_with_its_cause(tmp_path, content, cause):
    (path := tmp_path / "in.csv").write_bytes(content)
    with pytest.raises(InputError, match=cause):
        read(path)


def test_the_limits_on_size_hold(tmp_path, monkeypatch):
    monkeypatch.setattr(table, "MAX_ROWS", 3)
    monkeypatch.setattr(workbook_table, "MAX_UNPACKED", 1000)
    for name in ("in.csv", "in.xlsx"):
        with pytest.raises(InputError, match=r"the limit\. Split it up"):
            read(save(tmp_path / name, LAYOUTS["plain"]))


def test_the_list_itself_is_never_the_destination(tmp_path):
    path = save(tmp_path / "in.csv", LAYOUTS["plain"])
    (tmp_path / "hard.csv").hardlink_to(path)
    (tmp_path / "soft.csv").symlink_to(path)
    for name in ("in.csv", "hard.csv", "soft.csv", "nowhere/../in.csv"):
        with pytest.raises(InputError, match="is the list itself"):
            check_destination(path, tmp_path / name)
    for name, cause in {"out.txt": "End the name with", "no/out.csv": "does not exist"}.items():
        with pytest.raises(InputError, match=cause):
            check_destination(path, tmp_path / name)


@pytest.mark.parametrize("name", ["in.csv", "in.xlsx"])
@pytest.mark.parametrize("ending", [".csv", ".xlsx"])
class TestEachPairOfFormats:
    def test_no_heading_is_repeated_even_in_a_second_round(self, tmp_path, name, ending):
        once = enrich(save(tmp_path / name, LAYOUTS["plain"]), f"once{ending}")
        added = ["email (2)", "email_source", "email (3)", "email_source (2)"]
        assert cells_of(enrich(once, f"twice{ending}"))[0] == HEADINGS + added

    def test_what_was_found_is_never_a_formula(self, tmp_path, name, ending):
        out = enrich(save(tmp_path / name, LAYOUTS["plain"]), f"o{ending}", lambda _: ["=1", "<&"])
        assert cells_of(out)[1][7:] == ["'=1" if ending == ".csv" else "=1", "<&"]
        assert ending == ".csv" or openpyxl.load_workbook(out).active["H2"].data_type == "s"

    def test_a_failure_leaves_the_old_file(self, tmp_path, name, ending):
        (out := tmp_path / f"out{ending}").write_text("old")
        with pytest.raises(ZeroDivisionError):
            enrich(save(tmp_path / name, LAYOUTS["plain"]), out.name, lambda _: 1 / 0)
        assert out.read_text() == "old"

    @pytest.mark.parametrize("seed", range(10))
    def test_no_cell_changes(self, tmp_path, name, ending, seed):
        chance = random.Random(seed)
        pieces = [*",;\t|\"' \n=+-@<&é😀", "\r\n", "00501", "1e5", "TRUE", "1/2", "</row>", '" ,']
        rows = [["Name", "Website", "Notes"]]
        for _ in range(40):
            length = chance.randrange(7)
            rows.append(
                ["".join(chance.choices(pieces, k=chance.randrange(5))) for _ in range(length)]
            )
        rows.append(["<r>x</r>" if name == "in.csv" else "x", "a.com", "", "", "", "last"])
        separator = chance.choice(",;|")
        out = enrich(save(tmp_path / name, rows, delimiter=separator), f"out{ending}")
        written = cells_of(out, separator if name == "in.csv" else ",")
        for number, (old, new) in enumerate(zip(rows, written, strict=True), 1):
            ours = "email" if number == 1 else f"row {number}" if "".join(old).strip() else ""
            assert [*new, *[""] * 7][:7] == [*[*old, *[""] * 6][:6], ours]


@pytest.fixture
def workbook(tmp_path):
    with xlsxwriter.Workbook(path := tmp_path / "in.xlsx") as book:
        book.add_worksheet("Read me").write_row(0, 0, ["From", "https://crm.example"])
        sheet = book.add_worksheet("Leads")
        headings = [{"header": name} for name in ("Name", "Website", "ZIP", "Met", "Sum")]
        sheet.add_table("A1:E5", {"columns": headings})
        sheet.write_string("A2", "=Joe")
        sheet.write_url("B2", "https://joes.com/", string="Visit")
        sheet.write_number("C2", 501, book.add_format({"num_format": "00000"}))
        sheet.write_datetime(
            "D2", datetime(2024, 1, 2), book.add_format({"num_format": "d mmm yy"})
        )
        sheet.write_formula("E2", "=C2+1", None, 502)
        sheet.write_blank("G2", None, book.add_format({"bg_color": "red"}))
        sheet.write_formula("B3", '=HYPERLINK("https://b.com","Site")', None, "Site")
        sheet.write_string("A4", "c.com")
        sheet.write_formula("B4", '=HYPERLINK("https://"&A4,"Site")', None, "Site")
        sheet.write_url("B5", "https://old.com/", string="new.com")
        sheet.set_column("E:XFD", None, None, {"hidden": True})
    return path


def test_links_behind_cells_are_websites(workbook):
    expected = ["https://joes.com", "https://b.com", "https://c.com", "http://new.com"]
    assert websites(workbook) == expected
    assert "https://joes.com/" in next(read(workbook).prospects()).text.split("\n")


def test_a_workbook_keeps_all_that_it_had(workbook):
    out = enrich(workbook, "out.xlsx")
    with zipfile.ZipFile(workbook) as old, zipfile.ZipFile(out) as new:
        changed = {name for name in old.namelist() if old.read(name) != new.read(name)}
    assert changed == {"xl/worksheets/sheet2.xml", "xl/tables/table1.xml"}
    sheet = openpyxl.load_workbook(out)["Leads"]
    values = ["=Joe", "Visit", 501, datetime(2024, 1, 2), "=C2+1", "row 2", None]
    assert [cell.value for cell in sheet[2]] == values
    assert (sheet["A2"].data_type, sheet["C2"].number_format) == ("s", "00000")
    assert sheet["B2"].hyperlink.target == "https://joes.com/"
    assert sheet.tables["Table1"].ref == "A1:G5"
    assert sheet.tables["Table1"].column_names[-2:] == ["email", "email_source"]
    assert (sheet.column_dimensions["E"].max, sheet.column_dimensions["F"].hidden) == (5, False)


def test_a_csv_from_a_workbook_has_its_values(workbook):
    expected = ["=Joe", "Visit", "00501", "2024-01-02", "502", "row 2", ""]
    assert cells_of(enrich(workbook, "out.csv"))[1] == expected


@pytest.mark.skipif(not shutil.which("soffice"), reason="needs LibreOffice")
def test_a_round_trip_through_libreoffice(workbook, tmp_path):
    profile, saved = (tmp_path / "profile").as_uri(), tmp_path / "saved"
    command = ["soffice", f"-env:UserInstallation={profile}", "--headless", "--convert-to", "xlsx"]
    subprocess.run(
        [*command, "--outdir", saved, enrich(workbook, "out.xlsx")], check=True, timeout=90
    )
    assert websites(saved / "out.xlsx") == websites(workbook)
    row = cells_of(enrich(enrich(saved / "out.xlsx", "again.xlsx"), "again.csv"))[1]
    assert row == ["=Joe", "Visit", "00501", "2024-01-02", "502", *["row 2", ""] * 3]
