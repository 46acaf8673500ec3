"""All that comes before a request to the directory: its robots.txt, and the wait at its gate."""

from scrape_yp.db.queue import hosts
from scrape_yp.db.queue.claims import Queue
from scrape_yp.db.records import Claim
from scrape_yp.errors import RunStopped
from scrape_yp.fetch.client import Client
from scrape_yp.fetch.robots import MAX_AGE, Robots
from scrape_yp.resilience import FetchError, advice
from scrape_yp.resilience.gate import open_gate
from scrape_yp.resilience.gate_state import Reason, Wait
from scrape_yp.settings import Host, Settings
from scrape_yp.sources import yellowpages
from scrape_yp.words import duration
from scrape_yp.worker.messages import State
from scrape_yp.worker.supervisor_link import SupervisorLink

_POLL = 0.05  # while another worker asks on behalf of all


class DirectoryAccess:
    """Owns the directory's gate and client, and is that client's `Listener`."""

    def __init__(self, settings: Settings, host: Host, queue: Queue, link: SupervisorLink) -> None:
        self.notice, self.reading = link.notice, link.reading
        self.gate = open_gate(settings, host, queue.database, patience=None)
        self.client = Client(settings, self.gate, yellowpages, self, queue.tally)
        self._give_up_after = settings.give_up_after
        self._host = host
        self._queue = queue
        self._link = link
        self._parsed: tuple[float, Robots] | None = None

    def rules(self, claim: Claim) -> Robots:
        """Today's robots.txt, which one worker fetches and shares through the database.

        Raises `FetchError` if this worker is the one to fetch it, and fails to.
        """
        database, host = self._queue.database, self._queue.host
        if self._parsed and self._is_fresh(self._parsed[0]):
            return self._parsed[1]
        while (fetched_at := self._fresh_since()) is None:
            if self._elected(claim):
                text = self.client.robots_text(self._host.base_url)
                with self._queue.fenced(claim):
                    hosts.save_robots(database, host, text)
            else:
                self._link.nap(_POLL, "waiting for robots.txt")
        rules = Robots(hosts.robots_text(database, host))
        self.gate.set_crawl_delay(rules.crawl_delay)
        self._parsed = fetched_at, rules
        return rules

    def waiting(self, wait: Wait) -> None:
        asked = wait.reason in (Reason.COOLDOWN, Reason.CRAWL_DELAY)
        if asked and wait.seconds > self._give_up_after:
            raise RunStopped(advice.wait_too_long(self._host, wait, self.gate.where()))
        if wait.reason is Reason.PROBE:
            self._link.nap(_POLL, f"waiting for {wait.reason}")
        else:
            self._link.nap(wait.seconds, f"waiting {duration(wait.seconds)} for {wait.reason}")

    def sending(self, url: str) -> None:
        self._link.say(f"fetching {url.removeprefix(self._host.url(''))[:300]}", State.FETCHING)

    def breaker_opened(self, error: FetchError) -> None:
        if self._queue.host_record().good_pages:
            self.notice(f"Pausing all requests to {self._host.name} after repeated failures.")
        else:
            self._link.halt = RunStopped(advice.never_reached(self._host, error))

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
