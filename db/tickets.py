"""Leave for a worker to make one request, in a crawl that must spend no more than it needs."""

from collections.abc import Sequence
from typing import Any

from msgspec import Struct
from peewee import SQL, fn

from scrape_yp.db.connection import Database
from scrape_yp.db.dialect import among
from scrape_yp.db.models import CompanyRow, Target
from scrape_yp.db.records import UNFINISHED, Kind, Status
from scrape_yp.db.statement import Parameter, Statement, parameters
from scrape_yp.db.transitions import IS_DIRECTORY, IS_WEBSITE

_COUNT = fn.COUNT(SQL("*"))
_UNFINISHED = Target.status.in_(UNFINISHED)
_THESE = CompanyRow.select().where(among(CompanyRow.id, "rows"))
_THEIR_PAGES = Target.ypid.in_(_THESE.select(CompanyRow.ypid))
_THEIR_WEBSITES = Target.path.in_(_THESE.select(CompanyRow.website))

_GIVE = Statement(Target.update(**parameters("ticket")).where(among(Target.id, "ids")))
_WITHOUT_PAGE = Statement(_THESE.select(_COUNT).where(CompanyRow.detailed_at.is_null()))


class UnderWay(Struct, frozen=True):
    """Requests that have leave or are in flight, and visits that have yet to have a first try."""

    lists: int
    pages: int
    visits: int


class Tickets:
    """For all targets, or those that are marked with `scope`."""

    def __init__(self, database: Database, ticket: str, scope: str | None) -> None:
        self._database, self._ticket = database, ticket

        def select(*what: Any) -> Any:
            return (
                Target.select(*what).where(Target.scope == scope) if scope else Target.select(*what)
            )

        kinds = select(Target.kind, _COUNT).group_by(Target.kind)
        self._given = Statement(kinds.where(Target.ticket == ticket, _UNFINISHED))
        self._running = Statement(kinds.where(Target.status == Status.IN_PROGRESS, IS_DIRECTORY))
        self._visits = Statement(
            select(_COUNT).where(_UNFINISHED, IS_WEBSITE, Target.failures == 0)
        )
        due = (
            select(Target.id)
            .where(Target.status == Status.PLANNED, Target.not_before <= Parameter("now"))
            .where(IS_DIRECTORY, fn.COALESCE(Target.ticket, "") != ticket)
            .order_by(Target.priority.desc(), Target.not_before.desc(), Target.id)
            .limit(Parameter("most"))
        )
        self._due = Statement(due.where(Target.kind == Parameter("kind")))
        self._their_due = Statement(due.where(_THEIR_PAGES))
        unfinished = select(Target.id).where(_UNFINISHED).limit(1)
        self._theirs = [Statement(unfinished.where(of)) for of in (_THEIR_PAGES, _THEIR_WEBSITES)]

    def under_way(self) -> UnderWay:
        """Read in the order that work moves, so that nothing which moves meanwhile is missed."""
        rows = [*self._database.rows(self._given), *self._database.rows(self._running)]
        lists = sum(count for kind, count in rows if kind == Kind.SEARCH)
        pages = sum(count for _, count in rows) - lists
        return UnderWay(lists, pages, self._database.value(self._visits))

    def give(self, kind: Kind, most: int) -> int:
        """To those that are first in line. Returns how many were due."""
        return self._give(self._due, kind=kind, most=max(most, 0))

    def give_for(self, rows: Sequence[int], most: int) -> int:
        """To the pages of the businesses with these ids."""
        return self._give(self._their_due, rows=list(rows), most=max(most, 0))

    def has_follow_ups(self, rows: Sequence[int]) -> bool:
        return any(self._database.rows(statement, rows=list(rows)) for statement in self._theirs)

    def _give(self, due: Statement, **values: object) -> int:
        ids = [id_ for (id_,) in self._database.rows(due, now=self._database.now(), **values)]
        if ids:
            with self._database.write():
                self._database.change(_GIVE, ids=ids, ticket=self._ticket)
        return len(ids)


def without_page(database: Database, rows: Sequence[int]) -> int:
    """How many of the businesses with these ids have cost no request of their own."""
    return int(database.value(_WITHOUT_PAGE, rows=list(rows)))


def pages_listed(database: Database, search_ids: Sequence[int] | None) -> int:
    query = Target.select(fn.SUM(Target.page_current)).where(Target.kind == Kind.SEARCH)
    query = query if search_ids is None else query.where(among(Target.id, "ids"))
    return int(database.value(Statement(query), ids=list(search_ids or ())) or 0)
