"""Which businesses need their own page read, or their website visited, under a filter."""

import itertools
from collections.abc import Iterator, Sequence
from functools import lru_cache, reduce
from operator import and_
from typing import Any, NamedTuple

from peewee import Case, fn

from scrape_yp.db.engine.connection import Database, Row
from scrape_yp.db.engine.dialect import among
from scrape_yp.db.engine.statement import Parameter, Statement
from scrape_yp.db.lists import conditions
from scrape_yp.db.lists.filtering import GLANCE, Glance, Sieve
from scrape_yp.db.models import CompanyRow, Website
from scrape_yp.db.records import FollowUp
from scrape_yp.leads.filters import Filter

_LONGEST_URL = 600  # characters. PostgreSQL can index 2,700 bytes
_AT_ONCE = 500

_UNFETCHED = CompanyRow.detailed_at.is_null() & CompanyRow.yp_url.is_null(False)
UNVISITED = conditions.UNVISITED & (fn.LENGTH(CompanyRow.website) <= _LONGEST_URL)
_NOBODY = CompanyRow.id.is_null()
_STILL_LISTED = CompanyRow.gone_at.is_null()
_VISITED_BEFORE = Website.select(Website.url).where(Website.visited_at < Parameter("before"))
# For each wish: which businesses need their detail page now, and which a visit. None is a refresh.
_NEEDS = {
    FollowUp.DETAILS: (_UNFETCHED, _NOBODY),
    FollowUp.WEBSITES: (_NOBODY, UNVISITED),
    FollowUp.EMAILS: (_UNFETCHED & CompanyRow.email.is_null() & ~UNVISITED, UNVISITED),
    None: (
        (CompanyRow.detailed_at < Parameter("before")) & _STILL_LISTED,
        conditions.HAS_OWN_WEBSITE & CompanyRow.website.in_(_VISITED_BEFORE) & _STILL_LISTED,
    ),
}


class Need(NamedTuple):
    ypid: str
    page: str | None  # its URL, if it is needed
    website: str | None


def of_some(database: Database, ypids: Sequence[str], wish: FollowUp, only: Filter) -> list[Need]:
    statement, sieve = _of_some(wish, only)
    return _sifted(database, sieve, database.rows(statement, ypids=list(ypids)))


def of_searches(
    database: Database, search_ids: Sequence[int] | None, wish: FollowUp, only: Filter
) -> list[Need]:
    return list(_of_searches(database, search_ids, wish, only))


def read_before(
    database: Database, search_ids: Sequence[int] | None, before: float, only: Filter
) -> list[Need]:
    """The pages and websites that were last read before this time."""
    return list(_of_searches(database, search_ids, None, only, before=before))


def _of_searches(
    database: Database,
    search_ids: Sequence[int] | None,
    wish: FollowUp | None,
    only: Filter,
    **values: object,
) -> Iterator[Need]:
    query = _query(wish, only)
    query = query if search_ids is None else query.where(conditions.IN_SEARCHES)
    rows = database.stream(Statement(query), ids=list(search_ids or ()), **values)
    sieve = Sieve(only)
    while some := list(itertools.islice(rows, _AT_ONCE)):
        yield from _sifted(database, sieve, some)


@lru_cache(maxsize=32)
def _of_some(wish: FollowUp, only: Filter) -> tuple[Statement, Sieve]:
    query = _query(wish, only).where(among(CompanyRow.ypid, "ypids"))
    return Statement(query), Sieve(only)


def _query(wish: FollowUp | None, only: Filter) -> Any:
    page, visit = _NEEDS[wish]
    later = [condition.sql for condition in conditions.of_follow_ups(only)]
    page = reduce(and_, later, page)
    visit = visit if conditions.goes_by_visits(only) else reduce(and_, later, visit)
    urls = Case(None, [(page, CompanyRow.yp_url)]), Case(None, [(visit, CompanyRow.website)])
    query = CompanyRow.select(CompanyRow.ypid, *urls, *GLANCE).order_by(CompanyRow.id)
    return query.where(page | visit, *(condition.sql for condition in conditions.of_cards(only)))


def _sifted(database: Database, sieve: Sieve, rows: Sequence[Row]) -> list[Need]:
    glances = [Glance._make(row[3:]) for row in rows]
    marker = sieve.marker(database, glances)
    return [Need._make(row[:3]) for row, it in zip(rows, glances, strict=True) if not marker(it)]
