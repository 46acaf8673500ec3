"""The queue as an operator changes it: adding, removing and resetting targets.

Work is committed in short batches, so that a million targets never hold up a running crawl.
Each command is harmless to repeat, which is also how one that was killed half-way is completed.
"""

import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TypeVar

from peewee import fn

from db.connection import Database
from db.models import DeadLetter, Target
from db.records import GIVEN_UP, UNFINISHED, Outcome, Search, Status
from db.statement import Slot, Statement, among, packed, slots
from db.transitions import CLEAN_SLATE, NORMAL_PRIORITY, REOPENED

T = TypeVar("T")

_BATCH = 2000
_BREATHER = 0.003  # flock is not first come, first served: let waiting writers in

_THESE = among(Target.id, "ids")
_UNFINISHED = Target.status.in_(UNFINISHED)
_CAPPED = Target.outcome == Outcome.CAPPED

_INSERT = Statement(
    Target.insert(
        status=Status.PLANNED,
        next_page_url=Slot("path"),
        **slots("path", "category", "place", "page_target", "priority"),
    ).on_conflict_ignore()
)
_IDS = Statement(Target.select(Target.id).where(among(Target.path, "paths")))
_TOP_PRIORITY = Statement(Target.select(fn.MAX(Target.priority)).where(_UNFINISHED))
_PROMOTE = Statement(
    Target.update(**slots("priority")).where(
        _THESE, _UNFINISHED, Target.priority < Slot("priority")
    )
)
_SET_LIMIT = Statement(
    Target.update(**slots("page_target")).where(_THESE, Target.page_target != Slot("page_target"))
)
_UNCAP = Statement(
    Target.update(**REOPENED).where(_THESE, _CAPPED, Target.page_current < Target.page_target)
)
_LIMITABLE = Statement(Target.select(Target.id).where(_UNFINISHED | _CAPPED))
_NOT_DONE = Statement(Target.select(Target.id).where(Target.status != Status.DONE))
_REMOVE = Statement(Target.delete().where(_THESE, Target.status != Status.DONE))
_RESET = Statement(
    Target.update(**REOPENED, **CLEAN_SLATE, priority=NORMAL_PRIORITY).where(
        _THESE, Target.status.in_(GIVEN_UP)
    )
)
_DROP_LETTERS = Statement(DeadLetter.delete().where(among(DeadLetter.target_id, "ids")))


@dataclass(frozen=True, slots=True)
class Added:
    ids: list[int]  # of every search that was asked for, new or not
    new: int
    reopened: int


def add(database: Database, searches: Sequence[Search], page_limit: int, *, first: bool) -> Added:
    """Queue the searches that are new, and give all of them this page limit.

    `first` puts them ahead of everything else in the queue.
    """
    priority = max(database.value(_TOP_PRIORITY) or 0, 0) + 1 if first else NORMAL_PRIORITY
    shared = {"page_target": page_limit, "priority": priority}
    ids: list[int] = []
    new = reopened = 0
    for batch in _batches(searches):
        rows = [{"path": s.path, "category": s.category, "place": s.place, **shared} for s in batch]
        with database.write():
            new += database.change_many(_INSERT, rows)
            found = find(database, batch)
            reopened += _set_limit(database, found, page_limit)
            database.change(_PROMOTE, ids=packed(found), priority=priority)
        ids += found
    return Added(ids, new, reopened)


def find(database: Database, searches: Sequence[Search]) -> list[int]:
    return [id_ for (id_,) in database.rows(_IDS, paths=packed(s.path for s in searches))]


def limit_all(database: Database, page_limit: int) -> int:
    """Give every search that could still use it this page limit. Returns how many reopened."""
    reopened = 0
    for batch in _batches([id_ for (id_,) in database.rows(_LIMITABLE)]):
        with database.write():
            reopened += _set_limit(database, batch, page_limit)
    return reopened


def remove(database: Database, ids: Sequence[int] | None) -> int:
    """Drop these targets, or all, unless they are DONE. A worker that holds one loses its claim."""
    if ids is None:
        ids = [id_ for (id_,) in database.rows(_NOT_DONE)]
    count = 0
    for batch in _batches(ids):
        with database.write():
            count += database.change(_REMOVE, ids=packed(batch))
    return count


def reset(database: Database, ids: Sequence[int]) -> int:
    """Put those of these targets that are FAILED or STUCK back in the queue, at their cursor."""
    count = 0
    for batch in _batches(ids):
        with database.write():
            count += database.change(_RESET, ids=packed(batch))
            database.change(_DROP_LETTERS, ids=packed(batch))
    return count


def _set_limit(database: Database, ids: Sequence[int], page_limit: int) -> int:
    database.change(_SET_LIMIT, ids=packed(ids), page_target=page_limit)
    return database.change(_UNCAP, ids=packed(ids))


def _batches(items: Sequence[T]) -> Iterator[Sequence[T]]:
    for start in range(0, len(items), _BATCH):
        yield items[start : start + _BATCH]
        time.sleep(_BREATHER)
