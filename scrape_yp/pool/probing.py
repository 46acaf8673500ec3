"""When a turn goes to a page that is known to be good, to tell the host's fault from a page's."""

from db.queue import Queue
from db.records import Claim
from scrape_yp.resilience.gate_state import Turn
from scrape_yp.settings import Settings

_TRUSTED_PROBES = 2


def page_to_test_with(queue: Queue, claim: Claim, turn: Turn, settings: Settings) -> str | None:
    """The URL to test the host with, or None if the turn should go to the claim's own page."""
    if not (turn.probe or claim.attempts):
        return None
    host = queue.host_record()
    if host.last_good_url in (None, settings.url(claim.next_page_url)):
        return None
    if turn.probe > _TRUSTED_PROBES and turn.probe % 2:
        # The last good page may itself have gone bad, which would keep the breaker open for ever.
        others = map(settings.url, queue.saved_first_pages() if claim.failures else ())
        return next((url for url in others if url != host.last_good_url), None)
    unproven = claim.good_pages_at_failure == host.good_pages
    return host.last_good_url if turn.probe or (unproven and not queue.has_untried()) else None
