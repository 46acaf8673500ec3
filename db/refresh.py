"""Sending finished searches back to their first page.

A refresh stamps its searches with the time it began, and the crawl that finishes it wipes the
stamps as its last act. While they stand, asking again carries that refresh on. So a killed
`--refresh` can be typed again without crawling anything twice. After a day with nothing saved,
what it read is no longer fresh, and asking again starts anew.
"""

from collections.abc import Sequence

from msgspec import Struct
from peewee import Case, fn

from scrape_yp.db import dead_letters, timeline
from scrape_yp.db.conditions import IN_SEARCHES
from scrape_yp.db.connection import Database, batches
from scrape_yp.db.dialect import among
from scrape_yp.db.models import CompanyRow, Target
from scrape_yp.db.records import Kind, Outcome, Status
from scrape_yp.db.statement import Parameter, Statement
from scrape_yp.db.transitions import CLEAN_SLATE, FROM_THE_START, REOPENED

_FRESH_FOR = 86400
_READ_TO_AN_END = (
    Outcome.COMPLETE, Outcome.TOWN_COMPLETE, Outcome.EMPTY, Outcome.CAPPED, Outcome.SHORT,
    Outcome.UNCONFIRMED,
)  # fmt: skip

_THESE = among(Target.id, "ids")
_NOT_YET = _THESE & (fn.COALESCE(Target.refreshed_at, 0) != Parameter("stamp"))

_LEFT_HALF_WAY = (Target.status == Status.PLANNED) & (Target.page_current > 0)
_BROKEN_OFF = (Target.outcome == Outcome.NOT_FOUND) & (Target.site_total > 0)
_LATEST = Statement(Target.select(fn.MAX(Target.refreshed_at)).where(_THESE))
_STAMP = Statement(Target.update(refreshed_at=Parameter("stamp")).where(_NOT_YET))
_ALL_STAMPED = Statement(Target.select(Target.id).where(Target.refreshed_at.is_null(False)))
_UNSTAMP = Statement(Target.update(refreshed_at=None).where(_THESE, Target.outcome.is_null(False)))
_REWIND = Statement(
    Target.update(**FROM_THE_START, **REOPENED, **CLEAN_SLATE)
    .where(_NOT_YET, Target.outcome.in_(_READ_TO_AN_END) | _LEFT_HALF_WAY | _BROKEN_OFF)
    .returning(Target.id)
)
_LATEST_OF_ALL = Statement(
    Target.select(fn.MAX(Target.refreshed_at)).where(Target.kind == Kind.SEARCH)
)
_IS_NEW = CompanyRow.first_seen >= Parameter("began")
_HAS_CHANGED = (
    (CompanyRow.changed_at >= Parameter("began")) & ~_IS_NEW & CompanyRow.gone_at.is_null()
)
_HAS_GONE = CompanyRow.gone_at >= Parameter("began")
_NEWS = CompanyRow.select(
    *(fn.COUNT(Case(None, [(each, 1)])) for each in (_IS_NEW, _HAS_CHANGED, _HAS_GONE))
)


class News(Struct, frozen=True):
    """How many businesses a refresh has found to be so. None is counted twice."""

    new: int
    changed: int
    gone: int


class Refresh(Struct, frozen=True):
    rewound: int = 0
    carried_on: bool = False
    began: float = 0


def refresh(database: Database, search_ids: Sequence[int]) -> Refresh:
    latest, now = database.value(_LATEST, ids=list(search_ids)), database.now()
    carried_on = latest is not None and now - max(latest, timeline.last(database) or 0) < _FRESH_FOR
    stamp = latest if carried_on else now
    count = 0
    for batch in batches(search_ids):
        with database.write():
            rewound = [id_ for (id_,) in database.rows(_REWIND, ids=list(batch), stamp=stamp)]
            dead_letters.drop(database, rewound)
            database.change(_STAMP, ids=list(batch), stamp=stamp)
        count += len(rewound)
    return Refresh(count, carried_on, stamp)


def news(database: Database, search_ids: Sequence[int] | None) -> News | None:
    """Among the businesses of these searches, or of all. None unless they are being refreshed."""
    ids = list(search_ids or ())
    began = database.value(_LATEST_OF_ALL if search_ids is None else _LATEST, ids=ids)
    if began is None:
        return None
    query = _NEWS if search_ids is None else _NEWS.where(IN_SEARCHES)
    return News(*database.rows(Statement(query), ids=ids, began=began)[0])


def close(database: Database, search_ids: Sequence[int] | None) -> None:
    """End the refresh of these searches, or of all, but for any that were sent back just now."""
    stamped = {id_ for (id_,) in database.rows(_ALL_STAMPED)}
    for batch in batches(list(stamped if search_ids is None else stamped & set(search_ids))):
        with database.write():
            database.change(_UNSTAMP, ids=list(batch))
