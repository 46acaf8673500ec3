"""robots.txt, fetched once a day by one worker, and shared through the database."""

from typing import Any

from scrape_yp.db.queue import hosts
from scrape_yp.db.queue.claims import Queue
from scrape_yp.db.records import Claim
from scrape_yp.fetch.client import Client
from scrape_yp.fetch.robots import MAX_AGE, Robots
from scrape_yp.resilience.gate import HostGate
from scrape_yp.settings import Host
from scrape_yp.worker.link import SupervisorLink

_POLL = 0.05


class SharedRobots:
    def __init__(
        self, host: Host, queue: Queue, client: Client[Any], gate: HostGate, link: SupervisorLink
    ) -> None:
        self._host = host
        self._queue = queue
        self._client = client
        self._gate = gate
        self._link = link
        self._parsed: tuple[float, Robots] | None = None

    def rules(self, claim: Claim) -> Robots:
        """Today's rules. Raises `FetchError` if it falls to this worker to fetch them, in vain."""
        database, host = self._queue.database, self._queue.host
        if self._parsed and self._is_fresh(self._parsed[0]):
            return self._parsed[1]
        while (fetched_at := self._fresh_since()) is None:
            if self._elected(claim):
                text = self._client.robots_text(self._host.base_url)
                with self._queue.fenced(claim):
                    hosts.save_robots(database, host, text)
            else:
                self._link.nap(_POLL, "waiting for robots.txt")
        rules = Robots(hosts.robots_text(database, host))
        self._gate.set_crawl_delay(rules.crawl_delay)
        self._parsed = fetched_at, rules
        return rules

    def _fresh_since(self) -> float | None:
        fetched_at = self._queue.host_record().robots_at
        return fetched_at if fetched_at is not None and self._is_fresh(fetched_at) else None

    def _is_fresh(self, fetched_at: float) -> bool:
        return abs(self._queue.database.now() - fetched_at) < MAX_AGE

    def _elected(self, claim: Claim) -> bool:
        database, host = self._queue.database, self._queue.host
        with self._queue.fenced(claim):
            if self._fresh_since() is not None:
                return False  # it arrived while we waited for the lock
            return hosts.become_robots_reader(database, host, claim.claim_token)
