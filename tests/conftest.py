import os
from pathlib import Path

import hypothesis
import pytest

from db.schema import open_database
from scrape_yp.practice.directory import Directory
from scrape_yp.practice.site import PracticeSite

pytest.register_assert_rewrite("tests.harness")

from tests.harness import Program  # noqa: E402
from tests.misbehaviours import Stall  # noqa: E402

hypothesis.settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=[hypothesis.HealthCheck.too_slow],
)
hypothesis.settings.load_profile("seeded")


@pytest.fixture
def site():
    """Four searches of five pages each."""
    directory = Directory(["plumbers", "Bar & Grills"], ["Austin, TX", "Round Rock, TX"], 140)
    with PracticeSite(directory) as running:
        yield running


@pytest.fixture
def program(tmp_path, site):
    program = Program(tmp_path, site)
    yield program
    program.close()


@pytest.fixture
def page_three(site):
    """The first request for page 3 of plumbers in Austin stalls in mid-body."""
    stall = Stall()
    site.break_(stall, r"^/austin-tx/plumbers\?page=3", times=1)
    yield stall
    stall.release()


@pytest.fixture
def database(tmp_path):
    with open_database(tmp_path / "test.db", patience=5) as opened:
        yield opened


@pytest.fixture(params=["curl_cffi", "requests"])
def transport(request):
    return request.param


@pytest.fixture
def saved_pages():
    if not os.environ.get("SAVED_PAGES"):
        pytest.skip("SAVED_PAGES does not name a folder of real saved pages")
    return Path(os.environ["SAVED_PAGES"])
