"""Stored jobs: saving, finding and deleting them, and their place in the queue."""

from collections.abc import Collection, Sequence

from msgspec import Struct
from peewee import Value, fn

from scrape_yp.db.engine.connection import Database
from scrape_yp.db.engine.dialect import among
from scrape_yp.db.engine.statement import Parameter, Statement, columns, parameters
from scrape_yp.db.models import JobRow, JobTarget, Run, Target
from scrape_yp.db.queue.job_targets import LINKED, WAITED_FOR
from scrape_yp.db.queue.state_columns import RANK_STEP, USUAL_PRIORITY
from scrape_yp.db.records import QUEUED_LOOKUPS, UNFINISHED, FollowUp, Kind, Source, Status


class JobRecord(Struct, frozen=True):
    """The fields are those of `JobRow`."""

    id: int
    name: str
    key: str | None
    definition: str
    follow_up_filter: str
    page_limit: int | None
    rank: int
    is_queued: bool


_THIS = JobRow.id == Parameter("job")
_OF_JOB = JobTarget.job_id == Parameter("job")

_ALL = Statement(JobRow.select(*columns(JobRow, JobRecord)).order_by(JobRow.id))
_ONE = Statement(JobRow.select(*columns(JobRow, JobRecord)).where(_THIS))
_STORED = parameters("name", "key", "definition", "follow_up_filter", "page_limit")
_INSERT = Statement(JobRow.insert(**_STORED).returning(JobRow.id))
_REPLACE = Statement(JobRow.update(**_STORED, is_queued=False).where(_THIS))
_TOP_RANK = Statement(JobRow.select(fn.MAX(JobRow.rank)))
_TARGETS = Statement(LINKED)
_SEARCHES = Statement(LINKED.where(JobTarget.is_named).order_by(JobTarget.target_id))
_SOURCES = Statement(
    Target.select(Target.source).distinct().where(Target.id.in_(LINKED.where(JobTarget.is_named)))
)
_TRADES_AND_TOWNS = Statement(
    Target.select(Target.category, Target.place, Target.edge)
    .where(Target.id.in_(LINKED.where(JobTarget.is_named)))
    .order_by(Target.id)
)
_UNFINISHED = Statement(Target.select(Target.id).where(WAITED_FOR, Target.status.in_(UNFINISHED)))
_PATHS = Statement(Target.select(Target.id, Target.path).where(WAITED_FOR))
_UNLINK = Statement(JobTarget.delete().where(_OF_JOB, among(JobTarget.target_id, "ids")))
_UNLINK_SEARCHES = Statement(JobTarget.delete().where(_OF_JOB, JobTarget.is_named))
_UNSTARTED = Statement(
    Target.select(Target.id).where(
        WAITED_FOR, Target.kind != Kind.SEARCH, Target.status != Status.DONE,
        Target.reading_number == 0,
    )
)  # fmt: skip
_THESE = among(Target.id, "ids")
_NAME = Statement(
    JobTarget.insert_from(
        Target.select(
            Parameter("job"), Target.id, Value(True), *map(Parameter, map(str, QUEUED_LOOKUPS))
        ).where(_THESE),
        [JobTarget.job_id, JobTarget.target_id, JobTarget.is_named, *map(str, QUEUED_LOOKUPS)],
    )
)
_RERANK = Statement(Target.update(priority=USUAL_PRIORITY).where(_THESE, Target.outcome.is_null()))
_IS_LINKED = fn.EXISTS(JobTarget.select(JobTarget.job_id).where(JobTarget.target_id == Target.id))
_UNWANTED = Statement(Target.select(Target.id).where(_THESE, ~_IS_LINKED))
_DELETE = [
    Statement(Run.delete().where(Run.job_id == Parameter("job"))),
    Statement(JobRow.delete().where(_THIS)),
]


def every(database: Database) -> list[JobRecord]:
    return [JobRecord(*row) for row in database.rows(_ALL)]


def get(database: Database, job_id: int | None) -> JobRecord | None:
    return next((JobRecord(*row) for row in database.rows(_ONE, job=job_id)), None)


def save(
    database: Database,
    job_id: int | None,
    search_ids: Sequence[int],
    lookups: Collection[FollowUp],
    **stored: object,
) -> int:
    """Inside a write: make a job, or replace one, whole. `stored` are columns of `JobRow`."""
    if job_id is None:
        job_id = int(database.value(_INSERT, **stored))
    database.change(_REPLACE, job=job_id, **stored)
    database.change(_UNLINK_SEARCHES, job=job_id)
    database.change(_UNLINK, job=job_id, ids=list(search_ids))
    wanted = {str(lookup): lookup in lookups for lookup in QUEUED_LOOKUPS}
    database.change(_NAME, job=job_id, ids=list(search_ids), **wanted)
    return job_id


def update(database: Database, job_id: int, **values: object) -> None:
    """Set the columns of `JobRow` that are named in `values`. Call it inside a write."""
    statement = Statement(JobRow.update(**parameters(*values)).where(_THIS))
    database.change(statement, job=job_id, **values)


def search_ids(database: Database, job_id: int) -> list[int]:
    """The ids of the searches that make the job's list."""
    return database.column(_SEARCHES, job=job_id)


def sources_of(database: Database, job_id: int) -> list[Source]:
    """The sources that the job's searches use."""
    return sorted(map(Source, database.column(_SOURCES, job=job_id)))


def trades_and_towns(database: Database, job_id: int) -> tuple[list[str], list[str], bool]:
    """The trades and towns of the job's searches, and whether any stops at its town's edge."""
    rows = database.rows(_TRADES_AND_TOWNS, job=job_id)
    trades, towns = (list(dict.fromkeys(row[n] for row in rows)) for n in (0, 1))
    return trades, towns, any(row[2] for row in rows)


def target_ids(database: Database, job_id: int) -> list[int]:
    return database.column(_TARGETS, job=job_id)


def has_unfinished(database: Database, job_id: int) -> bool:
    return bool(database.rows(_UNFINISHED, job=job_id))


def put_first(database: Database, job_id: int) -> int:
    """Put a job's searches, then their follow-ups, ahead of all else. Returns its new rank."""
    with database.write():
        rank = int(database.value(_TOP_RANK)) + RANK_STEP
        update(database, job_id, rank=rank)
    database.change_in_batches(database.column(_UNFINISHED, job=job_id), _RERANK)
    return rank


def forget_follow_ups(database: Database, job_id: int) -> None:
    """Stop waiting for follow-ups that are not done, as the job's lookups have changed.

    Call it inside a write.
    """
    ids = database.column(_UNSTARTED, job=job_id)
    database.change(_UNLINK, job=job_id, ids=ids)


def keep_only_paths(database: Database, job_id: int, paths: Collection[str]) -> list[int]:
    """Unlink the job from its targets that have other paths, and return their ids.

    Call it inside a write.
    """
    kept = set(paths)
    ids = [id_ for id_, path in database.rows(_PATHS, job=job_id) if path not in kept]
    database.change(_UNLINK, job=job_id, ids=ids)
    return ids


def unwanted(database: Database, ids: Sequence[int]) -> list[int]:
    """The ids, among these, of the targets that no job waits for."""
    return database.column(_UNWANTED, ids=list(ids))


def delete(database: Database, job_id: int) -> None:
    """Delete a job with its readings and runs. Its targets stay."""
    with database.write():
        for statement in _DELETE:
            database.change(statement, job=job_id)
