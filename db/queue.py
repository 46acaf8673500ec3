"""The queue as a worker uses it. Every write is fenced by the token of its claim."""

import collections
import secrets
from collections.abc import Iterator
from contextlib import contextmanager

from peewee import Case, fn

from db import companies, counters, dead_letters, details, hosts, timeline
from db.connection import Database
from db.dialect import locking
from db.errors import ClaimLost
from db.models import Target
from db.records import UNFINISHED, Checkpoint, Claim, Deferral, Kind, Outcome, Status
from db.statement import Slot, Statement, columns, slots
from db.transitions import BACK_IN_QUEUE, CLEAN_SLATE, DETAIL_PRIORITY, FINISHED, USUAL_PRIORITY

_THIS = Target.id == Slot("id")
_CLAIM_COLUMNS = columns(Target, Claim)

_Running = Target.alias()
_SEARCH_RUNNING = fn.EXISTS(
    _Running.select(_Running.id).where(
        _Running.status == Status.IN_PROGRESS, _Running.kind == Kind.SEARCH
    )
)
# Details wait for running searches too, or idle workers would spend most of the budget on them.
_LOWEST_PRIORITY = Case(None, [(_SEARCH_RUNNING, DETAIL_PRIORITY + 1)], DETAIL_PRIORITY - 1)

_READY = (
    Target.select(Target.id)
    .where(
        Target.status == Status.PLANNED,
        Target.priority >= _LOWEST_PRIORITY,
        Target.not_before <= Slot("now"),
    )
    .order_by(Target.priority.desc(), Target.not_before.desc(), Target.id)
    .limit(1)
)
# Untried, or last failed before the host's latest good page: trying it will tell us something.
_TELLING = fn.COALESCE(Target.good_pages_at_failure, -1) != Slot("good_pages")

_ANY_READY = Statement(_READY)
_FIRST_TELLING = Statement(locking(_READY.where(_TELLING), skip_locked=True))
_FIRST = Statement(locking(_READY, skip_locked=True))
_TAKE = Statement(
    Target.update(
        status=Status.IN_PROGRESS,
        claimed_at=Slot("now"),
        heartbeat_at=Slot("now"),
        **slots("claimed_by", "claim_token"),
    )
    .where(_THIS)
    .returning(*_CLAIM_COLUMNS)
)
_HELD = Statement(Target.select(Target.id).where(_THIS, Target.claim_token == Slot("token")))
_UNTRIED = Statement(
    Target.select(Target.id)
    .where(Target.status.in_(UNFINISHED), Target.good_pages_at_failure.is_null())
    .limit(1)
)
_SAVED_FIRST_PAGES = Statement(
    Target.select(Target.path).where(Target.page_current > 0).order_by(Target.id.desc()).limit(2)
)
_ADVANCE = Statement(
    Target.update(
        found=Target.found + Slot("newly_found"),
        last_listing_id=fn.COALESCE(Slot("last_listing_id"), Target.last_listing_id),
        site_total=fn.COALESCE(Slot("site_total"), Target.site_total),
        resolved_place=fn.COALESCE(Slot("resolved_place"), Target.resolved_place),
        heartbeat_at=Slot("now"),
        last_error=None,
        **slots("page_current", "next_page_url", "stale_pages"),
        **CLEAN_SLATE,
    )
    .where(_THIS)
    .returning(*_CLAIM_COLUMNS)
)
_FINISH = Statement(Target.update(**FINISHED).where(_THIS))
_RELEASE = Statement(Target.update(**BACK_IN_QUEUE).where(_THIS))
_DEFER = Statement(
    Target.update(
        failures=Target.failures + 1,
        crashes=0,  # a worker came back from this page alive
        priority=Case(None, [(Slot("to_back"), USUAL_PRIORITY - 1)], Target.priority),
        **slots("attempts", "unknown_pages", "good_pages_at_failure"),
        **BACK_IN_QUEUE,
    ).where(_THIS)
)


