"""Lists leave out the businesses that are gone, through every door, unless they are asked for."""

import csv
import json

import pytest

from scrape_yp import Project
from scrape_yp.leads.filters import Filter
from scrape_yp.targets.filter_flags import filter_of
from tests.dashboard.conftest import dashboard, http, start_dashboard  # noqa: F401
from tests.harness import PLUMBERS


@pytest.fixture
def closed(program, town):
    """The ypid of the one business of 45 that is gone."""
    program.run(*PLUMBERS, "-o", "out.jsonl")
    town.closed = {ypid := town.results("/austin-tx/plumbers")[3]}
    assert (
        "44 of 45 businesses. Of the others, 1 is gone."
        in program.run(*PLUMBERS, "--refresh", "-o", "out.jsonl").out
    )
    return ypid


def test_on_the_command_line_and_in_python(program, closed):
    def resumed(*flags):
        said = program.run("resume", *flags).out
        return len((program.folder / "out.jsonl").read_text().splitlines()), said

    rows, said = resumed("--include-gone")
    assert (rows, "1 in the list is gone from the site." in said) == (45, True)
    assert [resumed(*flags)[0] for flags in ([], ["--not-gone"], ["--gone"])] == [45, 44, 1]

    project = Project(program.data)
    assert closed not in {lead["ypid"] for lead in project.leads(merge=True)}
    assert len(list(project.leads(include_gone=True))) == 45
    assert [lead["ypid"] for lead in project.leads(gone=True, include_gone=True)] == [closed]

    program.run("--details")
    assert [path.endswith(closed) for path in program.asked() if "/mip/" in path] == [False] * 44


def test_in_the_dashboard(closed, dashboard, http):  # noqa: F811
    for wanted, count in [({}, 44), ({"include_gone": "true"}, 45), ({"gone": "true"}, 1)]:
        assert http.get(f"{dashboard}/api/list", params=wanted).json()["count"] == count
        assert len(http.get(f"{dashboard}/api/leads", params=wanted).json()["leads"]) == count
        export = http.post(f"{dashboard}/api/export", json={**wanted, "format": "csv"}).json()
        lines = http.get(dashboard + export["url"]).content.decode("utf-8-sig").splitlines()
        assert len(list(csv.DictReader(lines))) == count


@pytest.mark.parametrize(
    ("stored", "flags"), [(None, {}), (False, {"not_gone": True}), (True, {"gone": True})]
)
def test_a_filter_that_was_stored_before_there_was_include_gone(stored, flags):
    assert Filter.decode(json.dumps({"gone": stored})) == filter_of(flags)
