import dns.rcode
import pytest

from scrape_yp.practice.name_server import NameServer
from tests.lists.conftest import server, store, town, web  # noqa: F401

WORKS = {"MX": ["10 mx.provider.example."]}


@pytest.fixture
def zone():
    """A name that is not in it does not exist."""
    return {"mx.provider.example": {"A": ["192.0.2.1"]}, "good.example": WORKS}


@pytest.fixture
def names(zone, program):
    with NameServer(lambda name: zone.get(name, dns.rcode.NXDOMAIN)) as running:
        program.settings["dns_servers"] = running.address
        yield running
