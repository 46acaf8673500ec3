import csv
import io
import re
import tempfile
import zipfile
from pathlib import Path

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from scrape_yp.errors import InputError
from scrape_yp.places.place_names import place_of
from scrape_yp.sheets import saved_files
from scrape_yp.targets import searches
from scrape_yp.targets.searches import SearchList
from scrape_yp.targets.target_file import TargetFile
from tests.harness import ROOT

SAMPLE = (ROOT / "data/targets.example.csv").read_text(encoding="utf-8")
TABLE = list(csv.reader(SAMPLE.splitlines()))
PATHS = [
    "/austin-tx/plumbers",
    "/santa-fe-nm/art-galleries-dealers-consultants",
    "/saint-louis-mo/bar-grills",
    "/canon-city-co/roofers",
    "/cambridge-ma/dentists",
]


def read(content, categories=(), places=(), encoding=None):
    found = SearchList("http://127.0.0.1")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "targets")
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        TargetFile(found, categories, list(map(place_of, places))).read(path, encoding)
    return found


def paths(*arguments):
    return [search.path for search in read(*arguments).searches]


def workbook(**tables):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for title, table in tables.items():
        sheet = book.create_sheet(title)
        for row in table:
            sheet.append(row)
    book.save(file)
    return file.getvalue()


@given(
    separator=st.sampled_from(",;\t|"),
    encoding=st.sampled_from(
        ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-32", "cp1252", "mac_roman", "cp850"]
    ),
    newline=st.sampled_from(["\n", "\r\n", "\r"]),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    headings=st.sampled_from(
        [
            TABLE[0],
            ["Search Term", "TOWN", "St", "ZIP Code"],
            [" keyword ", "Location", "State", "postal_code"],
        ]
    ),
    above=st.sampled_from([[], [["My targets, May"], []], [["", "", "", ""]], [["Location"]]]),
    order=st.permutations(range(4)),
    padding=st.sampled_from([[], [""], ["a note"]]),
    zip_code=st.sampled_from(["02138", "2138", '="02138"', "'02138"]),
)
def test_the_sample_gives_the_same_targets_however_it_is_saved(
    separator, encoding, newline, quoting, headings, above, order, padding, zip_code
):
    text = io.StringIO()
    writer = csv.writer(text, delimiter=separator, lineterminator=newline, quoting=quoting)
    writer.writerows(above)
    for row in [headings, *TABLE[1:]]:
        writer.writerow([row[n].replace("02138", zip_code) for n in order] + padding)
        writer.writerows([[]] * len(padding))
    assert paths(text.getvalue().encode(encoding)) == PATHS


def test_a_workbook_with_a_title_a_numeric_zip_and_a_sheet_of_notes():
    table = [["Targets"], [], *TABLE[:-1], ["dentists", None, None, 2138]]
    found = read(workbook(Notes=[["Ask Sam first"]], Targets=table))
    assert [search.path for search in found.searches] == PATHS
    notes = " ".join(found.notes)
    assert "ZIP 02138 is searched as Cambridge, MA" in notes
    assert '"Notes" has no headings' in notes
    assert "skipped 1 row above" in notes


