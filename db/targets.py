"""The queue as an operator changes it: adding, removing and resetting targets."""

from collections.abc import Iterator, Sequence

from peewee import fn

from db.batches import batches
from db.connection import Database
from db.dialect import among
from db.models import DeadLetter, Target
from db.records import GIVEN_UP, UNFINISHED, Kind, Outcome, Search, Status
from db.statement import Slot, Statement, slots
from db.transitions import CLEAN_SLATE, FINISHED, REOPENED, SEARCH_PRIORITY

_THESE = among(Target.id, "ids")
_SEARCH = Target.kind == Kind.SEARCH
_UNFINISHED = Target.status.in_(UNFINISHED)

_INSERT = Statement(
    Target.insert(
        kind=Kind.SEARCH,
        status=Status.PLANNED,
        next_page_url=Slot("path"),
        **slots("path", "category", "place", "page_target"),
    ).on_conflict_ignore()
)
_IDS = Statement(Target.select(Target.id).where(among(Target.path, "paths")))
_PATHS = Statement(Target.select(Target.id, Target.path).where(_SEARCH))
_TOP_PRIORITY = Statement(Target.select(fn.MAX(Target.priority)).where(_UNFINISHED))
_PROMOTE = Statement(Target.update(**slots("priority")).where(_THESE, _UNFINISHED))
_SET_LIMIT = Statement(
    Target.update(**slots("page_target")).where(
        _THESE,
        Target.page_target != Slot("page_target"),
        (Target.status != Status.DONE) | (Target.outcome == Outcome.CAPPED),
    )
)
_UNCAP = Statement(
    Target.update(**REOPENED).where(
        _THESE, Target.outcome == Outcome.CAPPED, Target.page_current < Target.page_target
    )
)
_CALL_OFF_REFRESH = Statement(
    Target.update(**FINISHED).where(_THESE, Target.status != Status.DONE, Target.lap > 0)
)
_REMOVE = Statement(Target.delete().where(_THESE, Target.status != Status.DONE))
_RESET = Statement(
    Target.update(**REOPENED, **CLEAN_SLATE).where(_THESE, Target.status.in_(GIVEN_UP))
)
_DROP_LETTERS = Statement(DeadLetter.delete().where(among(DeadLetter.target_id, "ids")))


def add(database: Database, searches: Sequence[Search], page_limit: int) -> int:
    """Queue those of the searches that are new, and return how many that is."""
    new = 0
    for batch in batches(searches):
        rows = [
            {"path": s.path, "category": s.category, "place": s.place, "page_target": page_limit}
            for s in batch
        ]
        with database.write():
            new += database.change_many(_INSERT, rows)
    return new


def find(database: Database, searches: Sequence[Search]) -> list[int]:
    return [id_ for (id_,) in database.rows(_IDS, paths=[s.path for s in searches])]


def search_paths(database: Database) -> Iterator[tuple[int, str]]:
    """The id and the path of every search."""
    return database.stream(_PATHS)


def all_search_ids(database: Database) -> list[int]:
    return [id_ for id_, _ in search_paths(database)]


def limit(database: Database, search_ids: Sequence[int], page_limit: int) -> int:
    """Set the searches' page limit. Returns how many capped ones can now go on."""
    reopened = 0
    for batch in batches(search_ids):
        with database.write():
            database.change(_SET_LIMIT, ids=list(batch), page_target=page_limit)
            reopened += database.change(_UNCAP, ids=list(batch))
    return reopened


def put_first(database: Database, search_ids: Sequence[int]) -> None:
    priority = max(database.value(_TOP_PRIORITY) or 0, SEARCH_PRIORITY) + 1
    for batch in batches(search_ids):
        with database.write():
            database.change(_PROMOTE, ids=list(batch), priority=priority)


def remove(database: Database, ids: Sequence[int]) -> int:
    """Drop these targets, unless they are DONE. A worker that holds one loses its claim.

    A search that is being refreshed ends as capped instead, which keeps what it found before.
    """
    capped = {"status": Status.DONE, "outcome": Outcome.CAPPED, "now": database.now()}
    count = 0
    for batch in batches(ids):
        with database.write():
            database.change(_DROP_LETTERS, ids=list(batch))
            count += database.change(_CALL_OFF_REFRESH, ids=list(batch), **capped)
            count += database.change(_REMOVE, ids=list(batch))
    return count


def reset(database: Database, ids: Sequence[int]) -> int:
    """Put those of these targets that are FAILED or STUCK back in the queue, at their cursor."""
    count = 0
    for batch in batches(ids):
        with database.write():
            count += database.change(_RESET, ids=list(batch))
            database.change(_DROP_LETTERS, ids=list(batch))
    return count
