"""The queue as an operator changes it: adding, removing and resetting targets."""

from collections.abc import Iterator, Sequence

from msgspec.structs import asdict
from peewee import Case, fn

from scrape_yp.db.engine.connection import Database, batches
from scrape_yp.db.engine.dialect import among, greatest, new_id
from scrape_yp.db.engine.statement import Parameter, Statement, parameters
from scrape_yp.db.models import JobRow, JobTarget, RetiredId, Sighting, Target
from scrape_yp.db.queue import dead_letters, job_targets, town_edges
from scrape_yp.db.queue.state_columns import FINISHED, FROM_THE_START, NO_FAILURES, REOPENED
from scrape_yp.db.records import GIVEN_UP, Kind, Outcome, Search, Source, Status

NEW_ID = new_id(
    greatest(
        Target.select(fn.COALESCE(fn.MAX(Target.id), 0)),
        RetiredId.select(fn.COALESCE(fn.MAX(RetiredId.target_id), 0)),
    )
)

_THESE = among(Target.id, "ids")
_SEARCH = Target.kind == Kind.SEARCH
_NOT_DONE = Target.status != Status.DONE

_INSERT = Statement(
    Target.insert(
        id=NEW_ID,
        kind=Kind.SEARCH,
        status=Status.PLANNED,
        next_page_url=Parameter("path"),
        edge=town_edges.IF_TRUSTED,
        **parameters("source", "path", "category", "place", "page_target"),
    ).on_conflict_ignore()
)
_PATHS = Statement(Target.select(Target.id, Target.path).where(_SEARCH))
_NEVER_FOUND = Statement(
    Target.select(Target.id).where(Target.status.in_(GIVEN_UP), Target.last_listing_id.is_null())
)
_HIGHEST_LIMIT = (
    JobTarget.select(fn.COALESCE(fn.MAX(JobRow.page_limit), 0))
    .join(JobRow, on=JobRow.id == JobTarget.job_id)
    .where(
        JobTarget.target_id == Target.id, JobTarget.is_named, JobRow.id.in_(job_targets.OPEN_JOBS)
    )
)
_MAY_GO_ON = (
    _THESE
    & (Target.source == Source.YELLOWPAGES)
    & (_NOT_DONE | Target.outcome.in_((Outcome.CAPPED, Outcome.TOWN_COMPLETE)))
)
_SET_LIMIT, _SET_JOBS_LIMIT = (
    Statement(Target.update(page_target=limit).where(_MAY_GO_ON, Target.page_target != limit))
    for limit in (Parameter("pages"), greatest(Parameter("pages"), _HIGHEST_LIMIT))
)
_UNCAP = Statement(
    Target.update(**REOPENED).where(
        _THESE, Target.outcome == Outcome.CAPPED, Target.page_current < Target.page_target
    )
)
_RESTORE = Statement(
    Target.update(**REOPENED, **NO_FAILURES).where(_THESE, Target.outcome == Outcome.REMOVED)
)
_IN_REFRESH = Target.reading_number > 0
_HAS_FOUND = fn.EXISTS(Sighting.select(Sighting.ypid).where(Sighting.target_id == Target.id))
_CALL_OFF = Statement(
    Target.update(
        **FINISHED | {"outcome": Case(None, [(_IN_REFRESH, Outcome.CAPPED)], Outcome.REMOVED)}
    ).where(_THESE, _NOT_DONE, _IN_REFRESH | _HAS_FOUND)
)
_NEWEST = Statement(Target.select(fn.MAX(Target.id)))
_REMOVE = Statement(Target.delete().where(_THESE, _NOT_DONE))
_FORGET = Statement(Target.delete().where(_THESE, Target.outcome == Outcome.EMPTY, ~_HAS_FOUND))
_RESTART = Statement(
    Target.update(**FROM_THE_START).where(
        _THESE, Target.outcome == Outcome.SHORT, Target.next_page_url == Target.path
    )
)
_RESET = Statement(
    Target.update(**REOPENED, **NO_FAILURES).where(_THESE, Target.status.in_(GIVEN_UP))
)


def add(database: Database, searches: Sequence[Search], page_limit: int) -> int:
    """Queue those of the searches that are new, and return how many that is."""
    new = 0
    for batch in batches(searches):
        rows = [asdict(search) | {"page_target": page_limit} for search in batch]
        with database.write():
            new += database.change_many(_INSERT, rows)
    return new


def search_paths(database: Database) -> Iterator[tuple[int, str]]:
    """The id and the path of every search."""
    return database.stream(_PATHS)


def never_found(database: Database) -> set[int]:
    """The ids of the targets that failed without having listed anything."""
    return set(database.column(_NEVER_FOUND))


def newest_id(database: Database) -> int:
    return int(database.value(_NEWEST) or 0)


def all_search_ids(database: Database) -> list[int]:
    return [id_ for id_, _ in search_paths(database)]


def limit(
    database: Database, search_ids: Sequence[int], pages: int, *, for_all_jobs: bool = False
) -> tuple[int, int]:
    """Set the searches' page limit. Returns how many that changes, and how many now go on.

    Unless it is `for_all_jobs`, an unfinished job that needs more pages of a search gets them.
    """
    statement = _SET_LIMIT if for_all_jobs else _SET_JOBS_LIMIT
    changed, reopened = database.change_in_batches(search_ids, statement, _UNCAP, pages=pages)
    return changed, reopened


def restore(database: Database, search_ids: Sequence[int]) -> int:
    """Put searches that were removed half-way back in the queue. Returns how many."""
    return sum(database.change_in_batches(search_ids, _RESTORE))


def remove(database: Database, ids: Sequence[int]) -> int:
    """Drop these targets, unless they are DONE. A worker that holds one loses its claim.

    A search that has found something stays, as DONE, so that exports still know what it found.
    """
    _, called_off, removed = database.change_in_batches(
        ids, dead_letters.DROP, _CALL_OFF, _REMOVE, status=Status.DONE, now=database.now()
    )
    return called_off + removed


def forget_empty(database: Database, search_ids: Sequence[int]) -> int:
    """Delete the searches that have never listed anything, such as a misspelt one."""
    with database.write():
        return database.change(_FORGET, ids=list(search_ids))


def reset(database: Database, ids: Sequence[int]) -> int:
    """Put those of these targets that are FAILED or STUCK back in the queue, at their cursor.

    A short search whose cursor points back at its first page starts afresh.
    """
    _, count, _ = database.change_in_batches(ids, _RESTART, _RESET, dead_letters.DROP)
    return count
