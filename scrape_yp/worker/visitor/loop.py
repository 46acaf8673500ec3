"""A website's way from claim to checkpoint.

Visits run on threads, many at once, in a process that does nothing else: so no website can cost
the directory a page. Only the main thread uses the database.
"""

import time
from collections.abc import Mapping
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import NoReturn
from urllib.parse import urljoin

from loguru import logger
from msgspec.structs import replace

from scrape_yp.db import page_writes
from scrape_yp.db.businesses import companies, websites
from scrape_yp.db.jobs import follow_ups
from scrape_yp.db.lists import opt_outs
from scrape_yp.db.queue.claims import ClaimLost, Queue
from scrape_yp.db.records import Claim, Cursor, Deferral, Outcome
from scrape_yp.errors import LockBusy, RunStopped, StorageError
from scrape_yp.fetch import robots
from scrape_yp.fetch.robots import Robots
from scrape_yp.fetch.website_client import WebsiteClient
from scrape_yp.leads.company import WebsiteStatus
from scrape_yp.resilience import RetryPolicy
from scrape_yp.resilience.website_pace import WebsitePace
from scrape_yp.settings import Settings
from scrape_yp.sources.website import visit_steps
from scrape_yp.sources.website.page import WebPage, read_page
from scrape_yp.sources.website.visit_steps import Result
from scrape_yp.system import open_files
from scrape_yp.words import counted
from scrape_yp.worker.journal import Event, Journal
from scrape_yp.worker.messages import State
from scrape_yp.worker.supervisor_link import Interrupted, SupervisorLink
from scrape_yp.worker.visitor.concurrency import Concurrency, Progress
from scrape_yp.worker.visitor.connectivity import Connectivity, Moment
from scrape_yp.worker.visitor.host_cache import Recent
from scrape_yp.worker.visitor.visit import Visit

TRIES = 2
_CRASHES_ALLOWED = 3
_FIRST_TIMEOUT = 10.0  # seconds. Silent sites would otherwise take most of the threads' time
_POLL = 0.25


@dataclass(frozen=True, slots=True)
class _Tried:
    claim: Claim
    result: Result
    rest: float = 0  # seconds for which the host is to be left alone
    progress: Progress | None = None  # set if an overloaded connection could explain the failure


