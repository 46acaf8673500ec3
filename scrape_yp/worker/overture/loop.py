"""Overture's searches, from claim to checkpoint.

A search is one trade in one town, as on the directory. But one row group holds every trade of many
towns, so this process claims all the searches that are due, and reads for them in one *pass*. Each
row group is a page: its businesses commit together with the cursor of each search that needed it.
"""

from collections.abc import Sequence
from contextlib import nullcontext, suppress
from typing import NoReturn

from loguru import logger

from scrape_yp.db import page_writes
from scrape_yp.db.businesses import changed_ids, gone, releases
from scrape_yp.db.queue.claims import ClaimLost, Queue
from scrape_yp.db.records import Claim, Cursor, Outcome
from scrape_yp.errors import RunStopped
from scrape_yp.fetch.files import FileClient
from scrape_yp.resilience import FetchError, RetryPolicy, advice, errors, metrics
from scrape_yp.resilience.gate import open_gate
from scrape_yp.resilience.gate_state import Reason, Wait
from scrape_yp.settings import Host, Settings
from scrape_yp.sources.overture import Unreadable, boxes
from scrape_yp.sources.overture.catalogue import DataFile
from scrape_yp.sources.overture.data_file import Footer
from scrape_yp.sources.overture.searching import Known, Position, Search, categories_of, matches
from scrape_yp.words import duration
from scrape_yp.worker.journal import Event, Journal
from scrape_yp.worker.messages import State
from scrape_yp.worker.overture.store import Store
from scrape_yp.worker.supervisor_link import Interrupted, SupervisorLink

_MOST_SEARCHES = 5000  # in one pass
_POLL = 0.1


