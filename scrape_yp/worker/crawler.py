"""A page's way from claim to checkpoint: robots.txt, the gate, fetch, read, save."""

from contextlib import suppress

from loguru import logger
from msgspec.structs import replace

from scrape_yp.db import page_writes
from scrape_yp.db.businesses import companies, gone
from scrape_yp.db.lists import opt_outs
from scrape_yp.db.queue import hosts, town_edges
from scrape_yp.db.queue.claims import ClaimLost, Queue
from scrape_yp.db.records import Claim, Deferral, Outcome
from scrape_yp.errors import RunStopped
from scrape_yp.fetch.client import Fetched
from scrape_yp.fetch.robots import Robots
from scrape_yp.resilience import RetryPolicy, advice, errors, metrics
from scrape_yp.resilience.gate_state import Turn
from scrape_yp.settings import Host, Settings
from scrape_yp.sources import yellowpages
from scrape_yp.sources.yellowpages import Page, Step
from scrape_yp.words import counted, duration, printable
from scrape_yp.worker.directory_access import DirectoryAccess
from scrape_yp.worker.files import keep_evidence
from scrape_yp.worker.journal import Event, Journal
from scrape_yp.worker.probing import HostTests
from scrape_yp.worker.supervisor_link import Interrupted, SupervisorLink


