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
from scrape_yp.db.lists import conditions, opt_outs
from scrape_yp.db.lists.filtering import CHECKED_COLUMNS, CheckedRow, FilterCheck
from scrape_yp.db.lists.listings import Listings
from scrape_yp.db.models import CompanyRow, Target, Website
from scrape_yp.db.records import FollowUp, Status
from scrape_yp.leads.filters import Filter

LONGEST_URL = 600  # characters. PostgreSQL can index 2,700 bytes
_AT_ONCE = 500

_UNFETCHED = CompanyRow.detailed_at.is_null() & CompanyRow.yp_url.is_null(False)
_CAN_BE_VISITED = conditions.HAS_OWN_WEBSITE & (fn.LENGTH(CompanyRow.website) <= LONGEST_URL)
UNVISITED = _CAN_BE_VISITED & CompanyRow.website_status.is_null()
_HAS_SOUGHT_A_PERSON = Target.select(Target.id).where(
    Target.path == CompanyRow.website, Target.seeks_person, Target.status == Status.DONE
)
_NOBODY = CompanyRow.id.is_null()
_STILL_LISTED = CompanyRow.gone_at.is_null()
_VISITED_BEFORE = Website.select(Website.url).where(Website.visited_at < Parameter("before"))
# For each lookup: which businesses need their own page now, and which a visit. None is a refresh.
_PENDING = {
    FollowUp.DETAILS: (_UNFETCHED, _NOBODY),
    FollowUp.WEBSITES: (_NOBODY, UNVISITED),
    FollowUp.EMAILS: (_UNFETCHED & CompanyRow.email.is_null() & ~UNVISITED, UNVISITED),
    FollowUp.CONTACTS: (_NOBODY, _CAN_BE_VISITED & ~fn.EXISTS(_HAS_SOUGHT_A_PERSON)),
    None: (
        (CompanyRow.detailed_at < Parameter("before")) & _STILL_LISTED,
        conditions.HAS_OWN_WEBSITE & CompanyRow.website.in_(_VISITED_BEFORE) & _STILL_LISTED,
    ),
}


class Pending(NamedTuple):
    ypid: str
    page: str | None  # its URL, if it is needed
    website: str | None


def of_some(
    database: Database, ypids: Sequence[str], lookup: FollowUp, filters: Filter
) -> list[Pending]:
    statement, check = _of_some(lookup, filters)
    return _passing(database, check, database.rows(statement, ypids=list(ypids)))


def of_searches(
    database: Database, search_ids: Sequence[int] | None, lookup: FollowUp, filters: Filter
) -> list[Pending]:
    return list(_of_searches(database, search_ids, lookup, filters))


def read_before(
    database: Database, search_ids: Sequence[int] | None, before: float, filters: Filter
) -> list[Pending]:
    """The pages and websites that were last read before this time."""
    return list(_of_searches(database, search_ids, None, filters, before=before))


def _of_searches(
    database: Database,
    search_ids: Sequence[int] | None,
    lookup: FollowUp | None,
    filters: Filter,
    **values: object,
) -> Iterator[Pending]:
    query = _query(lookup, filters)
    query = query if search_ids is None else query.where(conditions.IN_SEARCHES)
    rows = database.stream(Statement(query), ids=list(search_ids or ()), **values)
    check = FilterCheck(filters)
    while some := list(itertools.islice(rows, _AT_ONCE)):
        yield from _passing(database, check, some)


@lru_cache(maxsize=32)
def _of_some(lookup: FollowUp, filters: Filter) -> tuple[Statement, FilterCheck]:
    query = _query(lookup, filters).where(among(CompanyRow.ypid, "ypids"))
    return Statement(query), FilterCheck(filters)


def _query(lookup: FollowUp | None, filters: Filter) -> Any:
    page, visit = _PENDING[lookup]
    later = [condition.sql for condition in conditions.of_follow_ups(filters)]
    page = reduce(and_, later, page)
    visit = visit if conditions.goes_by_visits(filters) else reduce(and_, later, visit)
    urls = Case(None, [(page, CompanyRow.yp_url)]), Case(None, [(visit, CompanyRow.website)])
    query = CompanyRow.select(CompanyRow.ypid, *urls, *CHECKED_COLUMNS).order_by(CompanyRow.id)
    return query.where(page | visit, *(condition.sql for condition in conditions.of_cards(filters)))


def _passing(database: Database, check: FilterCheck, rows: Sequence[Row]) -> list[Pending]:
    if not (checked := [CheckedRow._make(row[3:]) for row in rows]):
        return []
    tests = [test for _, test in check.tests(database, checked)]
    opted_out = opt_outs.among_listings(Listings.with_ids(database, [each.id for each in checked]))
    return [
        Pending._make(row[:3])
        for row, it in zip(rows, checked, strict=True)
        if it.id not in opted_out and not any(test(it) for test in tests)
    ]
