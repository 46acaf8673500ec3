import csv
import json
import os
import subprocess
import sys

import openpyxl
import pytest

from scrape_yp.errors import InputError
from scrape_yp.export.destination import Destination
from scrape_yp.export.rows import COLUMNS
from scrape_yp.leads.company import Company
from scrape_yp.leads.lead import Lead
from tests.harness import PLUMBERS, ROOT

NAMES = ["=1+1", "@Home", "-A- Plumbing", "+Plus", "Café Peña", 'Say "hi", all']


def leads(names=NAMES):
    return [
        Lead(
            Company(
                str(n), name, "+15125550142", zip="02138", categories=("A, B", "C"),
                longitude=-97.5, claimed=False, extra_phones=("+18005550199", "+442079460000"),
            ),
            ("plumbers in Austin, TX",), 0, 86400,
        )
        for n, name in enumerate(names)
    ]  # fmt: skip


def read_csv(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_csv_opens_in_excel_as_text(tmp_path):
    path = tmp_path / "leads.csv"
    Destination.parse(str(path)).write(leads())
    rows = read_csv(path)
    assert path.read_bytes().startswith(b"\xef\xbb\xbfname,")
    assert [row["name"] for row in rows] == [*("'" + name for name in NAMES[:4]), *NAMES[4:]]
    assert {name: value for name, value in rows[4].items() if value} == {
        "ypid": "4",
        "name": "Café Peña",
        "phone": "(512) 555-0142",
        "zip": "02138",
        "categories": "A, B; C",
        "claimed": "false",
        "chain": "false",
        "longitude": "-97.5",
        "extra_phones": "(800) 555-0199; +442079460000",
        "found_by": "plumbers in Austin, TX",
        "first_seen": "1970-01-01 00:00:00",
        "last_seen": "1970-01-02 00:00:00",
        "county": "Middlesex County",
        "sources": "yellowpages",
    }


def test_jsonl_holds_the_values_unchanged(tmp_path):
    path = tmp_path / "leads.jsonl"
    Destination.parse(str(path)).write(leads())
    rows = [json.loads(line) for line in path.read_bytes().splitlines()]
    assert [row["name"] for row in rows] == NAMES
    assert tuple(rows[0]) == COLUMNS
    assert (rows[0]["phone"], rows[0]["street"], rows[0]["emails"]) == ("+15125550142", None, [])
    assert rows[0]["last_seen"] == "1970-01-02T00:00:00Z"


@pytest.mark.parametrize("name", ["a.csv", "a.jsonl", "a.xlsx"])
def test_the_useful_columns_come_first(tmp_path, name):
    Destination.parse(str(path := tmp_path / name)).write(leads(["Joe"]))
    if name == "a.xlsx":
        row = dict(zip(*openpyxl.load_workbook(path)["Leads"].values, strict=True))
    else:
        row = read_csv(path)[0] if name == "a.csv" else json.loads(path.read_bytes())
    assert ",".join(row).startswith("name,phone,email,website,street,city,state,zip,ypid,")
    assert (row["name"], row["zip"], row["ypid"]) == ("Joe", "02138", "0")


def test_a_killed_export_leaves_the_old_file_and_the_next_one_replaces_it(tmp_path):
    path = tmp_path / "leads.csv"
    Destination.parse(str(path)).write(leads())
    path.chmod(0o600)
    old = path.read_bytes()
    script = (
        "import os, sys\n"
        "from tests.export.test_export import Destination, leads\n"
        "def dying():\n"
        "    yield from leads(['x'] * 5000)\n"
        "    os.kill(os.getpid(), 9)\n"
        "Destination.parse(sys.argv[1]).write(dying())"
    )
    killed = subprocess.run([sys.executable, "-c", script, path], cwd=ROOT)
    assert abs(killed.returncode) == 9
    assert path.read_bytes() == old

    Destination.parse(str(path)).write(leads(["new"]))
    assert [row["name"] for row in read_csv(path)] == ["new"]
    assert list(tmp_path.iterdir()) == [path]
    assert os.name == "nt" or path.stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize(
    ("name", "says"),
    [("leads.pdf", "End the name with"), ("nowhere/a.csv", "does not exist"), ("d.csv", "regular")],
)
def test_a_bad_destination_is_refused(tmp_path, name, says):
    (tmp_path / "d.csv").mkdir()
    with pytest.raises(InputError, match=says):
        Destination.parse(str(tmp_path / name))


def test_plain_csv_changes_no_value(tmp_path):
    path = tmp_path / "leads.csv"
    Destination.parse(str(path), plain=True).write(leads())
    rows = read_csv(path)
    assert path.read_bytes().startswith(b"name,")
    assert [row["name"] for row in rows] == NAMES
    assert (rows[0]["phone"], rows[0]["first_seen"]) == ("+15125550142", "1970-01-01T00:00:00Z")


@pytest.mark.skipif(os.name != "nt", reason="only Windows keeps a file that is open")
def test_a_file_that_is_open_is_left_and_the_export_gets_another_name(program):
    program.run(*PLUMBERS, "--max-pages", 1, "-o", "a.xlsx")
    path = program.folder / "a.xlsx"
    with path.open("rb") as as_in_excel:
        said = program.run(*PLUMBERS, "-o", "a.xlsx", "--quiet").out
        assert "Wrote 140 businesses to a (3).xlsx" in program.run("export", "a.xlsx").out
        assert openpyxl.load_workbook(as_in_excel)["Leads"].max_row == 31
    assert "a.xlsx cannot be replaced, as when it is open in Excel" in said
    assert openpyxl.load_workbook(path.with_stem("a (2)"))["Leads"].max_row == 141


@pytest.mark.skipif(os.name != "nt", reason="other systems allow these names")
@pytest.mark.parametrize("name", ["leads 14:30.csv", "why?.csv", "con.csv"])
def test_a_name_that_windows_forbids_is_refused(tmp_path, name):
    with pytest.raises(InputError, match="cannot have"):
        Destination.parse(f"{tmp_path}/{name}")
