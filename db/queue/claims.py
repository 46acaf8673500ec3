"""The queue as a worker uses it. Every write is fenced by the token of its claim."""

import collections
import secrets
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from functools import partial

from msgspec.structs import asdict
from peewee import Case, Value, fn

from scrape_yp.db.engine.connection import Database
from scrape_yp.db.engine.statement import Parameter, Statement, columns, parameters
from scrape_yp.db.models import Target
from scrape_yp.db.queue import counters, dead_letters, hosts, town_edges
from scrape_yp.db.queue.claim_order import ClaimOrder, Line
from scrape_yp.db.queue.state_columns import (
    BACK_IN_QUEUE,
    FINISHED,
    FROM_THE_START,
    LAST_PRIORITY,
    NO_FAILURES,
    RANK,
)
from scrape_yp.db.records import Claim, Cursor, Deferral, Outcome, Scope, Source, Status

_THIS = Target.id == Parameter("id")
_CLAIM_COLUMNS = columns(Target, Claim)

_TAKE = Statement(
    Target.update(
        status=Status.IN_PROGRESS,
        claimed_at=Parameter("now"),
        heartbeat_at=Parameter("now"),
        **parameters("claimed_by", "claim_token"),
    )
    .where(_THIS)
    .returning(*_CLAIM_COLUMNS)
)
_HELD = Statement(Target.select(Target.id).where(_THIS, Target.claim_token == Parameter("token")))
_ADVANCE = Statement(
    Target.update(
        found=Target.found + Parameter("newly_found"),
        salvaged=Target.salvaged + Parameter("salvaged"),
        last_listing_id=fn.COALESCE(Parameter("last_listing_id"), Target.last_listing_id),
        site_total=fn.COALESCE(Parameter("site_total"), Target.site_total),
        resolved_place=fn.COALESCE(Parameter("resolved_place"), Target.resolved_place),
        misplaced=fn.COALESCE(Parameter("misplaced"), Target.misplaced),
        doubt=fn.COALESCE(Target.doubt, Parameter("doubt")),
        own_listed=Target.own_listed + Parameter("own_listed"),
        from_elsewhere=fn.COALESCE(Parameter("from_elsewhere"), Target.from_elsewhere),
        heartbeat_at=Parameter("now"),
        saved_at=Parameter("now"),
        last_error=None,
        **parameters("page_current", "next_page_url", "stale_pages", "listed"),
        **NO_FAILURES,
    )
    .where(_THIS)
    .returning(*_CLAIM_COLUMNS)
)
_START_AGAIN = Statement(Target.update(**FROM_THE_START).where(_THIS).returning(*_CLAIM_COLUMNS))
_FINISH = Statement(Target.update(**FINISHED).where(_THIS))
_DISCARD = Statement(Target.delete().where(_THIS))
_RELEASE = Statement(Target.update(**BACK_IN_QUEUE).where(_THIS))
_DEFER = Statement(
    Target.update(
        failures=Target.failures + 1,
        odd_answers=Target.odd_answers + Case(None, [(Parameter("odd_answer"), 1)], 0),
        crashes=0,  # a worker came back from this page alive
        priority=Case(None, [(Parameter("to_back"), Value(LAST_PRIORITY) + RANK)], Target.priority),
        **parameters("attempts", "unknown_pages", "good_pages_at_failure"),
        **BACK_IN_QUEUE,
    ).where(_THIS)
)


class ClaimLost(Exception):
    """The target was reaped or removed. The write that found this out changed nothing."""