@pytest.mark.parametrize(
    ("content", "categories", "places"),
    [
        ("Austin, TX\n\nwaco texas\n", ["plumbers"], []),
        ("Austin\tTX\nWaco\tTX", ["plumbers"], []),
        ("sep=;\nLocation\nAustin, TX\n76701", ["plumbers"], []),
        ("city,zip\nAustin,78701\nWaco TX,", ["plumbers"], []),
        ("category,location\nplumbers,Austin, TX\ncategory,location\nPlumbers,Waco, TX", [], []),
        ("yp.com/austin-tx/plumbers,Big town\nyp.com/waco-tx/plumbers,25", [], []),
        ("City,State (2 letters),Location\nAustin,TX,\nWaco,,Waco, TX", ["plumbers"], []),
        ("plumbers in Austin, TX\nPlumbers near Waco TX", [], []),
        ("plumbers in Austin, TX\nplumbers in Waco, TX", ["roofers"], []),
        ("query\nplumbers in Austin, TX\nplumbers in 76701", [], []),
        ("# one per line: town, ST\nAustin, TX  # the capital\n#\nWaco, TX", ["plumbers"], []),
        ("# city,state\nAustin,TX\n# Dallas,TX\nWaco,TX", ["plumbers"], []),
        ("#,city,state\n1,Austin,TX\n2,Waco,TX", ["plumbers"], []),
        ("plumbers\n", [], ["Austin, TX", "Waco, TX"]),
        ("austin-tx\nwaco-tx", ["plumbers"], []),
        ("/austin-tx/plumbers\nwaco-tx/plumbers", [], []),
        ("city,state_code,state_name\nAustin,TX,Texas\nWaco,,Texas", ["plumbers"], []),
        ("City|State short|County\nAustin|TX|TRAVIS\nWaco|TX|", ["plumbers"], []),
        ('Geographic Area,2020\n".Austin city, Texas",9\n"Waco city, Texas",1', ["plumbers"], []),
        ("keyword\nplumbers", [], ["Austin, TX", "Waco, TX"]),
        ("# mine\nyp.com/search?search_terms=plumbers&geo_location_terms=Austin, TX\n"
         "https://www.yellowpages.com/waco-tx/plumbers", [], []),
    ],
)  # fmt: skip
def test_lists_and_tables_that_the_flags_complete(content, categories, places):
    assert paths(content, categories, places) == ["/austin-tx/plumbers", "/waco-tx/plumbers"]


@pytest.mark.parametrize(
    ("content", "says"),
    [
        ("category,city\nplumbers,Waco TX\n\nroofers,Springfield", "line 4: Which state"),
        ("category,city,state\nplumbers,Waco,TX\n,Austin,TX", "line 3: The category is missing"),
        ("category,city,state\n#N/A,Austin,TX", "line 2: The category is missing"),
        ("category,city,state\nplumbers,,TX", "line 2: The place is missing"),
        ("category,city,state\nplumbers,Waco,Texsa", 'line 2: "Texsa" is not a US state'),
        ('category,city,state\nplumbers,"Waco, TX",OK', "line 2: Waco, TX is not in OK"),
        ("category,city,region\nplumbers,Miami,OK", 'line 2: Which state is "Miami"'),
        ("category,city,zip\nplumbers,Austin,02138", "line 2: 02138 is in Cambridge, MA"),
        ("category,city,state,zip\nplumbers,Austin,TX,02138", "line 2: 02138 is in Cambridge"),
        ("category,city\nplumbers;roofers,Waco TX", "line 2: The cell holds several"),
        ("city,state,category\nWaco,TX,Bars, Pubs", "line 2: It has more cells"),
        ('city,state,category\nWaco,TX,"Bars\nAustin,TX,Pubs', "line 2: a quotation mark"),
        ('city,state,category\nWaco,TX,"Bars\nPubs"', "line 2: A cell holds more than one line"),
        ("category,keyword,city\na,b,Waco TX", "could each be the category"),
        ("city,state\nWaco,TX", 'no column headed "category"'),
        ("category,state\nplumbers,TX", 'no column headed "city"'),
        ("plumbers near me", "line 1: Cannot tell what this is"),
        ("category,city\n", "lists no searches"),
        ("", "lists no searches"),
        ('[{"city": "Waco"}]', "not a table"),
        ("category,city\nFaçades,Waco TX".encode("mac_roman"), "--encoding mac_roman"),
        ("category,city,st,state\nbars,Waco,TX,Ohio", "line 2: TX and Ohio are different"),
        ("category,county,state\nbars,Colin,TX", 'line 2: .* Did you mean "Collin County, TX"'),
        (b"\xd0\xcf\x11\xe0 and so on", "old Excel file"),
        (workbook(Targets=TABLE)[:900], "damaged"),
    ],
    ids=lambda value: value[:40] if isinstance(value, str) else "bytes",
)
def test_a_bad_file_is_refused_with_its_line_and_cause(content, says):
    with pytest.raises(InputError, match=says):
        read(content)


def test_too_many_rows_are_refused_before_any_is_read():
    with pytest.raises(InputError, match="over 1,000,000 searches"):
        read("category,city\n" + "?,x\n" * (searches.MAX_TARGETS + 100))


