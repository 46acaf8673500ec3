import zipfile
from datetime import datetime

import openpyxl
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from msgspec import structs
from openpyxl.utils.escape import unescape

from scrape_yp.export import excel_limits
from scrape_yp.export.destination import Destination
from scrape_yp.export.layouts import Layout
from scrape_yp.export.rows import COLUMNS
from scrape_yp.words import tidy
from tests.export.test_export import NAMES, leads
from tests.harness import PLUMBERS


def exported(tmp_path, found, columns=None):
    layout = Layout.parse(columns, None)
    told = Destination.parse(str(tmp_path / "a.xlsx"), layout=layout).write(found).lines
    return openpyxl.load_workbook(tmp_path / "a.xlsx"), " ".join(told)


def with_fields(lead, **fields):
    return structs.replace(lead, company=structs.replace(lead.company, **fields))


def test_cells_are_typed_and_text_stays_text(tmp_path):
    names = [*NAMES, "{=A1}", "<r><t>x</t></r>", "<r>&</r>", "007", "http://a.example"]
    sheet = exported(tmp_path, leads(names))[0]["Leads"]
    heading, *rows = sheet.values
    assert heading == COLUMNS
    assert [(cell.value, cell.data_type) for cell in sheet["A"][1:]] == [(n, "s") for n in names]
    row = dict(zip(heading, rows[0], strict=True))
    assert (row["zip"], row["phone"], row["street"]) == ("02138", "(512) 555-0142", None)
    assert (row["longitude"], row["last_seen"]) == (-97.5, datetime(1970, 1, 2))
    assert row["claimed"] is False
    corner = sheet.cell(len(names) + 1, len(COLUMNS)).coordinate
    assert (sheet.freeze_panes, sheet.auto_filter.ref) == ("A2", f"A1:{corner}")
    assert sheet.column_dimensions["A"].width > 30
    assert b"<f>" not in zipfile.ZipFile(tmp_path / "a.xlsx").read("xl/worksheets/sheet1.xml")


@pytest.mark.parametrize("columns", ["zip,website,last_seen,name", "name,last_seen,website,zip"])
def test_each_kind_of_cell_has_its_look_in_any_layout(tmp_path, columns):
    found = [with_fields(leads()[0], website="http://a.example")]
    sheet = exported(tmp_path, found, columns)[0]["Leads"]
    cell = dict(zip(columns.split(","), sheet[2], strict=True))
    assert all(heading.font.bold for heading in sheet[1])
    assert cell["zip"].number_format == "@"
    assert cell["last_seen"].number_format == "yyyy-mm-dd hh:mm"
    assert [name for name in cell if cell[name].font.underline] == ["website"]
    assert (cell["name"].number_format, cell["name"].font.bold) == ("General", False)


@pytest.mark.parametrize("count", [0, 2])
def test_a_sheet_states_its_true_size(tmp_path, count):
    exported(tmp_path, leads(["a"] * count), "name,fax")
    sheet = openpyxl.load_workbook(tmp_path / "a.xlsx", read_only=True)["Leads"]
    assert list(sheet.values) == [("name", "fax"), *[("a", None)] * count]


@settings(max_examples=25)
@example([" _x0041\x01\uffff"])
@given(st.lists(st.text() | st.from_regex(r"_x[0-9a-f]{4}_|&\w+;|</?\w+>|]]>"), max_size=9))
def test_any_printable_text_comes_back_as_it_went_in(tmp_path_factory, pieces):
    name, folder = "".join(pieces) or " ", tmp_path_factory.mktemp("book")
    found = [with_fields(leads([name])[0], website=f"http://a.example/{name}")]
    name = name if name.isprintable() else tidy(name) or ""
    assert unescape(exported(folder, found, "name,website")[0]["Leads"]["A2"].value or "") == name
    xml = zipfile.ZipFile(folder / "a.xlsx").read("xl/worksheets/sheet1.xml")
    assert b'xml:space="preserve"' in xml or name.strip(" \t\n") == name


def test_rows_beyond_a_sheet_go_on_in_another(tmp_path, monkeypatch):
    monkeypatch.setattr(excel_limits, "ROWS", 5)
    book, told = exported(tmp_path, leads())
    assert book.sheetnames == ["Leads", "Searches", "Leads 2"]
    assert [row[0] for name in ("Leads", "Leads 2") for row in book[name].values] == [
        "name", *NAMES[:4], "name", *NAMES[4:],
    ]  # fmt: skip
    assert '"Leads 2"' in told
    as_csv = Destination.parse(str(tmp_path / "a.csv")).write(leads())
    assert "only the first 4 rows" in as_csv.lines[1]


def test_links_beyond_the_limits_stay_as_whole_text(tmp_path, monkeypatch):
    monkeypatch.setattr(excel_limits, "LINKS", 2)
    sites = ["http://a.example/" + "x" * 3000, *(f"http://a.example/?a={n}&b" for n in range(3))]
    book, told = exported(tmp_path, [with_fields(leads()[0], website=site) for site in sites])
    cells = book["Leads"]["D"][1:]
    assert [cell.value for cell in cells] == sites
    assert [cell.hyperlink and cell.hyperlink.target for cell in cells] == [None, *sites[1:3], None]
    assert "2 websites cannot be clicked" in told


@pytest.mark.parametrize("site", ["a.example", "file:///etc/hosts", "internal:Leads!A1"])
def test_only_a_web_page_is_linked(tmp_path, site):
    cell = exported(tmp_path, [with_fields(leads()[0], website=site)])[0]["Leads"]["D2"]
    assert (cell.value, cell.hyperlink) == (site, None)


def test_a_cell_beyond_the_limit_is_cut_and_reported(tmp_path):
    book, told = exported(tmp_path, [with_fields(leads()[0], name="\U0001f355" * 20_000)])
    assert book["Leads"]["A2"].value == "\U0001f355" * 16_382 + "\u2026"
    assert "1 cell had to be cut" in told


def test_the_second_sheet_has_each_searchs_outcome(program):
    program.run(*PLUMBERS, "-lAtlantis, TX", "-o", "leads.xlsx", expect=1)
    book = openpyxl.load_workbook(program.folder / "leads.xlsx")
    assert book["Leads"].max_row == 141
    assert [row[:7] + row[-2:-1] for row in book["Searches"].values][1:] == [
        ("plumbers", "Austin, TX", "DONE", "complete", 5, 140, 140, None),
        ("plumbers", "Atlantis, TX", "FAILED", "invalid_location", 0, 0, None,
         "the site does not know this place"),
    ]  # fmt: skip
