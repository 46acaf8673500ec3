"""Workers, their heartbeats, and taking targets back from those that are gone."""

import socket
from collections.abc import Sequence
from typing import Self

from msgspec import Struct
from msgspec.structs import asdict
from peewee import fn

from scrape_yp.db.engine.connection import Database
from scrape_yp.db.engine.statement import Parameter, Statement, columns, upsert
from scrape_yp.db.models import Target, Worker
from scrape_yp.db.queue import dead_letters, town_edges
from scrape_yp.db.queue.state_columns import BACK_IN_QUEUE, FINISHED
from scrape_yp.db.records import Claim, Outcome, Status
from scrape_yp.system import liveness


class WorkerRecord(Struct, frozen=True):
    id: str
    machine: str
    pid_space: str
    pid: int
    started: float
    heartbeat_at: float = 0
    activity: str = "starting"

    @classmethod
    def of_this_process(cls, worker_id: str) -> Self:
        return cls(worker_id, socket.gethostname(), *liveness.this_process())

    def is_alive(self, now: float, lease: float) -> bool:
        """Whether its process runs or, for a worker on another machine, its heartbeat is recent."""
        is_running = liveness.is_running(self.pid_space, self.pid, self.started)
        return abs(now - self.heartbeat_at) <= lease if is_running is None else is_running


class Crash(Struct, frozen=True):
    """A worker died or hung after it sent the request for this page."""

    target_id: int
    page: int
    cause: str
    allowed: float  # so many in a row set the page aside as STUCK


_IN_PROGRESS = Target.status == Status.IN_PROGRESS
_THIS = Target.id == Parameter("id")
_OF_WORKER = _IN_PROGRESS & (Target.claimed_by == Parameter("worker"))
# A heartbeat from the future was made before the clock stepped back, and never renewed.
_EXPIRED = _IN_PROGRESS & (
    Target.heartbeat_at.is_null()
    | (fn.ABS(Target.heartbeat_at - Parameter("now")) > Parameter("lease"))
)
_TOO_FAR_OFF = (Target.status == Status.PLANNED) & (Target.not_before > Parameter("due"))

_BEAT_WORKER = upsert(Worker)
_BEAT_CLAIM = Statement(
    Target.update(heartbeat_at=Parameter("now")).where(
        _THIS, Target.claim_token == Parameter("token")
    )
)
_WORKERS = Statement(Worker.select(*columns(Worker, WorkerRecord)).order_by(Worker.id))
_FORGET = Statement(Worker.delete().where(Worker.id == Parameter("worker")))
_REAP_WORKER = Statement(Target.update(**BACK_IN_QUEUE).where(_OF_WORKER).returning(Target.path))
_ANY_EXPIRED = Statement(Target.select(Target.id).where(_EXPIRED).limit(1))
_REAP_EXPIRED = Statement(Target.update(**BACK_IN_QUEUE).where(_EXPIRED).returning(Target.path))
# This ignores who holds the target now, since a hung worker may lose its lease before it is killed.
_BLAME = Statement(
    Target.update(crashes=Target.crashes + 1)
    .where(_THIS, Target.outcome.is_null(), Target.page_current + 1 == Parameter("page"))
    .returning(Target.crashes)
)
_STICK = Statement(Target.update(**FINISHED).where(_THIS).returning(*columns(Target, Claim)))
_PULL_IN = Statement(Target.update(not_before=Parameter("due")).where(_TOO_FAR_OFF))


def heartbeat(database: Database, worker: WorkerRecord, claims: Sequence[Claim] = ()) -> None:
    """Record that the worker is alive, and renew each claim that is still its own."""
    # Rows are locked in the order that `reap_worker` uses, target and then worker, to avoid a
    # deadlock. Several targets have no fixed order, so that write runs alone.
    with database.write(alone=len(claims) > 1):
        now = database.now()
        beats = ({"id": claim.id, "token": claim.claim_token, "now": now} for claim in claims)
        database.change_many(_BEAT_CLAIM, beats)
        database.change(_BEAT_WORKER, **{**asdict(worker), "heartbeat_at": now})


def workers(database: Database) -> list[WorkerRecord]:
    """Every worker that has not been reaped. Some may be dead."""
    return [WorkerRecord(*row) for row in database.rows(_WORKERS)]


def living(database: Database, lease: float) -> list[WorkerRecord]:
    now = database.now()
    return [worker for worker in workers(database) if worker.is_alive(now, lease)]


def reap_worker(database: Database, worker_id: str, crash: Crash | None = None) -> list[str]:
    """Forget a dead worker and put its targets back in the queue. Returns their paths."""
    with database.write():
        if crash:
            _blame(database, crash)
        paths = database.column(_REAP_WORKER, worker=worker_id, due=database.now())
        database.change(_FORGET, worker=worker_id)
    return paths


def any_expired(database: Database, lease: float) -> bool:
    return database.value(_ANY_EXPIRED, now=database.now(), lease=lease) is not None


def reap_expired(database: Database, lease: float) -> list[str]:
    """Put back the targets whose lease ran out. Returns their paths."""
    with database.write():  # asks again: a holder may have finished or beaten since `any_expired`
        now = database.now()
        return database.column(_REAP_EXPIRED, now=now, lease=lease, due=now)


def pull_in_retries(database: Database, longest_delay: float) -> None:
    """After the clock steps back, no retry waits longer than any back-off could."""
    with database.write():
        database.change(_PULL_IN, due=database.now() + longest_delay)


def _blame(database: Database, crash: Crash) -> None:
    crashes = database.value(_BLAME, id=crash.target_id, page=crash.page)
    if crashes is None:
        return  # the page was saved before the worker died
    dead_letters.note_error(database, crash.target_id, crash.cause)
    if crashes >= crash.allowed:
        outcome = Outcome.KILLS_WORKERS
        dead_letters.post(database, crash.target_id, outcome, None)
        (row,) = database.rows(
            _STICK, id=crash.target_id, status=outcome.status, outcome=outcome, now=database.now()
        )
        if (stuck := Claim(*row)).edge:  # it may be the last that the category's check waited for
            town_edges.after_end(database, stuck)
