"""Questions about targets, for reports.

`ids` narrows each to those targets. None means all.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields
from enum import Enum, auto
from typing import Any

from peewee import SQL, fn

from scrape_yp.db.engine.connection import Database, Row
from scrape_yp.db.engine.dialect import among
from scrape_yp.db.engine.statement import Statement
from scrape_yp.db.lists.conditions import FOUND_BY_SEARCHES
from scrape_yp.db.models import CompanyRow, JobTarget, Sighting, Target
from scrape_yp.db.records import GIVEN_UP, UNFINISHED, Kind, Outcome, Source, Status

Ids = Sequence[int] | None

FAILED = "failed"  # for `browse`, any outcome that gives a target up


@dataclass(frozen=True, slots=True)
class TargetRecord:
    id: int
    source: str
    kind: str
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
    finished_at: float | None
    last_error: str | None
    errors: str | None
    next_page_url: str
    salvaged: int
    misplaced: bool
    doubt: str | None
    unproven: int
    business: str | None  # for a detail: the name
    business_place: str | None

    @property
    def next_page(self) -> int:
        return 1 if self.next_page_url == self.path else self.page_current + 1


class Group(Enum):
    """The targets that a report picks out."""

    SEARCHES = auto()
    GIVEN_UP = auto()
    BROKEN_OFF = auto()  # by a 404, though the site has given the list before
    EMPTY = auto()
    CAPPED = auto()
    REMOVED = auto()
    UNDER_TOTAL = auto()
    ELSEWHERE = auto()
    SALVAGED = auto()
    UNPROVEN = auto()


def _of_business(value: Any) -> Any:
    return CompanyRow.select(value).where(CompanyRow.ypid == Target.ypid)


_RECORD = [
    *(getattr(Target, field.name) for field in fields(TargetRecord)[:-2]),
    _of_business(CompanyRow.name),
    _of_business(CompanyRow.city.concat(", ").concat(CompanyRow.state)),
]
_SEARCH = Target.kind == Kind.SEARCH
_DONE = Target.status == Status.DONE
_OF_DIRECTORY = Target.source == Source.YELLOWPAGES
_CONDITIONS = {
    Group.SEARCHES: _SEARCH,
    Group.GIVEN_UP: Target.status.in_(GIVEN_UP),
    Group.BROKEN_OFF: (Target.status == Status.FAILED)
    & (Target.outcome == Outcome.NOT_FOUND)
    & (Target.site_total > 0),
    Group.EMPTY: _DONE & (Target.outcome == Outcome.EMPTY),
    Group.CAPPED: _DONE & (Target.outcome == Outcome.CAPPED),
    Group.REMOVED: _DONE & (Target.outcome == Outcome.REMOVED),
    Group.UNDER_TOTAL: (Target.outcome == Outcome.COMPLETE) & (Target.found < Target.site_total),
    Group.ELSEWHERE: Target.misplaced,
    Group.SALVAGED: Target.salvaged > SQL("0"),
    Group.UNPROVEN: Target.unproven > SQL("0"),
}
# These two let the database skip a long subquery when no page or website is queued at all.
_Other = Target.alias()
_ANY_DETAIL = fn.EXISTS(_Other.select(_Other.id).where(_Other.ypid > ""))
_ANY_WEBSITE = fn.EXISTS(_Other.select(_Other.id).where(_Other.host > ""))
_WEBSITES_OF_SEARCHES = (
    CompanyRow.select(CompanyRow.website)
    .join(Sighting, on=Sighting.ypid == CompanyRow.ypid)
    .where(among(Sighting.target_id, "ids"))
)
WITH_FOLLOW_UPS = (  # these searches, and the pages and websites of what they found
    among(Target.id, "ids")
    | Target.ypid.in_(FOUND_BY_SEARCHES.where(_ANY_DETAIL))
    | Target.path.in_(_WEBSITES_OF_SEARCHES.where(_ANY_WEBSITE))
)

_WILL_RETRY = (
    (Target.not_before > 0) & Target.last_error.is_null(False) & (Target.source != Source.WEBSITE)
)
_LATEST_ERROR = Statement(
    Target.select(Target.last_error)
    .where(Target.status.in_(UNFINISHED), _WILL_RETRY)
    .order_by(Target.not_before.desc())
    .limit(1)
)


def with_follow_ups(database: Database, search_ids: Ids) -> Ids:
    if search_ids is None:
        return None
    statement = Statement(Target.select(Target.id).where(WITH_FOLLOW_UPS))
    return database.column(statement, ids=list(search_ids))


def due(database: Database, at_most: int) -> int:
    """How many of the directory's targets are waiting for a worker."""
    ready = Target.status == Status.PLANNED, Target.not_before <= database.now(), _OF_DIRECTORY
    return len(_ask(database, Target.select(Target.id).where(*ready).limit(at_most)))


