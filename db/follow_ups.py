"""The targets that follow from a business: its page on the directory, and its own website.

Each is queued once, however many searches list the business, and in the checkpoint that shows it
to be needed.
"""

from collections.abc import Collection, Sequence
from urllib.parse import urlsplit

from msgspec import Struct
from peewee import Case, Select, fn

from scrape_yp.db import exclusions, needs, targets
from scrape_yp.db.connection import Database, batches
from scrape_yp.db.dialect import among, greatest
from scrape_yp.db.models import CompanyRow, Sighting, Target
from scrape_yp.db.needs import UNVISITED, Need
from scrape_yp.db.overview import ANY_DETAIL, ANY_WEBSITE, IN_SCOPE, Ids
from scrape_yp.db.records import Claim, FollowUp, Kind, Status
from scrape_yp.db.statement import Parameter, Statement, parameters
from scrape_yp.db.transitions import (
    CLEAN_SLATE,
    DETAIL_PRIORITY,
    FROM_THE_START,
    IS_WEBSITE,
    REOPENED,
    SEARCH_PRIORITY,
    WEBSITES_BELOW,
)
from scrape_yp.leads.filters import Filter
from scrape_yp.leads.websites import site_of


class Queued(Struct, frozen=True):
    details: int = 0
    websites: int = 0

    def __add__(self, other: "Queued") -> "Queued":
        return Queued(self.details + other.details, self.websites + other.websites)


_THESE = among(Target.id, "ids")
_WISHES = [getattr(Target, wish) for wish in FollowUp]
_NEW = {
    "id": targets.NEW_ID, "status": Status.PLANNED, "page_target": 1, "category": "", "place": "",
    "path": Parameter("path"), "next_page_url": Parameter("path"),
}  # fmt: skip
_INSERT_DETAIL = Statement(
    Target.insert(
        kind=Kind.DETAIL, priority=DETAIL_PRIORITY, **_NEW, **parameters("ypid")
    ).on_conflict_ignore()
)
_INSERT_VISIT = Statement(
    Target.insert(
        source="website",
        kind=Kind.WEBSITE,
        priority=DETAIL_PRIORITY - WEBSITES_BELOW,
        **_NEW,
        **parameters("host"),
    ).on_conflict_ignore()
)
_AGAIN = REOPENED | FROM_THE_START | CLEAN_SLATE | {"refreshed_at": Parameter("refresh")}
_AT_REST = Target.status.in_((Status.DONE, Status.PLANNED)) & (
    fn.COALESCE(Target.refreshed_at, 0) != Parameter("refresh")
)
_READ_PAGES_AGAIN = Statement(Target.update(**_AGAIN).where(among(Target.ypid, "ypids"), _AT_REST))
_VISIT_AGAIN = Statement(  # `not_before` holds the wait that the website last asked for
    Target.update(
        **_AGAIN | {"priority": DETAIL_PRIORITY - WEBSITES_BELOW, "not_before": Target.not_before}
    ).where(among(Target.path, "urls"), _AT_REST)
)
_OF_SEARCH = Statement(Target.select(*_WISHES).where(Target.id == Parameter("id")))
_OF_LISTERS = Statement(
    Sighting.select(Sighting.ypid, *_WISHES)
    .join(Target, on=Target.id == Sighting.target_id)
    .where(among(Sighting.ypid, "ypids"))
)
_ANY = Statement(Select(columns=[ANY_DETAIL | ANY_WEBSITE]))
_THEIR_WEBSITES = CompanyRow.select(CompanyRow.website).where(among(CompanyRow.ypid, "ypids"))
_RAISED = Parameter("priority") - Case(None, [(IS_WEBSITE, WEBSITES_BELOW)], 0)
_FOLLOW = Statement(
    Target.update(
        priority=Case(
            None, [(Parameter("named"), greatest(_RAISED, Target.priority))], Target.priority
        ),
        scope=fn.COALESCE(Parameter("scope"), Target.scope),
    ).where(
        Target.id.in_(
            Target.select(Target.id).where(among(Target.ypid, "ypids"))
            + Target.select(Target.id).where(Target.path.in_(_THEIR_WEBSITES))
        ),
        Target.outcome.is_null(),
    )
)

_Search = Target.alias()
_LISTERS = Sighting.select(Sighting.ypid).join(_Search, on=_Search.id == Sighting.target_id)
_WANTED_PAGE = _LISTERS.where(
    Sighting.ypid == Target.ypid, fn.COALESCE(_Search.details, _Search.emails).is_null(False)
)
_WANTED_WEBSITES = (
    _LISTERS.select(CompanyRow.website)
    .join(CompanyRow, on=CompanyRow.ypid == Sighting.ypid)
    .where(UNVISITED, fn.COALESCE(_Search.websites, _Search.emails).is_null(False))
)
_STILL_WANTED = {
    Kind.DETAIL: fn.EXISTS(_WANTED_PAGE),
    Kind.WEBSITE: Target.path.in_(_WANTED_WEBSITES),
}


