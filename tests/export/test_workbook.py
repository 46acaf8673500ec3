import zipfile
from dataclasses import replace
from datetime import datetime

import openpyxl
from msgspec import structs

from scrape_yp.export import excel_limits
from scrape_yp.export.destination import Destination
from scrape_yp.export.rows import COLUMNS
from tests.export.test_export import NAMES, leads
from tests.harness import PLUMBERS


def exported(tmp_path, found):
    told = Destination.parse(str(tmp_path / "a.xlsx")).write(found).lines
    return openpyxl.load_workbook(tmp_path / "a.xlsx"), " ".join(told)


def with_fields(lead, **fields):
    return replace(lead, company=structs.replace(lead.company, **fields))


def test_cells_are_typed_and_text_stays_text(tmp_path):
    names = [*NAMES, "{=A1}", "<r><t>x</t></r>", "<r>&</r>", "007", "http://a.example"]
    sheet = exported(tmp_path, leads(names))[0]["Leads"]
    heading, *rows = sheet.values
    assert heading == COLUMNS
    assert [(cell.value, cell.data_type) for cell in sheet["B"][1:]] == [(n, "s") for n in names]
    row = dict(zip(heading, rows[0], strict=True))
    assert (row["zip"], row["phone"], row["street"]) == ("02138", "(512) 555-0142", None)
    assert (row["longitude"], row["last_seen"]) == (-97.5, datetime(1970, 1, 2))
    assert row["claimed"] is False
    corner = sheet.cell(len(names) + 1, len(COLUMNS)).coordinate
    assert (sheet.freeze_panes, sheet.auto_filter.ref) == ("A2", f"A1:{corner}")
    assert sheet.column_dimensions["B"].width > 30
    assert b"<f>" not in zipfile.ZipFile(tmp_path / "a.xlsx").read("xl/worksheets/sheet1.xml")


def test_rows_beyond_a_sheet_go_on_in_another(tmp_path, monkeypatch):
    monkeypatch.setattr(excel_limits, "ROWS", 5)
    book, told = exported(tmp_path, leads())
    assert book.sheetnames == ["Leads", "Searches", "Leads 2"]
    assert [row[1] for name in ("Leads", "Leads 2") for row in book[name].values] == [
        "name", *NAMES[:4], "name", *NAMES[4:],
    ]  # fmt: skip
    assert '"Leads 2"' in told
    as_csv = Destination.parse(str(tmp_path / "a.csv")).write(leads())
    assert "only the first 4 rows" in as_csv.lines[1]


def test_links_beyond_the_limits_stay_as_whole_text(tmp_path, monkeypatch):
    monkeypatch.setattr(excel_limits, "LINKS", 2)
    sites = ["http://a.example/" + "x" * 3000, *(f"http://a.example/?a={n}&b" for n in range(3))]
    book, told = exported(tmp_path, [with_fields(leads()[0], website=site) for site in sites])
    cells = book["Leads"]["I"][1:]
    assert [cell.value for cell in cells] == sites
    assert [cell.hyperlink and cell.hyperlink.target for cell in cells] == [None, *sites[1:3], None]
    assert "2 websites cannot be clicked" in told


def test_a_cell_beyond_the_limit_is_cut_and_reported(tmp_path):
    book, told = exported(tmp_path, [with_fields(leads()[0], name="\U0001f355" * 20_000)])
    assert book["Leads"]["B2"].value == "\U0001f355" * 16_382 + "\u2026"
    assert "1 cell had to be cut" in told


def test_the_second_sheet_has_each_searchs_outcome(program):
    program.run(*PLUMBERS, "-lAtlantis, TX", "-o", "leads.xlsx", expect=1)
    book = openpyxl.load_workbook(program.folder / "leads.xlsx")
    assert book["Leads"].max_row == 141
    assert [row[:7] + row[-1:] for row in book["Searches"].values][1:] == [
        ("plumbers", "Austin, TX", "DONE", "complete", 5, 140, 140, None),
        ("plumbers", "Atlantis, TX", "FAILED", "invalid_location", 0, 0, None,
         "the site does not know this place"),
    ]  # fmt: skip