def test_too_many_crossed_targets_and_too_large_a_workbook_are_refused(monkeypatch):
    monkeypatch.setattr(searches, "MAX_TARGETS", 3)
    with pytest.raises(InputError, match="over 3 searches"):
        read("Waco, TX\nAustin, TX", ["a", "b"])
    bomb = io.BytesIO()
    with zipfile.ZipFile(bomb, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("sheet.xml", bytes(saved_files.MAX_BYTES + 1))
    with pytest.raises(InputError, match="over 100 MB"):
        read(bomb.getvalue())


def test_text_as_excel_saves_it_is_read_with_a_note_and_any_other_by_its_name():
    found = read(b"City,State\nO\x92Fallon,MO", ["roofers"])
    assert [search.path for search in found.searches] == ["/o-fallon-mo/roofers"]
    assert "Windows-1252" in found.notes[0]
    cafes = "category,city\nCafés,Waco TX".encode("cp850")
    assert paths(cafes, (), (), "cp850") == ["/waco-tx/cafes"]
    with pytest.raises(InputError, match="is not text in klingon"):
        read(cafes, (), (), "klingon")


def test_a_town_with_in_in_its_name_is_no_query():
    lines = "Lake in the Hills, IL\ndrive in theaters in Lake in the Hills, IL"
    assert paths(lines, ["bars"]) == [
        "/lake-in-the-hills-il/bars", "/lake-in-the-hills-il/drive-in-theaters",
    ]  # fmt: skip


def test_a_county_is_its_towns():
    found = paths("county,state\nRockwall,TX\nLoving County,Texas", ["bars"])
    assert found == [
        "/rockwall-tx/bars",
        "/royse-city-tx/bars",
        "/fate-tx/bars",
        "/mentone-tx/bars",
    ]


def test_a_zip_in_another_town_is_named():
    (warning,) = read("city,state,zip\nHouston,TX,75201", ["bars"]).warnings
    assert "75201 is in Dallas" in warning


def test_a_strict_workbook_with_a_line_break_and_a_hidden_row():
    table = [["city", "state"], ["Austin_x000D_\n", "TX"], ["Waco", "TX"]]
    strict = io.BytesIO()
    with (
        zipfile.ZipFile(io.BytesIO(workbook(A=table))) as usual,
        zipfile.ZipFile(strict, "w") as to,
    ):
        for name in usual.namelist():
            part = usual.read(name).replace(b'<row r="3"', b'<row r="3" hidden="1"')
            names = rb"schemas.openxmlformats.org/(spreadsheetml|officeDocument)/2006/"
            to.writestr(name, re.sub(names, rb"purl.oclc.org/ooxml/\1/", part))
    found = read(strict.getvalue(), ["bars"])
    assert [search.path for search in found.searches] == ["/austin-tx/bars", "/waco-tx/bars"]
    assert "1 hidden row" in " ".join(found.notes)


def test_a_town_named_like_a_heading_is_a_town():
    assert paths("Industry, CA", ["bars"]) == ["/industry-ca/bars"]


@given(st.integers(0, len(SAMPLE)), st.binary(max_size=6), st.integers(0, 9))
def test_damage_gives_targets_or_a_clear_error(position, junk, length):
    content = SAMPLE.encode()
    try:
        found = paths(content[:position] + junk + content[position + length :])
    except InputError:
        return
    assert 0 < len(found) <= len(PATHS) + 1


@pytest.mark.parametrize(
    ("content", "categories", "places"),
    [
        ("roofers Plano TX", (), ()),
        ("roofers,Plano,TX", (), ()),
        ("query\nroofers Plano TX", (), ["Waco, TX"]),
        ('NAME,B01003_001E,state,place\n"Plano city, Texas",290190,48,58016', ["roofers"], ()),
        ("SUMLEV,STATE,PLACE,NAME,STNAME\n162,48,58016,Plano city,Texas", ["roofers"], ()),
    ],
)
def test_queries_with_no_preposition_and_the_censuss_codes(content, categories, places):
    assert paths(content, categories, places) == ["/plano-tx/roofers"]


def test_columns_are_not_glued_into_a_category_nor_a_blank_state_guessed():
    with pytest.raises(InputError, match="several columns"):
        read("roofers,120", (), ["Waco, TX"])
    assert "is one category" in read("roofers,plumbers", (), ["Waco, TX"]).notes[0]
    with pytest.raises(InputError, match='Which state is "Miami" in'):
        read("city,state\nPasadena,TX\nMiami,", ["roofers"])