def latest_error(database: Database) -> str | None:
    """The error of the unfinished search or page whose retry is due last."""
    error: str | None = database.value(_LATEST_ERROR)
    return error


def unfinished_by_source(database: Database, ids: Ids) -> dict[str, int]:
    """How many searches each source has left."""
    query = Target.select(Target.source, fn.COUNT(Target.id)).group_by(Target.source)
    return dict(_ask(database, query.where(_SEARCH, Target.status.in_(UNFINISHED)), ids))


def claimed(database: Database) -> dict[str, TargetRecord]:
    """The target of each worker that has one."""
    query = Target.select(Target.claimed_by, *_RECORD)
    rows = _ask(database, query.where(Target.status == Status.IN_PROGRESS))
    return {worker: TargetRecord(*target) for worker, *target in rows}


def retries(database: Database, limit: int) -> list[Row]:
    """The page, the due time and the error of the directory's retries that are due first."""
    query = Target.select(Target.next_page_url, Target.not_before, Target.last_error)
    query = query.where(Target.status == Status.PLANNED, _WILL_RETRY)
    return _ask(database, query.order_by(Target.not_before).limit(limit))


def browse(
    database: Database,
    words: str | None,
    status: Status | None,
    outcome: str | None,
    job_id: int | None,
    after: int,
    limit: int,
) -> list[TargetRecord]:
    """Searches in the order they were added, from the id after `after`."""
    name = Target.category.concat(" in ").concat(Target.place)
    wanted: list[Any] = [name.contains(word) for word in (words or "").replace(",", " ").split()]
    wanted += [Target.status == status] if status else []
    wanted += [] if job_id is None else [_of_job(job_id)]
    if outcome:
        wanted += [_CONDITIONS[Group.GIVEN_UP] if outcome == FAILED else Target.outcome == outcome]
    query = Target.select(*_RECORD).where(_SEARCH, Target.id > after, *wanted)
    return [TargetRecord(*row) for row in _ask(database, query.order_by(Target.id).limit(limit))]


def failed_of_job(database: Database, job_id: int) -> list[int]:
    query = Target.select(Target.id).where(_CONDITIONS[Group.GIVEN_UP], _of_job(job_id))
    return [id_ for (id_,) in _ask(database, query.order_by(Target.id))]


def size(database: Database, group: Group, ids: Ids = None) -> int:
    ((count,),) = _ask(database, Target.select(fn.COUNT(Target.id)).where(_CONDITIONS[group]), ids)
    return int(count)


def members(
    database: Database, group: Group, ids: Ids = None, limit: int | None = None
) -> Iterator[TargetRecord]:
    query = Target.select(*_RECORD).where(_CONDITIONS[group])
    statement = _narrowed(query.order_by(Target.id).limit(limit), ids)
    return (TargetRecord(*row) for row in database.stream(statement, ids=list(ids or ())))


def _of_job(job_id: int) -> Any:
    return Target.id.in_(JobTarget.select(JobTarget.target_id).where(JobTarget.job_id == job_id))


def _ask(database: Database, query: Any, ids: Ids = None) -> list[Row]:
    return database.rows(_narrowed(query, ids), ids=list(ids or ()))


def _narrowed(query: Any, ids: Ids) -> Statement:
    return Statement(query if ids is None else query.where(among(Target.id, "ids")))