class Crawler:
    """Works the claims of the directory."""

    def __init__(
        self,
        settings: Settings,
        host: Host,
        queue: Queue,
        link: SupervisorLink,
        journal: Journal,
    ) -> None:
        self._settings = settings
        self._host = host
        self._queue = queue
        self._link = link
        self._journal = journal
        self._policy = RetryPolicy.from_settings(settings)
        self._access = DirectoryAccess(settings, host, queue, link)
        self._client, self.gate = self._access.client, self._access.gate
        self._tests = HostTests(host, queue)
        self._warned: set[str] = set()

    def work(self, first: Claim, *, one_page: bool = False) -> None:
        """Work a claim. By the time this returns or raises, it is finished, released or lost."""
        self._journal.note(Event.TARGET_START, first)
        claim: Claim | None = first
        try:
            while claim:
                self._link.claim = claim
                self._link.check()
                claim, before = self._step(claim), claim
                has_moved_on = claim is not before
                if claim and has_moved_on and (one_page or self._queue.order.must_give_way(claim)):
                    return self._queue.release(claim)
        except (Interrupted, RunStopped):
            with suppress(ClaimLost):
                self._queue.release(first)
            raise
        except ClaimLost:
            logger.warning("Lost the claim on {}; the page in hand was dropped.", first.path)
        finally:
            self._link.claim = None

    def _step(self, claim: Claim) -> Claim | None:
        """Make at most one page's progress. Returns the claim if it is still held."""
        if claim.page_current >= claim.page_target:  # the limit was lowered
            self._queue.finish(claim, Outcome.CAPPED)
            self._journal.note(Event.TARGET_COMPLETE, claim, outcome=Outcome.CAPPED)
            return None
        if claim.ypid and opt_outs.have_all(self._queue.database, [claim.ypid]):
            self._queue.discard(claim)
            return None
        try:
            rules = self._access.rules(claim)
        except errors.FetchError as error:
            self._defer(claim, f"{error.summary}, at robots.txt", self._blameless(claim))
            return None
        url = self._host.url(claim.next_page_url)
        if not rules.allows(url):
            self._fail(claim, Outcome.DISALLOWED, f"robots.txt disallows {claim.next_page_url}")
            return None

        turn = self._client.wait_turn()
        if known_good := self._tests.page_for(claim, turn, rules):
            return self._test_host(claim, known_good, turn, rules)
        self._queue.tally[metrics.RETRIES] += bool(claim.failures)
        try:
            # The client also has the source read the page: only that can tell a block from a list.
            with self._link.blaming(claim):
                fetched = self._client.page(url, turn, rules)
        except errors.FetchError as error:
            self._failed(claim, error, rules)
            return None
        return self._save(claim, url, fetched, rules)

    def _save(self, claim: Claim, url: str, fetched: Fetched[Page], rules: Robots) -> Claim | None:
        database, host = self._queue.database, self._host.name
        unseen = companies.unseen(database, claim, fetched.page.listings)
        step = yellowpages.next_step(claim, fetched.page, unseen)
        if step.doubt and not self._tests.confirms(claim, rules):
            self._defer(claim, step.doubt, replace(self._blameless(claim), odd_answer=True))
            return None

        self._report_damage(claim, step)
        is_out_of_order = step.past_the_edge and companies.unseen(
            database, claim, step.past_the_edge
        )
        with self._queue.checkpoint(claim, step.cursor, fetched.body) as advanced:
            if is_out_of_order:
                town_edges.distrust(database, advanced)
            page_writes.save(database, host, advanced, url, step.listings, step.lacking)
            if step.cursor.outcome:
                gone.after_end(database, advanced, step.cursor.outcome)
        self._link.pages_saved += 1

        outcome, error = step.cursor.outcome, step.cursor.error
        if step.listings or not error:
            self._journal.note(Event.PAGE_COMPLETE, claim, companies=len(step.listings), new=unseen)
        if outcome and error:
            self._gave_up(claim, outcome, error)
        elif outcome:
            self._journal.note(Event.TARGET_COMPLETE, claim, outcome=outcome)
        return None if outcome else advanced

    def _report_damage(self, claim: Claim, step: Step) -> None:
        if step.unreadable_cards:
            error = errors.ParseError(f"{counted(step.unreadable_cards, 'card')} could not be read")
            self._queue.tally[metrics.failures(error.type)] += step.unreadable_cards
            self._link.notice(f"{claim.next_page_url}: {error.summary}; the rest were kept.")
        for warning in set(step.warnings) - self._warned:
            self._warned.add(warning)
            self._link.notice(f"{claim.next_page_url}: {warning}")

    def _test_host(self, claim: Claim, url: str, turn: Turn, rules: Robots) -> Claim | None:
        """Ask again for a page that was good."""
        try:
            page = self._client.page(url, turn, rules, reload=True).page
        except errors.UnknownPage as error:
            evidence = keep_evidence(self._settings, "last-good-page", error.body or b"")
            raise RunStopped(advice.site_changed(self._host, evidence)) from None
        except errors.NotFound:
            self._tests.rule_out(url)
            self._forget(claim, url)
            return claim
        except errors.FetchError as error:
            if turn.probe:
                self._queue.save_tally(claim)
                return claim
            self._defer(claim, f"{error.summary}, at the last good page", self._blameless(claim))
            return None
        if not page.listings:
            self._forget(claim, url)
            reason = "the site lists nothing, even on a page that was good"
            self._defer(claim, reason, self._blameless(claim))
            return None
        with self._queue.fenced(claim):
            hosts.note_good_page(self._queue.database, self._queue.host, url)
        if turn.probe:
            self._link.notice(f"{self._queue.host} is answering again.")
        return claim

    def _forget(self, claim: Claim, url: str) -> None:
        with self._queue.fenced(claim):
            hosts.forget_good_url(self._queue.database, self._queue.host, url)

    def _failed(self, claim: Claim, error: errors.FetchError, rules: Robots) -> None:
        reason = error.summary
        if error.body and isinstance(error, errors.UnknownError | errors.Blocked):
            kept = keep_evidence(self._settings, claim.next_page_url, error.body)
            reason += printable(f", saved as {kept}") if kept else ""
        good_pages = self._queue.host_record().good_pages
        match yellowpages.after_failure(claim, error, good_pages, self._policy):
            case Outcome.NOT_FOUND if claim.site_total and not self._tests.confirms(claim, rules):
                # The site has given this list before, so one 404 is only an odd answer.
                self._defer(claim, reason, replace(self._blameless(claim), odd_answer=True))
            case Deferral() as deferral:
                self._defer(claim, reason, deferral, error.retry_after or 0)
            case outcome:
                self._fail(claim, outcome, reason, error.body)

    def _blameless(self, claim: Claim) -> Deferral:
        return claim.deferred(self._policy.delay(claim.failures))

    def _defer(self, claim: Claim, reason: str, deferral: Deferral, cooldown: float = 0) -> None:
        self._queue.defer(claim, reason, deferral)
        wait = max(deferral.delay, cooldown)
        self._journal.note(Event.TARGET_ERROR, claim, error=reason, retry_in=round(wait, 3))
        self._link.notice(f"{claim.next_page_url}: {reason}. Next try in {duration(wait)}.")

    def _fail(self, claim: Claim, outcome: Outcome, reason: str, body: bytes | None = None) -> None:
        self._queue.fail(claim, outcome, reason, body)
        self._gave_up(claim, outcome, reason)

    def _gave_up(self, claim: Claim, outcome: Outcome, reason: str) -> None:
        self._journal.note(Event.TARGET_ERROR, claim, error=reason, outcome=outcome)
        self._link.notice(f"{claim.path} failed ({outcome}): {reason}.")
