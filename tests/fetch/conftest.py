import collections
from contextlib import nullcontext

import pytest

from scrape_yp.fetch.client import Client
from scrape_yp.fetch.robots import Robots
from scrape_yp.resilience.common_budget import CommonBudget
from scrape_yp.resilience.gate import HostGate
from scrape_yp.resilience.gate_state import GatePolicy, Reason
from scrape_yp.resilience.gate_stores import TokenStore
from scrape_yp.settings import Settings
from scrape_yp.sources import directory_host, yellowpages
from tests.harness import FIRST_PAGE


class Visitor:
    """A real client and gate, on a clock that moves only by the waits that the gate asks for."""

    def __init__(self, folder, settings):
        self._host = host = directory_host(settings)
        self._now = 0.0
        self.waits = []
        policy = GatePolicy.from_settings(settings, host)
        common = CommonBudget(folder / "common", host.name, policy, None)
        store, common.store = (TokenStore(folder / n, None, lambda: self._now) for n in "ab")
        self.gate = HostGate(store, common, host.name, policy)
        self.client = Client(settings, self.gate, yellowpages, self, collections.Counter())

    def page(self, path=FIRST_PAGE):
        return self.client.page(self._host.url(path), self.client.wait_turn(), Robots("")).page

    def robots(self):
        return Robots(self.client.robots_text(self._host.base_url))

    def cooldown(self):
        """The seconds of Retry-After that were waited out, or still have to be."""
        waited = sum(wait.seconds for wait in self.waits if wait.reason is Reason.COOLDOWN)
        return pytest.approx(waited + self.gate.look().cooldown)

    def waiting(self, wait):
        self.waits.append(wait)
        self._now += wait.seconds + 0.001

    def sending(self, url): ...

    def reading(self):
        return nullcontext()

    def notice(self, message): ...

    def breaker_opened(self, error): ...


@pytest.fixture
def visit(site, transport, tmp_path):
    """Makes a `Visitor` to the site, on each transport, with any other settings."""
    usual = {"base_url": site.url, "transport": transport}
    return lambda **settings: Visitor(tmp_path / "tokens", Settings(**usual | settings))
