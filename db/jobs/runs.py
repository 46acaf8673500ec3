"""The record of each crawl: what it was asked to do, and how it ended."""

import json
from collections.abc import Sequence

from msgspec import Struct
from peewee import fn

from scrape_yp.db.engine.connection import Database
from scrape_yp.db.engine.statement import Parameter, Statement, columns, parameters
from scrape_yp.db.models import BackupMark, Run
from scrape_yp.db.queue import counters
from scrape_yp.system import liveness

KEPT = 100


class RunRecord(Struct, frozen=True):
    """One run. If it has no `ended_at`, it is still running or was killed."""

    id: int
    job_id: int | None
    started_at: float
    ended_at: float | None
    exit_code: int | None
    reason: str | None  # why it stopped early
    recipe: str  # opaque here
    process: str | None
    is_asked_to_stop: bool
    pages_before: int
    reached: int
    checkup: str | None

    @property
    def is_alive(self) -> bool:
        """Whether its supervisor is running. A run on another machine counts as not alive."""
        process = self.ended_at is None and self.process
        return bool(process and liveness.is_running(*json.loads(process)))

    def wake(self) -> None:
        if self.process and self.is_alive:
            liveness.wake(json.loads(self.process)[1])

    @property
    def was_interrupted(self) -> bool:
        """Whether a signal or a kill ended it, and so perhaps before it had written its files."""
        return self.exit_code is None or self.exit_code > 128

    @property
    def was_cut_short(self) -> bool:
        return self.ended_at is None or self.reason is not None


_THIS = Run.id == Parameter("id")
_BEGIN = Statement(
    Run.insert(**parameters("started_at", "recipe", "job_id", "process", "pages_before")).returning(
        Run.id
    )
)
_ASK_TO_STOP = Statement(Run.update(is_asked_to_stop=True).where(_THIS))
_IS_ASKED_TO_STOP = Statement(Run.select(Run.is_asked_to_stop).where(_THIS))
_REACHED = Statement(Run.update(**parameters("reached")).where(_THIS))
_CHECKUP = Statement(Run.update(**parameters("checkup")).where(_THIS))
_END = Statement(Run.update(**parameters("ended_at", "exit_code", "reason")).where(_THIS))
_LAST_OF_JOBS = Run.select(fn.MAX(Run.id)).where(Run.job_id.is_null(False)).group_by(Run.job_id)
_FORGET = Statement(
    Run.delete().where(Run.id <= Parameter("id") - KEPT, Run.id.not_in(_LAST_OF_JOBS))
)
_UNMARK = Statement(BackupMark.delete())
_LATEST = Run.select(*columns(Run, RunRecord)).order_by(Run.id.desc()).limit(1)
_LAST, _LAST_OF_JOB = Statement(_LATEST), Statement(_LATEST.where(Run.job_id == Parameter("job")))
_LAST_OF_PROCESS = Statement(_LATEST.where(Run.process == Parameter("process")))
_UNENDED = Statement(
    Run.select(*columns(Run, RunRecord)).where(Run.ended_at.is_null()).order_by(Run.id)
)


def begin(database: Database, recipe: str, job_id: int | None) -> int:
    with database.write():
        earlier = last(database)
        run_id = database.value(
            _BEGIN,
            started_at=database.now(),
            recipe=recipe,
            job_id=job_id,
            process=json.dumps(liveness.this_process()),
            pages_before=earlier.pages_before
            if earlier and earlier.was_cut_short and job_id in (None, earlier.job_id)
            else counters.pages(database),
        )
        database.change(_FORGET, id=run_id)
        database.change(_UNMARK)
    return int(run_id)


def end(database: Database, run_id: int, exit_code: int, reason: str | None) -> None:
    with database.write():
        database.change(
            _END, id=run_id, ended_at=database.now(), exit_code=int(exit_code), reason=reason
        )


def ask_to_stop(database: Database, ids: Sequence[int] | None = None) -> None:
    """Ask these runs to stop, or else every run of this database, on any machine."""
    with database.write():
        for run in unended(database):
            if ids is None or run.id in ids:
                database.change(_ASK_TO_STOP, id=run.id)


def is_asked_to_stop(database: Database, run_id: int) -> bool:
    return bool(database.value(_IS_ASKED_TO_STOP, id=run_id))


def note_reached(database: Database, run_id: int, reached: int) -> None:
    with database.write():
        database.change(_REACHED, id=run_id, reached=reached)


def note_checkup(database: Database, run_id: int, checkup: object) -> None:
    with database.write():
        database.change(_CHECKUP, id=run_id, checkup=json.dumps(checkup))


def last(database: Database, job_id: int | None = None) -> RunRecord | None:
    """The latest run of this job or, with no job, the latest of all."""
    rows = database.rows(_LAST if job_id is None else _LAST_OF_JOB, job=job_id)
    return next((RunRecord(*row) for row in rows), None)


def unended(database: Database) -> list[RunRecord]:
    return [RunRecord(*row) for row in database.rows(_UNENDED)]


def alive(database: Database) -> list[RunRecord]:
    return [run for run in unended(database) if run.is_alive]


def of_this_process(database: Database) -> RunRecord | None:
    rows = database.rows(_LAST_OF_PROCESS, process=json.dumps(liveness.this_process()))
    return next((RunRecord(*row) for row in rows), None)
