"""Asking again for a page that was good, to tell the host's fault from one page's."""

from scrape_yp.db.queue import hosts
from scrape_yp.db.queue.claims import Queue
from scrape_yp.db.records import Claim
from scrape_yp.fetch.robots import Robots
from scrape_yp.resilience.gate_state import Turn
from scrape_yp.settings import Host

_TRUSTED_PROBES = 2


class HostTests:
    def __init__(self, host: Host, queue: Queue) -> None:
        self._host = host
        self._queue = queue
        self._gone: set[str] = set()

    def page_for(self, claim: Claim, turn: Turn, rules: Robots) -> str | None:
        """The URL to test the host with, or None if the turn should go to the claim's own page."""
        if turn.probe:
            return self._probe(claim, turn, rules)
        under_suspicion = claim.attempts or claim.odd_answers
        if not under_suspicion or self._host_has_worked(claim) or self._queue.order.has_untried():
            return None  # other targets' pages will test the host at no extra cost
        pages = self._pages(claim, rules)
        if not pages or pages[0] == self._queue.host_record().last_good_url:
            return next(iter(pages), None)
        return pages[claim.failures % len(pages)]  # none is sure to be good still, so take turns

    def confirms(self, claim: Claim, rules: Robots) -> bool:
        """Whether an odd answer is the page's own: it came before, and the host is not at fault."""
        if not claim.odd_answers:
            return False
        return self._host_has_worked(claim) or not self._pages(claim, rules)

    def rule_out(self, url: str) -> None:
        self._gone.add(url)

    def _probe(self, claim: Claim, turn: Turn, rules: Robots) -> str | None:
        """The page with which to probe a host whose breaker is open.

        If probes keep failing, every other one uses another page: the best page may itself have
        gone bad, and would then hold the breaker open for ever.
        """
        pages = self._pages(claim, rules)
        if turn.probe > _TRUSTED_PROBES and turn.probe % 2:
            pages = pages[1:] if claim.failures else []
        return next(iter(pages), None)

    def _host_has_worked(self, claim: Claim) -> bool:
        """Whether the host has served a good page since the claim's page last failed."""
        return self._queue.host_record().good_pages != claim.good_pages_at_failure

    def _pages(self, claim: Claim, rules: Robots) -> list[str]:
        """The URLs that the host can be tested with, best first."""
        database, url, host = self._queue.database, self._host.url, self._queue.host_record()
        if not host.good_pages:
            return []
        unfit = {url(claim.next_page_url), *self._gone}

        def fit(pages: list[str | None]) -> list[str]:
            return [p for p in dict.fromkeys(pages) if p and p not in unfit and rules.allows(p)]

        served = fit([host.last_good_url, *map(url, hosts.once_good_paths(database))])
        return served or fit([*map(url, hosts.business_paths(database))])
