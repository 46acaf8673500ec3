"""The record of each crawl: what it was asked to do, and how it ended."""

import json
from collections.abc import Sequence
from dataclasses import dataclass

from scrape_yp.db.connection import Database
from scrape_yp.db.dialect import among
from scrape_yp.db.models import BackupMark, Run, Target
from scrape_yp.db.statement import Parameter, Statement, columns, parameters

KEPT = 100


@dataclass(frozen=True, slots=True)
class RunRecord:
    """With no `ended_at`, it is running or was killed."""

    id: int
    started_at: float
    ended_at: float | None
    exit_code: int | None
    reason: str | None  # why it stopped early
    recipe: str  # opaque here


_THIS = Run.id == Parameter("id")
_PATHS = Statement(Target.select(Target.path).where(among(Target.id, "ids")))
_BEGIN = Statement(Run.insert(**parameters("started_at", "recipe", "searches")).returning(Run.id))
_END = Statement(Run.update(**parameters("ended_at", "exit_code", "reason")).where(_THIS))
_FORGET = Statement(Run.delete().where(Run.id <= Parameter("id") - KEPT))
_UNMARK = Statement(BackupMark.delete())
_SLIM = Statement(
    Run.update(searches=None).where(Run.id < Parameter("id"), Run.searches.is_null(False))
)
_LAST = Statement(Run.select(*columns(Run, RunRecord)).order_by(Run.id.desc()).limit(1))
_SEARCHES = Statement(Run.select(Run.searches).where(_THIS))


def begin(database: Database, recipe: str, search_ids: Sequence[int] | None) -> int:
    """Only the last run can be resumed, so only it keeps its searches, which may be a million."""
    searches = None
    if search_ids is not None:
        searches = json.dumps([path for (path,) in database.rows(_PATHS, ids=list(search_ids))])
    with database.write():
        run_id = database.value(_BEGIN, started_at=database.now(), recipe=recipe, searches=searches)
        database.change(_FORGET, id=run_id)
        database.change(_UNMARK)
        database.change(_SLIM, id=run_id)
    return int(run_id)


def end(database: Database, run_id: int, exit_code: int, reason: str | None) -> None:
    with database.write():
        database.change(
            _END, id=run_id, ended_at=database.now(), exit_code=int(exit_code), reason=reason
        )


def last(database: Database) -> RunRecord | None:
    return next((RunRecord(*row) for row in database.rows(_LAST)), None)


def named_paths(database: Database, run_id: int) -> list[str] | None:
    """The searches that the last run named, or None if it was about all."""
    paths: list[str] | None = json.loads(database.value(_SEARCHES, id=run_id) or "null")
    return paths
