import os
import socketserver
import subprocess
import sys
import threading
from pathlib import Path

import hypothesis
import pytest

from scrape_yp import storage
from scrape_yp.db.engine.schema import open_file
from scrape_yp.practice.cluster import PrivateCluster, server_programs
from scrape_yp.practice.directory import Directory
from scrape_yp.practice.scratch_database import scratch_database
from scrape_yp.practice.site import PracticeSite
from scrape_yp.settings import Settings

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


@pytest.fixture(autouse=True)
def own_state_folder(tmp_path, monkeypatch):
    """The budget that a user's crawls share. Ports are reused, and with them hosts."""
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "state"))
    monkeypatch.setenv("WIN_PD_OVERRIDE_LOCAL_APPDATA", str(tmp_path / "state"))


@pytest.fixture(autouse=True)
def no_named_certificates(monkeypatch):
    """Each crawl would read them all."""
    for name in ("REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE", "SSL_CERT_FILE"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture(autouse=True)
def no_error_in_a_server(monkeypatch):
    """Its thread would only print it, and the crawl would put the broken reply down to chance."""
    errors = []
    monkeypatch.setattr(threading, "excepthook", lambda raised: errors.append(raised.exc_value))
    monkeypatch.setattr(
        socketserver.BaseServer, "handle_error", lambda *_: errors.append(sys.exception())
    )
    yield
    for error in errors:
        if not isinstance(error, OSError):  # clients hang up, and refuse certificates
            raise error


@pytest.fixture
def site():
    """Four searches of five pages each."""
    directory = Directory(["plumbers", "Bar & Grills"], ["Austin, TX", "Round Rock, TX"], 140)
    with PracticeSite(directory) as running:
        yield running


@pytest.fixture
def program(request, tmp_path, site):
    program = Program(tmp_path, site)
    if request.node.get_closest_marker("two_workers"):
        program.settings["workers"] = 2
    program.is_cold = bool(request.node.get_closest_marker("cold"))
    yield program
    program.close()


@pytest.fixture
def page_three(site):
    """The first request for page 3 of plumbers in Austin stalls in mid-body."""
    stall = Stall()
    site.break_(stall, r"^/austin-tx/plumbers\?page=3", times=1)
    yield stall
    stall.release()


@pytest.fixture(scope="session")
def has_postgres():
    if server_programs() is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("PostgreSQL is not installed")


@pytest.fixture(scope="session")
def cluster(has_postgres):
    with PrivateCluster() as running:
        yield running


@pytest.fixture
def postgres_url(cluster):
    with scratch_database(cluster.url) as url:
        yield url


@pytest.fixture(params=["sqlite", "postgres"])
def db(request, tmp_path):
    """The setting of that name, for an empty database of each kind."""
    on_server = request.param == "postgres"
    return request.getfixturevalue("postgres_url") if on_server else str(tmp_path / "test.db")


@pytest.fixture
def database(db):
    with storage.connect(Settings(db=db), patience=5) as opened:
        yield opened


@pytest.fixture
def sqlite(tmp_path):
    with open_file(tmp_path / "test.db", patience=5) as opened:
        yield opened


@pytest.fixture(params=["curl_cffi", "requests"])
def transport(request):
    return request.param


@pytest.fixture
def saved_pages():
    if not os.environ.get("SAVED_PAGES"):
        pytest.skip("SAVED_PAGES does not name a folder of real saved pages")
    return Path(os.environ["SAVED_PAGES"])


@pytest.fixture(scope="session")
def certificate(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tls")
    command = (
        "openssl req -x509 -newkey rsa:2048 -nodes -days 2 -subj /CN=practice "
        "-addext subjectAltName=IP:127.0.0.1 -keyout site.key -out site.pem"
    )
    subprocess.run(command.split(), cwd=folder, check=True, capture_output=True)
    return folder / "site.pem"
