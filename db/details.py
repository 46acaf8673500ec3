"""Targets for businesses' own pages: one for each business, however many searches list it."""

import json
from collections.abc import Sequence
from dataclasses import asdict
from functools import cache
from typing import Any
from urllib.parse import urlsplit

from peewee import Case, fn

from scrape_yp.db import lead_queries, targets
from scrape_yp.db.connection import Database, batches
from scrape_yp.db.dialect import among
from scrape_yp.db.models import CompanyRow, Sighting, Target
from scrape_yp.db.records import Claim, Kind, Status
from scrape_yp.db.statement import Parameter, Statement, parameters
from scrape_yp.db.transitions import DETAIL_PRIORITY, SEARCH_PRIORITY
from scrape_yp.leads.filters import Filter

_THESE = among(Target.id, "ids")
_NOT_DONE = (Target.kind == Kind.DETAIL) & (Target.status != Status.DONE)

_INSERT = Statement(
    Target.insert(
        id=targets.NEW_ID,
        kind=Kind.DETAIL,
        status=Status.PLANNED,
        priority=DETAIL_PRIORITY,
        page_target=1,
        next_page_url=Parameter("path"),
        category="",
        place="",
        **parameters("path", "ypid"),
    ).on_conflict_ignore()
)
_WANTED = Statement(Target.select(Target.details).where(Target.id == Parameter("id")))
_WANT = Statement(Target.update(**parameters("details")).where(_THESE))
_FOLLOW = Statement(
    Target.update(
        priority=Case(None, [(Parameter("named"), Parameter("priority") - 1)], Target.priority),
        scope=fn.COALESCE(Parameter("scope"), Target.scope),
    ).where(among(Target.ypid, "ypids"), Target.outcome.is_null())
)
_Search = Target.alias()
_STILL_WANTED = fn.EXISTS(
    Sighting.select(Sighting.ypid)
    .join(_Search, on=_Search.id == Sighting.target_id)
    .where(Sighting.ypid == Target.ypid, _Search.details.is_null(False))
)
_DROP = Statement(Target.delete().where(_THESE, _NOT_DONE, ~_STILL_WANTED))


def queue_from_page(database: Database, search: Claim, ypids: Sequence[str]) -> None:
    """Part of a checkpoint: if the search wants details, queue those of this page's businesses.

    They follow a named search to the head of the queue, whichever search queued them.
    """
    if stored := database.value(_WANTED, id=search.id):
        _queue(database, ypids, Filter(**json.loads(stored)))
    if (named := search.priority > SEARCH_PRIORITY) or search.scope:
        database.change(
            _FOLLOW, ypids=list(ypids), named=named, priority=search.priority, scope=search.scope
        )


def want(database: Database, search_ids: Sequence[int] | None, only: Filter) -> int:
    """Ask for the details of what these searches, or all, have found and will find.

    Returns how many pages were queued now. The searches are marked first, so that a page which
    commits in the meantime is covered one way or the other.
    """
    _mark(database, search_ids, json.dumps(asdict(only)))
    queued = 0
    for batch in batches(_unfetched(database, search_ids, only, CompanyRow.ypid)):
        with database.write():
            queued += _queue(database, batch, only)
    return queued


def wanted_otherwise(database: Database, search_ids: Sequence[int] | None, only: Filter) -> bool:
    """Whether `want` would replace the filter of a search that has pages to come."""
    query = Target.select(Target.id).where(
        Target.status != Status.DONE, Target.details != json.dumps(asdict(only))
    )
    query = query if search_ids is None else query.where(_THESE)
    return bool(database.rows(Statement(query.limit(1)), ids=list(search_ids or ())))


def unfetched_paths(
    database: Database, search_ids: Sequence[int] | None, only: Filter
) -> list[str]:
    return [urlsplit(url).path for url in _unfetched(database, search_ids, only, CompanyRow.yp_url)]


def drop(database: Database, search_ids: Sequence[int] | None) -> int:
    """Undo `want`, sparing the pages that are DONE or that another search still wants."""
    _mark(database, search_ids, None)
    query = Target.select(Target.id).where(_NOT_DONE)
    if search_ids is not None:
        query = query.where(Target.ypid.in_(lead_queries.FOUND_BY_SEARCHES))
    dropped = 0
    for batch in batches(database.rows(Statement(query), ids=list(search_ids or ()))):
        with database.write():
            dropped += database.change(_DROP, ids=[id_ for (id_,) in batch])
    return dropped


def _mark(database: Database, search_ids: Sequence[int] | None, details: str | None) -> None:
    if search_ids is None:
        search_ids = targets.all_search_ids(database)
    for batch in batches(search_ids):
        with database.write():
            database.change(_WANT, ids=list(batch), details=details)


def _queue(database: Database, ypids: Sequence[str], only: Filter) -> int:
    rows = database.rows(_candidates(only), ypids=list(ypids))
    return database.change_many(_INSERT, ({"path": urlsplit(u).path, "ypid": y} for y, u in rows))


def _unfetched(
    database: Database, search_ids: Sequence[int] | None, only: Filter, column: Any
) -> list[str]:
    query = CompanyRow.select(column).where(*_lacking(only, search_ids is not None))
    rows = database.rows(Statement(query.order_by(CompanyRow.id)), ids=list(search_ids or ()))
    return [value for (value,) in rows]


def _lacking(only: Filter, scoped: bool = False) -> list[Any]:
    unfetched = CompanyRow.detailed_at.is_null() & CompanyRow.yp_url.is_null(False)
    return [unfetched, *lead_queries.conditions(only, scoped)]


@cache
def _candidates(only: Filter) -> Statement:
    query = CompanyRow.select(CompanyRow.ypid, CompanyRow.yp_url)
    return Statement(
        query.where(among(CompanyRow.ypid, "ypids"), *_lacking(only)).order_by(CompanyRow.id)
    )