class Queue:
    """One worker's hold on the queue. Methods raise `ClaimLost` once the claim is not its own."""

    def __init__(
        self,
        database: Database,
        worker_id: str,
        host: str,
        scope: Scope | None = None,
        sources: Collection[Source] = tuple(Source),
    ) -> None:
        self.database = database
        self.host = host
        self.order = ClaimOrder(database, scope, sources)
        self.tally: collections.Counter[str] = collections.Counter()  # saved with the next write
        self._worker_id = worker_id
        self._is_writing = False

    def claim(self) -> Claim | None:
        """Take the directory's target that is first in line, or return None if none is due."""
        return self.claim_from(self.order.in_turn)

    def claim_from(self, line: Line, **values: object) -> Claim | None:
        database = self.database
        if not line.has_any(database, **values):
            return None  # idle workers leave the write lock alone
        with database.write(alone=False):
            now, good_pages = database.now(), self.host_record().good_pages
            first = line.first(database, now=now, good_pages=good_pages, **values)
            return None if first is None else self._take(first, now)

    def claim_visits(self, at_once: int, most: int) -> list[Claim]:
        """Take up to `most` websites, until all workers together are visiting `at_once`."""
        return self._claim_all(lambda: self.order.visits(at_once)[:most]) if most else []

    def claim_overture(self, most: int) -> list[Claim]:
        """Take the searches of Overture that are due, which are read together."""
        return self._claim_all(partial(self.order.overture_searches, most))

    def confirm(self, claim: Claim) -> None:
        if self.database.value(_HELD, id=claim.id, token=claim.claim_token) is None:
            raise ClaimLost(claim.path)

    @contextmanager
    def fenced(self, claim: Claim) -> Iterator[None]:
        """A transaction that only the present holder of the target can open."""
        with self.together():
            self.confirm(claim)
            yield

    @contextmanager
    def together(self) -> Iterator[None]:
        """Makes one transaction of the fenced writes inside it, so one lost claim undoes all."""
        if self._is_writing:
            yield
            return
        self._is_writing = True
        try:
            with self.database.write():
                yield
                counters.add(self.database, self.host, self.tally)
        finally:
            self._is_writing = False
        self.tally.clear()

    @contextmanager
    def checkpoint(
        self, claim: Claim, cursor: Cursor, body: bytes | None = None
    ) -> Iterator[Claim]:
        """Move the cursor, in one transaction with whatever the caller writes inside.

        Yields the claim as it then stands. `body` goes in the dead letter, if there is to be one.
        """
        with self.fenced(claim):
            now = self.database.now()
            (row,) = self.database.rows(_ADVANCE, id=claim.id, now=now, **asdict(cursor))
            yield Claim(*row)
            if cursor.outcome:
                self._end(claim, cursor.outcome, cursor.error, body)

    def finish(self, claim: Claim, outcome: Outcome) -> None:
        """End a target that needs no further page."""
        with self.fenced(claim):
            self._end(claim, outcome)

    def start_again(self, claim: Claim) -> Claim:
        """Send a search back to its start, as a new reading, and keep hold of it."""
        with self.fenced(claim):
            return Claim(*self.database.rows(_START_AGAIN, id=claim.id)[0])

    def release(self, claim: Claim) -> None:
        """Hand a target back, without counting a failure."""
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
                **asdict(deferral),
                good_pages_at_failure=self.host_record().good_pages,
            )

    def fail(self, claim: Claim, outcome: Outcome, error: str, body: bytes | None) -> None:
        """Give a target up."""
        with self.fenced(claim):
            self._end(claim, outcome, error, body)

    def discard(self, claim: Claim) -> None:
        """Delete a target that nobody wants any more, so that it can be queued again."""
        with self.fenced(claim):
            self.database.change(_DISCARD, id=claim.id)

    def save_tally(self, claim: Claim) -> None:
        with self.fenced(claim):
            pass

    def host_record(self) -> hosts.HostRecord:
        return hosts.read(self.database, self.host)

    def _claim_all(self, due: Callable[[], list[int]]) -> list[Claim]:
        if not due():
            return []
        with self.database.write():
            now = self.database.now()
            return [self._take(target_id, now) for target_id in due()]

    def _take(self, target_id: int, now: float) -> Claim:
        lease = {"claimed_by": self._worker_id, "claim_token": secrets.token_hex(12)}
        (row,) = self.database.rows(_TAKE, id=target_id, now=now, **lease)
        return Claim(*row)

    def _end(
        self, claim: Claim, outcome: Outcome, error: str | None = None, body: bytes | None = None
    ) -> None:
        if error:
            dead_letters.note_error(self.database, claim.id, error)
            dead_letters.post(self.database, claim.id, outcome, body)
        now = self.database.now()
        self.database.change(_FINISH, id=claim.id, status=outcome.status, outcome=outcome, now=now)
        counters.add(self.database, self.host, {counters.FINISHED: 1})
        if claim.edge:
            town_edges.after_end(self.database, claim)