class Queue:
    """One worker's hold on the queue. Methods raise `ClaimLost` once the claim is not its own."""

    def __init__(self, database: Database, worker_id: str, host: str) -> None:
        self.database = database
        self.host = host
        self.tally: collections.Counter[str] = collections.Counter()  # saved with the next write
        self._worker_id = worker_id

    def claim(self) -> Claim | None:
        """Take the target that is first in line, or return None if none is due."""
        database = self.database
        if database.value(_ANY_READY, now=database.now()) is None:
            return None  # idle workers leave the write lock alone
        with database.write(alone=False):
            now = database.now()
            good_pages = self.host_record().good_pages
            target_id = database.value(_FIRST_TELLING, now=now, good_pages=good_pages)
            rows = database.rows(
                _TAKE,
                id=target_id or database.value(_FIRST, now=now),
                now=now,
                claimed_by=self._worker_id,
                claim_token=secrets.token_hex(12),
            )
        return Claim(*rows[0]) if rows else None

    def confirm(self, claim: Claim) -> None:
        if self.database.value(_HELD, id=claim.id, token=claim.claim_token) is None:
            raise ClaimLost(claim.path)

    @contextmanager
    def fenced(self, claim: Claim) -> Iterator[None]:
        """A transaction that only the present holder of the target can open."""
        with self.database.write():
            self.confirm(claim)
            yield
            counters.add(self.database, self.host, self.tally)
        self.tally.clear()

    def checkpoint(self, claim: Claim, page: Checkpoint, url: str) -> Claim | None:
        """Save a page and move the cursor, as one. Returns the claim, if there is more to do."""
        with self.fenced(claim):
            new = companies.save(self.database, claim, page.listings)
            advanced = self._advance(claim, page)
            hosts.note_good_page(self.database, self.host, url)
            if page.listings:
                counters.add(self.database, self.host, {counters.PAGES: 1})
                timeline.note_page(self.database, new)
            if page.listings and claim.kind == Kind.SEARCH:
                ypids = [listing.company.ypid for listing in page.listings]
                details.queue_from_page(self.database, claim.id, ypids)
                counters.note_blanks(self.database, self.host, page.blank_fields, len(ypids))
            if page.outcome:
                self._end(claim, page.outcome)
        return None if page.outcome else advanced

    def finish(self, claim: Claim, outcome: Outcome) -> None:
        """End a target that needs no further page."""
        with self.fenced(claim):
            self._end(claim, outcome)

    def release(self, claim: Claim) -> None:
        """Hand a target back, blameless."""
        with self.fenced(claim):
            self.database.change(_RELEASE, id=claim.id, due=self.database.now())

    def defer(self, claim: Claim, error: str, deferral: Deferral) -> None:
        """Hand a target back after a failure, to be tried again later by any worker."""
        with self.fenced(claim):
            dead_letters.note_error(self.database, claim.id, error)
            self.database.change(
                _DEFER,
                id=claim.id,
                due=self.database.now() + deferral.delay,
                attempts=deferral.attempts,
                unknown_pages=deferral.unknown_pages,
                to_back=deferral.to_back,
                good_pages_at_failure=self.host_record().good_pages,
            )

    def fail(
        self,
        claim: Claim,
        outcome: Outcome,
        error: str,
        body: bytes | None,
        rewind: Checkpoint | None = None,
        good_url: str | None = None,
    ) -> None:
        """Give a target up.

        `rewind` is where it should start again if it is ever reset. `good_url` is given when the
        page that ends it is a good page all the same, such as the one for an unknown place.
        """
        with self.fenced(claim):
            if good_url:
                hosts.note_good_page(self.database, self.host, good_url)
            if rewind:
                self._advance(claim, rewind)
            dead_letters.note_error(self.database, claim.id, error)
            dead_letters.post(self.database, claim.id, outcome, body)
            self._end(claim, outcome)

    def save_tally(self, claim: Claim) -> None:
        with self.fenced(claim):
            pass

    def host_record(self) -> hosts.HostRecord:
        return hosts.read(self.database, self.host)

    def has_untried(self) -> bool:
        """Whether some unfinished target has not failed on the page that it is at."""
        return self.database.value(_UNTRIED) is not None

    def saved_first_pages(self) -> list[str]:
        """The paths of two pages that the host once served well."""
        return [path for (path,) in self.database.rows(_SAVED_FIRST_PAGES)]

    def _advance(self, claim: Claim, page: Checkpoint) -> Claim:
        (row,) = self.database.rows(
            _ADVANCE,
            id=claim.id,
            now=self.database.now(),
            page_current=page.page_current,
            next_page_url=page.next_page_url,
            stale_pages=page.stale_pages,
            newly_found=page.newly_found,
            last_listing_id=page.listings[-1].company.ypid if page.listings else None,
            site_total=page.site_total,
            resolved_place=page.resolved_place,
        )
        return Claim(*row)

    def _end(self, claim: Claim, outcome: Outcome) -> None:
        now = self.database.now()
        self.database.change(_FINISH, id=claim.id, status=outcome.status, outcome=outcome, now=now)
        counters.add(self.database, self.host, {counters.FINISHED: 1})
