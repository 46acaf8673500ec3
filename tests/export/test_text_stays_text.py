"""Nothing that was scraped runs in a spreadsheet or drives a terminal."""

import csv
import io
import json
import re

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from scrape_yp import Project
from scrape_yp.db.queue import targets
from scrape_yp.db.queue.claims import Queue
from scrape_yp.db.records import Search
from scrape_yp.export.destination import Destination
from scrape_yp.export.layouts import Layout
from scrape_yp.export.rows import cells, lead_json
from scrape_yp.export.text_formats import write_csv
from scrape_yp.leads.changes import Change
from scrape_yp.leads.company import Company
from scrape_yp.leads.lead import Lead
from tests.export.test_export import leads, read_csv
from tests.harness import save_page

CONTROLS = re.compile(r"[\x00-\x09\x0b\x0c\x0e-\x1f\x7f-\x9f\u202e]|\\u00[019]|\\u202e")


@pytest.mark.parametrize(
    ("name", "shown"),
    [
        ("Joe;=1+1;x", "Joe;'=1+1;x"),
        ("Joe; @x;-1|+2", "Joe; '@x;'-1|'+2"),
        ('Joe;"=1+1', "Joe;\"'=1+1"),
        ("Joe;\uff1d1", "Joe;'\uff1d1"),
        ("Joe; +1+cmd", "Joe; '+1+cmd"),
        ("\x1b=1+1", "'=1+1"),
        ("A-1; B+B, -C | joe@a.example", "A-1; B+B, -C | joe@a.example"),
    ],
)
def test_a_formula_after_another_separator_is_text(tmp_path, name, shown):
    Destination.parse(str(tmp_path / "a.csv")).write(leads([name]))
    assert read_csv(tmp_path / "a.csv")[0]["name"] == shown


@example([["x", "Joe\t=1", "a\n=1", "a\r@1", " =1"]])
@given(st.lists(st.lists(st.text('=+-@;|,"\t\r\n a', max_size=8), min_size=1, max_size=3)))
def test_no_cell_is_a_formula_whatever_separates_them(rows):
    write_csv(["heading"], rows, file := io.BytesIO(), bom=False)
    for separator in ",;\t|":
        table = csv.reader(io.StringIO(file.getvalue().decode(), newline=""), delimiter=separator)
        assert not [c for row in table for c in row if c.lstrip().startswith(tuple("=+-@"))]


@pytest.mark.parametrize(
    ("crm", "count"), [(None, "2 cells"), ("hubspot", "2 cells"), ("salesforce", "4 cells")]
)
def test_guarded_cells_are_counted_and_plain_leaves_the_guard_off(tmp_path, crm, count):
    names, path = ["@Home Plumbing", "Oak", "=A;=B"], tmp_path / "a.csv"

    def told(names, **options):
        destination = Destination.parse(str(path), layout=Layout.parse(None, crm), **options)
        return " ".join(destination.write(leads(names)).lines)

    assert re.search(f" {count} have an apostrophe .* --plain", told(names))
    assert "apostrophe" not in told(["Oak"]) + told(names, plain=True)
    assert [next(iter(row.values())) for row in read_csv(path)] == names


@pytest.mark.parametrize("control", ["\x1b", "\x07", "\x7f", "\x9b", "\u202e"])
def test_controls_are_stripped_from_links_lists_and_past_values(control):
    def lead(link):
        company = Company("1", "Oak", website=link, social_links=(link,), contact_form=link)
        changes = Change("website", link, None, 0), Change("social_links", (), (link,), 0)
        return Lead(company, (link,), 0, 0, changes=changes)

    dirty, clean = lead(f"http://a.example/{control}[2J"), lead("http://a.example/[2J")
    assert (cells(dirty), lead_json(dirty)) == (cells(clean), lead_json(clean))


def test_an_escape_that_is_already_stored_reaches_no_output(program, sqlite):
    link = "http://a.example/\x1b]0;title\x07\x9b2J"
    targets.add(sqlite, [Search("/austin-tx/plumbers", "plumbers", "Austin, TX")], 100)
    queue = Queue(sqlite, "w1", "host")
    save_page(queue, queue.claim(), Company("1", "Oak"))
    with sqlite.write():
        change = "UPDATE companies SET website = ?, social_links = ?"
        sqlite.engine.execute_sql(change, (link, json.dumps([link])))
    outputs = [
        program.run("export", "-", *flags, db=sqlite.path).out
        for flags in ([], ["--plain"], ["--format=jsonl"])
    ]
    outputs.append(json.dumps(list(Project(db=sqlite.path).leads())))
    for output in outputs:
        assert output.count("http://a.example/]0;title2J") == 2
        assert not CONTROLS.search(output)


def test_a_message_that_quotes_an_escape_does_not_pass_it_on(program):
    (program.folder / "a.html").write_text(
        '<meta http-equiv="refresh" content="0; url=http://b.example/\x1b]0;title\x07">'
    )
    for result in (
        program.run("parse", "a.html", "--from", "http://a.example"),
        program.run("restore", "\x1b]0;title\x07.db", expect=2),
    ):
        assert "title" in result.err
        assert not CONTROLS.search(result.err)
