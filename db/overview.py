"""Questions about targets, for reports. `ids` narrows each to those targets; None means all."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum
from typing import Any

from peewee import fn

from db.connection import Database, Row
from db.models import Target
from db.records import GIVEN_UP, UNFINISHED, Outcome, Status
from db.statement import Statement, among, columns, packed

Ids = Sequence[int] | None


@dataclass(frozen=True, slots=True)
class TargetRecord:
    id: int
    path: str
    category: str
    place: str
    status: str
    outcome: str | None
    page_current: int
    page_target: int
    found: int
    site_total: int | None
    resolved_place: str | None
    last_error: str | None
    errors: str | None


@dataclass(frozen=True, slots=True)
class Workload:
    """What the time left is estimated from. Pages are those of unfinished searches."""

    pages_known: int  # still to fetch, in searches whose total the site has told us
    unopened: int
    usual_pages: float | None  # the mean over finished searches


class Group(Enum):
    """The targets that a report picks out."""

    ALL = "all"
    GIVEN_UP = "given_up"
    EMPTY = "empty"
    CAPPED = "capped"
    SHORT = "short"
    ELSEWHERE = "elsewhere"


def _state(place: Any) -> Any:
    return fn.SUBSTR(place, fn.LENGTH(place) - 3)  # ", TX"


_CONDITIONS = {
    Group.ALL: Target.id.is_null(False),
    Group.GIVEN_UP: Target.status.in_(GIVEN_UP),
    Group.EMPTY: Target.outcome == Outcome.EMPTY,
    Group.CAPPED: Target.outcome == Outcome.CAPPED,
    Group.SHORT: (Target.outcome == Outcome.COMPLETE) & (Target.found < Target.site_total),
    Group.ELSEWHERE: _state(Target.resolved_place) != _state(Target.place),
}
_UNFINISHED = Target.status.in_(UNFINISHED)
_ANY_UNFINISHED = Statement(Target.select(Target.id).where(_UNFINISHED).limit(1))
_LATEST_ERROR = Statement(
    Target.select(Target.last_error)
    .where(_UNFINISHED, Target.last_error.is_null(False))
    .order_by(Target.not_before.desc())
    .limit(1)
)


def has_unfinished(database: Database) -> bool:
    return database.value(_ANY_UNFINISHED) is not None


def latest_error(database: Database) -> str | None:
    """The error of the unfinished target that failed last."""
    error: str | None = database.value(_LATEST_ERROR)
    return error


def statuses(database: Database, ids: Ids = None) -> dict[Status, int]:
    query = Target.select(Target.status, fn.COUNT(Target.id)).group_by(Target.status)
    counts: dict[str, int] = dict(_ask(database, query, ids))
    return {status: counts.get(status, 0) for status in Status}


def outcomes(database: Database, ids: Ids = None) -> dict[Outcome, int]:
    """Counts of the outcomes that occur."""
    query = Target.select(Target.outcome, fn.COUNT(Target.id)).group_by(Target.outcome)
    counts: dict[str, int] = dict(
        _ask(database, query.where(Target.status.not_in(UNFINISHED)), ids)
    )
    return {outcome: counts[outcome] for outcome in Outcome if outcome in counts}


def size(database: Database, group: Group, ids: Ids = None) -> int:
    query = Target.select(fn.COUNT(Target.id)).where(_CONDITIONS[group])
    return int(_ask(database, query, ids)[0][0])


def members(
    database: Database, group: Group, ids: Ids = None, limit: int | None = None
) -> list[TargetRecord]:
    query = Target.select(*columns(Target, TargetRecord)).where(_CONDITIONS[group])
    return [
        TargetRecord(*row) for row in _ask(database, query.order_by(Target.id).limit(limit), ids)
    ]


def workload(database: Database, page_size: int) -> Workload:
    last_page = fn.MIN(Target.page_target, (Target.site_total + page_size - 1) / page_size)
    pages_left = fn.MAX(last_page - Target.page_current, 1)
    unopened = fn.COUNT(Target.id) - fn.COUNT(Target.site_total)
    ((known, count),) = _ask(
        database, Target.select(fn.SUM(pages_left), unopened).where(_UNFINISHED)
    )
    finished = Target.select(fn.AVG(fn.MAX(Target.page_current, 1)))
    ((usual,),) = _ask(database, finished.where(Target.status == Status.DONE))
    return Workload(known or 0, count, usual)


def _ask(database: Database, query: Any, ids: Ids = None) -> list[Row]:
    if ids is None:
        return database.rows(Statement(query))
    return database.rows(Statement(query.where(among(Target.id, "ids"))), ids=packed(ids))