def after_page(database: Database, claim: Claim, ypids: Sequence[str]) -> None:
    """Part of a checkpoint: queue what is now needed for the businesses that it saved.

    They follow a named search to the head of the queue, whichever search queued them.
    """
    if claim.kind == Kind.SEARCH:
        (wishes,) = database.rows(_OF_SEARCH, id=claim.id)
        _grant(database, ypids, wishes)
        priority = claim.priority - 1
    else:
        reconsider(database, ypids)
        priority = claim.priority + (WEBSITES_BELOW if claim.kind == Kind.WEBSITE else 0)
    named = priority > SEARCH_PRIORITY
    if (named or claim.scope) and database.value(_ANY):
        database.change(
            _FOLLOW, ypids=list(ypids), named=named, priority=priority, scope=claim.scope
        )


def reconsider(database: Database, ypids: Sequence[str]) -> None:
    """Inside a write: queue what any search that has listed these businesses now needs."""
    wanting: dict[tuple[str | None, ...], list[str]] = {}
    for ypid, *wishes in database.rows(_OF_LISTERS, ypids=list(ypids)) if ypids else ():
        wanting.setdefault(tuple(wishes), []).append(ypid)
    for stored, listed in wanting.items():
        _grant(database, listed, stored)


def want(database: Database, search_ids: Ids, wish: FollowUp, only: Filter) -> Queued:
    """Ask for this, for what these searches, or all, have found and will find.

    The searches are marked first, so that a page which commits in the meantime is covered one way
    or the other.
    """
    exclusions.store(database, only.exclude)
    _mark(database, search_ids, [wish], only.encode())
    queued = Queued()
    for batch in batches([n.ypid for n in needs.of_searches(database, search_ids, wish, only)]):
        with database.write():
            queued += _queue(database, needs.of_some(database, batch, wish, only))
    return queued


def read_again(
    database: Database, search_ids: Ids, age: float, refresh: float, only: Filter
) -> Queued:
    """Reopen the pages and websites that were older than `age` when the `refresh` began."""
    queued = Queued()
    for batch in batches(needs.read_before(database, search_ids, refresh - age, only)):
        ypids, urls = [n.ypid for n in batch if n.page], [n.website for n in batch if n.website]
        with database.write():
            _queue(database, batch)  # any that `drop` has deleted
            queued += Queued(
                database.change(_READ_PAGES_AGAIN, ypids=ypids, refresh=refresh),
                database.change(_VISIT_AGAIN, urls=urls, refresh=refresh),
            )
    return queued


def wanted_otherwise(database: Database, search_ids: Ids, wish: FollowUp, only: Filter) -> bool:
    """Whether `want` would replace the filter of a search that has pages to come."""
    column = getattr(Target, wish)
    query = (
        Target.select(column).distinct().where(Target.status != Status.DONE, column.is_null(False))
    )
    query = query if search_ids is None else query.where(_THESE)
    rows = database.rows(Statement(query), ids=list(search_ids or ()))
    return any(Filter.decode(stored) != only for (stored,) in rows)


def preview(
    database: Database,
    search_ids: Ids,
    wishes: Collection[FollowUp],
    age: float | None,
    only: Filter,
) -> tuple[list[str], list[str]]:
    """The paths of the detail pages that are needed now, and the URLs of the websites."""
    found = [n for wish in wishes for n in needs.of_searches(database, search_ids, wish, only)]
    if age is not None:
        found += needs.read_before(database, search_ids, database.now() - age, only)
    pages = dict.fromkeys(urlsplit(need.page).path for need in found if need.page)
    return list(pages), list(dict.fromkeys(need.website for need in found if need.website))


def drop(database: Database, search_ids: Ids, wishes: Collection[FollowUp]) -> int:
    """Undo `want`, sparing the targets that are DONE or that a search still wants."""
    # Without either of its halves, the wish for addresses would queue what was just dropped.
    _mark(database, search_ids, {*wishes, FollowUp.EMAILS}, None)
    dropped = 0
    for kind, wanted in _STILL_WANTED.items():
        unwanted = Target.kind == kind, Target.status != Status.DONE, ~wanted
        query = Target.select(Target.id).where(*unwanted)
        statement = Statement(query if search_ids is None else query.where(IN_SCOPE))
        delete = Statement(Target.delete().where(_THESE, *unwanted))
        for batch in batches(database.rows(statement, ids=list(search_ids or ()))):
            with database.write():
                dropped += database.change(delete, ids=[id_ for (id_,) in batch])
    return dropped


def _mark(
    database: Database, search_ids: Ids, wishes: Collection[FollowUp], stored: str | None
) -> None:
    statement = Statement(Target.update(dict.fromkeys(map(str, wishes), stored)).where(_THESE))
    for batch in batches(targets.all_search_ids(database) if search_ids is None else search_ids):
        with database.write():
            database.change(statement, ids=list(batch))


def _grant(database: Database, ypids: Sequence[str], wishes: Sequence[str | None]) -> None:
    for wish, stored in zip(FollowUp, wishes, strict=True):
        if stored:
            _queue(database, needs.of_some(database, ypids, wish, Filter.decode(stored)))


def _queue(database: Database, found: Sequence[Need]) -> Queued:
    pages = ({"path": urlsplit(page).path, "ypid": ypid} for ypid, page, _ in found if page)
    visits = ({"path": url, "host": site_of(url)} for *_, url in found if url)
    return Queued(
        database.change_many(_INSERT_DETAIL, pages), database.change_many(_INSERT_VISIT, visits)
    )
