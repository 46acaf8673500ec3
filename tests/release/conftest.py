"""The released programs, taken from git history, and a crawl that one left half done."""

import compileall
import os
import subprocess

import pytest

from scrape_yp.practice import faults
from scrape_yp.practice.directory import Directory
from tests.harness import ALL_FOUR, PLUMBERS, ROOT, until
from tests.misbehaviours import Stall

RELEASES = ["0dae620", "685ce19"]


def only(release):
    """Marks a test that is for one release alone."""
    return pytest.mark.parametrize("released", [release], indirect=True)


@pytest.fixture(scope="session", params=RELEASES)
def released(request, tmp_path_factory):
    """Its run.py, for `Program.start(script=...)`."""
    archive = subprocess.run(["git", "archive", request.param], cwd=ROOT, capture_output=True)
    if archive.returncode:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("git history lacks the release")
    folder = tmp_path_factory.mktemp("released")
    subprocess.run(["tar", "-x"], input=archive.stdout, cwd=folder, check=True)
    compileall.compile_dir(folder, quiet=2)
    return folder / "run.py"


@pytest.fixture
def half_way(program, released):
    """Call it to leave details done and waiting, a dead letter, and the claims of a killed run."""

    def crawl():
        site, stall = program.site, Stall()
        site.directory = Directory(site.directory.categories, ["Austin, TX", "Round Rock, TX"], 40)
        site.break_(faults.status(404), r"round-rock-tx/bar-grills\?page=2", times=1)
        site.break_(stall, r"austin-tx/bar-grills\?page=2", times=1)
        program.run(*PLUMBERS, "--details", script=released)
        run = program.start(*ALL_FOUR, "--details", script=released, request_timeout=99, workers=2)
        stall.wait()
        searches = "SELECT status FROM yp_targets WHERE kind = 'search' ORDER BY 1"
        until(
            lambda: program.sql(searches) == [("DONE",), ("DONE",), ("FAILED",), ("IN_PROGRESS",)]
        )
        run.kill_all()
        stall.release()

    return crawl
