import json

import openpyxl

from tests.dashboard.conftest import dashboard, http, start_dashboard  # noqa: F401
from tests.harness import FIRST_PAGE, PLUMBERS
from tests.jobs.conftest import rows_in
from tests.lists.conftest import server, store, town, web  # noqa: F401

ACME = (*PLUMBERS, "--job", "acme")


def ypids_in(path):
    """Of every listing in the file, as often as each is there."""
    if path.suffix == ".jsonl":
        rows = map(json.loads, path.read_text().splitlines())
        return [ypid for row in rows for ypid in row["merged_ypids"] or [row["ypid"]]]
    return [y for row in rows_in(path) for y in (row["merged_ypids"] or row["ypid"]).split("; ")]


def sheet(path, name="Leads"):
    return list(openpyxl.load_workbook(path)[name].values)


def names_in(path):
    return [row[0] for row in sheet(path)[1:]]


def with_street(directory):
    return [
        each
        for each in map(directory.business, directory.results(FIRST_PAGE))
        if each.street and each.zip
    ]