class Visitor:
    def __init__(
        self, settings: Settings, queue: Queue, link: SupervisorLink, journal: Journal
    ) -> None:
        self._settings = settings
        self._queue = queue
        self._link = link
        self._journal = journal
        self._policy = RetryPolicy.from_settings(settings)
        self._pace = WebsitePace(settings.budget_folder)
        self._connectivity = Connectivity(settings, queue, link, self._pace)
        most = open_files.make_room(settings.website_concurrency)
        self._concurrency = Concurrency(most, slow_after=self._timeout(attempts=0) / 3)
        self._threads = ThreadPoolExecutor(most, "visit")
        self._reader = ThreadPoolExecutor(1, "read")  # so that a crash has one page to blame
        self._under_way: dict[Future[_Tried], Claim] = {}
        # Visits that got no answer, which may be the fault of our own connection.
        self._unanswered: list[tuple[_Tried, Moment]] = []
        self._is_cut_off = False
        self._rules = Recent[Robots]()
        self._dead_hosts = Recent[Result]()  # so that a hundred branches do not each wait it out

    def work(self) -> NoReturn:
        try:
            while True:
                self._link.check()
                in_all, room = self._settings.website_concurrency, self._concurrency.room
                for claim in self._queue.claim_visits(in_all, room):
                    with suppress(ClaimLost):
                        self._begin(claim)
                self._show()
                self._collect()
                self._settle_unanswered()
        except (Interrupted, RunStopped):
            for claim in self._held():  # a visit is short, and is simply made again
                with suppress(ClaimLost):
                    self._queue.release(claim)
            raise

    def _begin(self, claim: Claim) -> None:
        database = self._queue.database
        owners = companies.owners_of(database, claim.path)
        ypids = [each.company.ypid for each in owners]
        has_no_use = not owners or opt_outs.have_all(database, ypids)
        if has_no_use and not follow_ups.is_in_an_own_list(database, claim.id):
            self._queue.discard(claim)
        elif claim.crashes >= _CRASHES_ALLOWED:
            self._save(_refused(claim, "reading it takes too much time or memory"))
        elif dead := self._dead_hosts.get(_robots_url(claim)):
            self._save(_Tried(claim, dead))
        else:
            self._journal.note(Event.TARGET_START, claim)
            rest = websites.rest_left(database, claim)
            sources = {a.source for each in owners if each.finding for a in each.finding.addresses}
            progress = self._concurrency.begin()
            self._under_way[self._threads.submit(self._visit, claim, progress, rest, sources)] = (
                claim
            )

    def _timeout(self, attempts: int) -> float:
        most = self._settings.request_timeout
        return min(max(_FIRST_TIMEOUT, most / 3) * (attempts + 1), most)

    def _visit(self, claim: Claim, progress: Progress, rest: float, sources: set[str]) -> _Tried:
        """Make one visit. This runs on a thread, so it must not use the database."""
        settings = replace(self._settings, request_timeout=self._timeout(claim.attempts))
        arriving = partial(self._concurrency.arriving, progress)
        with (
            self._concurrency.ending(progress),
            WebsiteClient(settings, self._pace, self._connectivity.proxy, arriving) as client,
        ):
            if rest:
                client.hold(claim.path, rest)
            read = partial(self._read, claim, progress)
            visit = Visit(settings, client, read, self._connectivity.heard, self._rules)
            result = visit.make(claim.path, sources, wants_person=claim.seeks_person)
            may_be_ours = result.was_silent or client.has_broken_off
            return _Tried(claim, result, client.rest(claim.path), progress if may_be_ours else None)

    def _read(
        self, claim: Claim, progress: Progress, body: bytes, url: str, headers: Mapping[str, str]
    ) -> WebPage:
        def read() -> WebPage:
            link = self._link
            with link.blaming(claim), link.reading():
                link.say(link.doing, State.FETCHING)
                page = read_page(body, url, headers, with_people=claim.seeks_person)
            link.say(link.doing, State.FETCHING)
            return page

        page = self._reader.submit(read).result()
        self._concurrency.drop_page(progress)
        return page

    def _collect(self) -> None:
        if not self._under_way:
            time.sleep(_POLL)
        for future in wait(self._under_way, _POLL, FIRST_COMPLETED).done:
            claim = self._under_way.pop(future)
            with suppress(ClaimLost):
                self._take_in(claim, future)

    def _take_in(self, claim: Claim, future: Future[_Tried]) -> None:
        try:
            tried = future.result()
        except LockBusy as error:
            self._defer(claim, str(error), claim.deferred(self._policy.delay(claim.failures)))
        except StorageError:
            raise
        except Exception as error:  # a fault of ours must not let one website end every visit
            logger.exception("Could not visit {}.", claim.path)
            self._save(_refused(claim, f"scrape-yp could not read it ({type(error).__name__})"))
        else:
            if tried.result.was_silent:
                self._unanswered.append((tried, self._connectivity.now()))
            else:
                self._conclude(tried)

    def _settle_unanswered(self) -> None:
        """Conclude the visits that got no answer, once we know whether our connection works."""
        while self._unanswered:
            works = self._connectivity.has_worked_since(self._unanswered[0][1])
            if works is None:
                return
            if not works and not self._connectivity.has_known_host:
                self._stop_if_untestable()
            elif not (works or self._is_cut_off):
                self._link.notice(
                    "No website answers, and nor does any other host, so our own connection may "
                    "be down. Visits are tried again, and no website is called dead meanwhile."
                )
            self._is_cut_off = not works
            for _ in range(1 if works else len(self._unanswered)):
                tried, _ = self._unanswered.pop(0)
                with suppress(ClaimLost):
                    self._conclude(tried, counts=works)

    def _stop_if_untestable(self) -> None:
        """Stop the run if websites stay silent and no known host can test our connection."""
        if any(tried.claim.failures >= TRIES for tried, _ in self._unanswered):
            raise RunStopped(
                "No website answers, so the fault may be in our own connection, and none is called "
                "dead. Check the connection, and that the websites open in a browser."
            )

    def _conclude(self, tried: _Tried, *, counts: bool = True) -> None:
        if tried.progress and self._concurrency.was_crowded(tried.progress):
            counts = False
        claim, attempts = tried.claim, tried.claim.attempts + counts
        found = tried.result.finding
        if tried.result.may_pass and attempts < TRIES:
            delay = max(self._policy.delay(claim.failures), tried.rest)
            self._defer(claim, found.note or found.status, Deferral(delay, attempts, 0))
        else:
            gave_nothing = tried.result.was_silent and found.status != WebsiteStatus.LIVE
            if gave_nothing and not self._rules.get(_robots_url(claim)):
                self._dead_hosts.put(_robots_url(claim), tried.result)
            self._save(tried)

    def _save(self, tried: _Tried) -> None:
        claim, found = tried.claim, tried.result.finding
        cursor = Cursor(1, claim.path, outcome=Outcome.COMPLETE)
        with self._queue.checkpoint(claim, cursor) as advanced:
            page_writes.save_visit(self._queue.database, advanced, found, tried.rest)
        self._link.pages_saved += 1
        self._is_cut_off = False
        self._journal.note(Event.TARGET_COMPLETE, claim, outcome=found.status, note=found.note)

    def _defer(self, claim: Claim, reason: str, deferral: Deferral) -> None:
        self._queue.defer(claim, reason, deferral)
        self._journal.note(
            Event.TARGET_ERROR, claim, error=reason, retry_in=round(deferral.delay, 3)
        )

    def _show(self) -> None:
        self._link.held = held = self._held()
        doing = f"visiting {counted(len(held), 'website')}" if held else "idle: no website is due"
        doing += ", though our own connection seems to be down" if self._is_cut_off else ""
        self._link.say(doing, State.FETCHING if held else State.IDLE)

    def _held(self) -> list[Claim]:
        return [*self._under_way.values(), *(tried.claim for tried, _ in self._unanswered)]


def _refused(claim: Claim, why: str) -> _Tried:
    return _Tried(claim, Result(visit_steps.declined(why).finding))


def _robots_url(claim: Claim) -> str:
    """The key of a claim's host in the caches: the URL of its robots.txt."""
    return urljoin(claim.path, robots.PATH)
