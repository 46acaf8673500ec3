"""The record of each crawl: what it was asked to do, and how it ended."""

import json
from collections.abc import Sequence

from msgspec import Struct

from scrape_yp.db import counters, targets
from scrape_yp.db.connection import Database
from scrape_yp.db.dialect import among
from scrape_yp.db.models import BackupMark, Run, Target
from scrape_yp.db.statement import Parameter, Statement, columns, parameters
from scrape_yp.system import liveness

KEPT = 100


class RunRecord(Struct, frozen=True):
    """With no `ended_at`, it is running or was killed."""

    id: int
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
        """As far as this machine can tell."""
        process = self.ended_at is None and self.process
        return bool(process and liveness.is_running(*json.loads(process)))

    def wake(self) -> None:
        if self.process and self.is_alive:
            liveness.wake(json.loads(self.process)[1])

    @property
    def was_cut_short(self) -> bool:
        return self.ended_at is None or self.reason is not None


_THIS = Run.id == Parameter("id")
_PATHS = Statement(Target.select(Target.path).where(among(Target.id, "ids")))
_BEGIN = Statement(
    Run.insert(
        **parameters("started_at", "recipe", "searches", "process", "pages_before")
    ).returning(Run.id)
)
_ASK_TO_STOP = Statement(Run.update(is_asked_to_stop=True).where(Run.ended_at.is_null()))
_IS_ASKED_TO_STOP = Statement(Run.select(Run.is_asked_to_stop).where(_THIS))
_REACHED = Statement(Run.update(**parameters("reached")).where(_THIS))
_CHECKUP = Statement(Run.update(**parameters("checkup")).where(_THIS))
_END = Statement(Run.update(**parameters("ended_at", "exit_code", "reason")).where(_THIS))
_FORGET = Statement(Run.delete().where(Run.id <= Parameter("id") - KEPT))
_UNMARK = Statement(BackupMark.delete())
_SLIM = Statement(
    Run.update(searches=None).where(Run.id < Parameter("id"), Run.searches.is_null(False))
)
_LAST = Statement(Run.select(*columns(Run, RunRecord)).order_by(Run.id.desc()).limit(1))
_UNENDED = Statement(
    Run.select(*columns(Run, RunRecord)).where(Run.ended_at.is_null()).order_by(Run.id)
)
_SEARCHES = Statement(Run.select(Run.searches).where(_THIS))


def begin(database: Database, recipe: str, search_ids: Sequence[int] | None) -> int:
    """Only the last run can be resumed, so only it keeps its searches, which may be a million."""
    searches = None
    if search_ids is not None:
        searches = json.dumps(
            sorted(path for (path,) in database.rows(_PATHS, ids=list(search_ids)))
        )
    with database.write():
        run_id = database.value(
            _BEGIN,
            started_at=database.now(),
            recipe=recipe,
            searches=searches,
            process=json.dumps(liveness.this_process()),
            pages_before=_pages_before(database, searches),
        )
        database.change(_FORGET, id=run_id)
        database.change(_UNMARK)
        database.change(_SLIM, id=run_id)
    return int(run_id)


def end(database: Database, run_id: int, exit_code: int, reason: str | None) -> None:
    with database.write():
        database.change(
            _END, id=run_id, ended_at=database.now(), exit_code=int(exit_code), reason=reason
        )


def ask_to_stop(database: Database) -> None:
    """Every crawl of this database, on any machine."""
    with database.write():
        database.change(_ASK_TO_STOP)


def is_asked_to_stop(database: Database, run_id: int) -> bool:
    return bool(database.value(_IS_ASKED_TO_STOP, id=run_id))


def note_reached(database: Database, run_id: int, reached: int) -> None:
    with database.write():
        database.change(_REACHED, id=run_id, reached=reached)


def note_checkup(database: Database, run_id: int, checkup: object) -> None:
    with database.write():
        database.change(_CHECKUP, id=run_id, checkup=json.dumps(checkup))


def last(database: Database) -> RunRecord | None:
    return next((RunRecord(*row) for row in database.rows(_LAST)), None)


def unended(database: Database) -> list[RunRecord]:
    return [RunRecord(*row) for row in database.rows(_UNENDED)]


def named_searches(database: Database, run_id: int) -> list[int] | None:
    """The ids of those that the last run named, or None if it was about all."""
    paths = database.value(_SEARCHES, id=run_id)
    return None if paths is None else targets.find(database, json.loads(paths))


def _pages_before(database: Database, searches: str | None) -> int:
    """A run that carries on what the last one left is the same job."""
    run = last(database)
    if run and run.was_cut_short and searches in (None, database.value(_SEARCHES, id=run.id)):
        return run.pages_before
    return counters.pages(database)
