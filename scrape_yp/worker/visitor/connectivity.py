"""Whether our own connection works, so that an outage of ours calls no website dead.

A website's silence counts only if some other host answers after it.
"""

import collections
import time
from contextlib import suppress
from dataclasses import dataclass
from urllib.parse import urljoin

from msgspec.structs import replace

from scrape_yp.db.businesses import websites
from scrape_yp.db.queue import counters, hosts, leases
from scrape_yp.db.queue.claims import Queue
from scrape_yp.db.records import Source
from scrape_yp.errors import LockBusy
from scrape_yp.fetch import robots
from scrape_yp.fetch.client import Client
from scrape_yp.fetch.files import FileClient
from scrape_yp.fetch.guard import OffLimits
from scrape_yp.fetch.website_client import AskedToWait, WebsiteClient
from scrape_yp.resilience import errors
from scrape_yp.resilience.gate import open_gate
from scrape_yp.resilience.gate_state import Wait
from scrape_yp.resilience.website_pace import WebsitePace
from scrape_yp.settings import Settings
from scrape_yp.sources import directory_host, overture_host, yellowpages
from scrape_yp.worker.messages import State
from scrape_yp.worker.supervisor_link import SupervisorLink

_PROBE_TIMEOUT = 10.0


@dataclass(frozen=True, slots=True)
class Moment:
    at: float  # on the monotonic clock
    good_pages: int  # how many good pages the source had given by then


class _NoTurn(Exception):
    """The directory is not to be asked just now."""


class Connectivity:
    """Tests our connection, and is the `Listener` of the client that it tests with.

    Only `heard` may be called from other threads.
    """

    def __init__(
        self, settings: Settings, queue: Queue, link: SupervisorLink, pace: WebsitePace
    ) -> None:
        self.notice, self.reading = link.notice, link.reading
        self._settings = replace(
            settings, request_timeout=min(settings.request_timeout, _PROBE_TIMEOUT)
        )
        self._database = database = queue.database
        self._link = link
        self._pace = pace
        self._tally: collections.Counter[str] = collections.Counter()
        # A run sends nothing to a source that it does not name.
        has_directory = Source.YELLOWPAGES in queue.order.sources
        self._has_a_source = has_directory or Source.OVERTURE in queue.order.sources
        self._host = host = (directory_host if has_directory else overture_host)(settings)
        gate = open_gate(settings, host, database, patience=None)
        self._client: Client[yellowpages.Page] | FileClient = (
            Client(self._settings, gate, yellowpages, self, self._tally)
            if has_directory
            else FileClient(self._settings, gate, self, self._tally)
        )
        # Long enough for a directory that is being crawled to answer without being asked by us.
        self._patience = min(max(1.5 * host.gap, 1), 30)
        self._answered_at = 0.0
        self._last_website = None if self._has_a_source else websites.latest_live(database)

    @property
    def proxy(self) -> str | None:
        """The proxy that visits should use. If it fails, our test moves on to the next one."""
        return self._client.proxy

    @property
    def has_known_host(self) -> bool:
        """Whether we know of a host that should answer, with which to test the connection."""
        return self._has_a_source or self._last_website is not None

    def heard(self, url: str) -> None:
        self._answered_at, self._last_website = time.monotonic(), url

    def now(self) -> Moment:
        return Moment(time.monotonic(), hosts.read(self._database, self._host.name).good_pages)

    def has_worked_since(self, moment: Moment) -> bool | None:
        """Whether our connection has worked since `moment`, or None if it is too early to tell."""
        now = self.now()
        if self._answered_at > moment.at or (
            now.good_pages > moment.good_pages and self._is_alone()
        ):
            return True
        if now.at - moment.at < self._patience:
            return None
        if (self._has_a_source and self._source_answers()) or self._website_answers():
            self._answered_at = time.monotonic()
            return True
        return False

    def _is_alone(self) -> bool:
        """Whether all workers share our connection. If not, their pages say nothing about it."""
        machines = {worker.pid_space for worker in leases.workers(self._database)}
        return len(machines) == 1 and len(self._settings.proxies) <= 1

    def _source_answers(self) -> bool:
        try:
            if isinstance(self._client, FileClient):
                self._client.whole(self._host.base_url, self._settings.max_page_bytes, reload=True)
            else:
                self._client.robots_text(self._host.base_url, reload=True)
        except (errors.Blocked, errors.RateLimited):
            pass
        except (errors.FetchError, _NoTurn):
            return False
        finally:
            with self._database.write():
                counters.add(self._database, self._host.name, self._tally)
            self._tally.clear()
        return True

    def _website_answers(self) -> bool:
        if self._last_website:
            self.sending(url := urljoin(self._last_website, robots.PATH))
            failures = errors.FetchError, OffLimits, AskedToWait, LockBusy
            with (
                suppress(*failures),
                WebsiteClient(self._settings, self._pace, self.proxy) as client,
            ):
                return client.get(url, robots.MAX_BYTES, patience=_PROBE_TIMEOUT).status < 500
        return False

    def waiting(self, wait: Wait) -> None:
        if wait.seconds > 1:
            raise _NoTurn
        self._link.nap(wait.seconds, "waiting to test our connection", State.FETCHING)

    def sending(self, url: str) -> None:
        self._link.say("testing our connection", State.FETCHING)

    def breaker_opened(self, error: errors.FetchError) -> None:
        """Nothing to do: the visitor itself tells the user that no host answers."""