class OvertureReader:
    """Works Overture's searches, and is the `Listener` of its own client."""

    reading = nullcontext  # the limits on a row group's size bound what it can cost

    def __init__(
        self, settings: Settings, host: Host, queue: Queue, link: SupervisorLink, journal: Journal
    ) -> None:
        self.notice = link.notice
        self._settings, self._host = settings, host
        self._queue, self._link, self._journal = queue, link, journal
        self._policy = RetryPolicy.from_settings(settings)
        self._gate = open_gate(settings, host, queue.database, patience=None)
        self._store = Store(host, FileClient(settings, self._gate, self, queue.tally))
        self._held: dict[int, Claim] = {}
        self._failures = 0  # in a row

    def work(self) -> NoReturn:
        while True:
            self._link.say("looking for work", State.IDLE)
            self._link.check()
            self._held = {claim.id: claim for claim in self._queue.claim_overture(_MOST_SEARCHES)}
            self._link.held = list(self._held.values())
            try:
                if self._held:
                    self._try_pass()
                else:
                    self._link.nap(_POLL, "idle: no search is due", State.IDLE)
            except ClaimLost:
                logger.warning("Lost the claim on a search; the row group in hand was dropped.")
                self._release()
            except (Interrupted, RunStopped):
                self._release()
                raise

    def _try_pass(self) -> None:
        """Make one pass. Trouble at the store defers the searches, and never fails them.

        If the trouble lasts, this source halts.
        """
        try:
            self._pass()
        except (FetchError, Unreadable) as error:
            reason = error.summary if isinstance(error, FetchError) else str(error)
            self._failures += not isinstance(error, errors.RateLimited)
            delay = self._policy.delay(max(self._failures - 1, 0))
            self._queue.tally[metrics.RETRIES] += 1
            with self._queue.together():
                for claim in self._held.values():
                    self._queue.defer(claim, reason, claim.deferred(delay))
            self._held = {}
            self._journal.write(Event.TARGET_ERROR, target=self._host.name, error=reason)
            if self._failures >= self._policy.max_attempts:
                kind = error.type if isinstance(error, FetchError) else None
                raise RunStopped(advice.overture_failed(reason, kind)) from None
            self.notice(f"Overture: {reason}. Next try in {duration(delay)}.")

    def _pass(self) -> None:
        release = self._store.latest_release()
        searches = self._start(release)
        known = Known(releases.listed_before(self._queue.database, list(self._held)))
        damage: Unreadable | None = None
        for number, file in enumerate(self._store.files(release) if searches else ()):
            end = Position(release, number + 1, -1)
            if not (near := [each for each in searches if each.needs(end, file.box)]):
                continue
            footer = self._store.footer(file)
            for group in footer.groups():
                here = Position(release, number, group.number)
                if not (due := [each for each in near if each.needs(here, group.box)]):
                    continue
                try:
                    self._read(file, footer, here, due, known)
                except Unreadable as error:  # the searches that do not need it go on
                    damage, stuck = error, {each.id for each in due}
                    near, searches = (
                        [s for s in it if s.id not in stuck] for it in (near, searches)
                    )
        self._finish(searches, release)
        if damage:
            raise damage

    def _start(self, release: str) -> list[Search]:
        """Ends the searches that need no reading, and returns the others."""
        queue, searches, has_moved = self._queue, list[Search](), False
        with queue.together():
            for claim in self._held.values():
                position = Position.of(claim.next_page_url)
                if not (box := boxes.around(claim.place)):
                    why = "Overture can be searched only in a town that has a ZIP code"
                    queue.fail(claim, Outcome.INVALID_LOCATION, why, None)
                elif position is None and claim.release_read == release:
                    queue.finish(claim, Outcome.COMPLETE)
                    releases.repeat_last_reading(queue.database, claim)
                else:
                    if position and position.release != release:
                        position, has_moved = None, True
                        self._held[claim.id] = queue.start_again(claim)
                    searches.append(Search.of(claim.id, claim.category, claim.place, box, position))
        self._held = {each.id: self._held[each.id] for each in searches}
        if has_moved:
            self.notice(f"Overture has a new release, {release}, so it is read from the start.")
        return searches

    def _read(
        self,
        file: DataFile,
        footer: Footer,
        here: Position,
        due: Sequence[Search],
        known: Known,
    ) -> None:
        queue, first = self._queue, self._held[due[0].id]
        self._link.check()
        with self._link.blaming(first):
            places = self._store.places(
                file, footer, here.group, categories_of(due), known.ids, known.names
            )
            found, closed = matches(places, due, known.listers(places))
        advanced: dict[int, Claim] = {}
        with queue.together():
            for claim in (self._held[each.id] for each in due):
                count = sum(each.ypid not in closed for each in found[claim.id])
                cursor = Cursor(
                    claim.page_current + 1,
                    str(here),
                    newly_found=count,
                    listed=claim.listed + count,
                )
                with queue.checkpoint(claim, cursor) as moved:
                    advanced[claim.id] = moved
            by_claim = [(advanced[id_], companies) for id_, companies in found.items() if companies]
            page_writes.save_row_group(queue.database, queue.host, by_claim, closed)
        self._held |= advanced
        self._failures = 0
        self._link.pages_saved += 1
        count = sum(map(len, found.values()))
        self._journal.write(Event.PAGE_COMPLETE, target=str(here), companies=count)

    def _finish(self, searches: Sequence[Search], release: str) -> None:
        """End the searches.

        Most small towns lack most trades, so a search is `empty` only if no town has its trade.
        """
        queue, claims = self._queue, [self._held[each.id] for each in searches]
        found_somewhere = {claim.category for claim in claims if claim.listed}
        successors = changed_ids.find(queue.database, claims)
        # A delivery that is being written must still find the rows that it has chosen.
        with queue.database.delivering() if successors else nullcontext(), queue.together():
            page_writes.save_new_ids(queue.database, successors)
            for claim in claims:
                outcome = Outcome.COMPLETE if claim.category in found_somewhere else Outcome.EMPTY
                queue.finish(claim, outcome)
                gone.after_end(queue.database, claim, outcome)
                releases.note_read(queue.database, claim, release)
        for claim in claims:
            del self._held[claim.id]
            self._journal.note(Event.TARGET_COMPLETE, claim, companies=claim.listed)

    def _release(self) -> None:
        with self._queue.together():
            for claim in self._link.held:
                with suppress(ClaimLost):
                    self._queue.release(claim)

    def waiting(self, wait: Wait) -> None:
        if wait.reason is Reason.COOLDOWN and wait.seconds > self._settings.give_up_after:
            raise RunStopped(advice.wait_too_long(self._host, wait, self._gate.where()))
        self._link.nap(wait.seconds, f"waiting {duration(wait.seconds)} for {wait.reason}")

    def sending(self, url: str) -> None:
        self._link.say("reading Overture's places", State.FETCHING)

    def breaker_opened(self, error: FetchError) -> None:
        """Nothing to do: `_try_pass` tells the user what failed."""
