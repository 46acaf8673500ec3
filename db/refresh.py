"""Sending finished searches back to their first page.

A refresh stamps its searches with the time it began. While any search with the latest stamp has
work left, asking again carries that refresh on. So a killed `--refresh` can be typed again without
crawling anything twice. A crawl that empties the queue wipes the stamps.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from peewee import fn

from db import census, overview
from db.batches import batches
from db.connection import Database
from db.dialect import among
from db.models import Target
from db.records import Status
from db.statement import Slot, Statement
from db.transitions import CLEAN_SLATE, REOPENED

_THESE = among(Target.id, "ids")
_NOT_YET = _THESE & (fn.COALESCE(Target.refreshed_at, 0) != Slot("stamp"))

_LATEST = Statement(Target.select(fn.MAX(Target.refreshed_at)).where(_THESE))
_STAMPED = Statement(Target.select(Target.id).where(_THESE, Target.refreshed_at == Slot("stamp")))
_STAMP = Statement(Target.update(refreshed_at=Slot("stamp")).where(_NOT_YET))
_ALL_STAMPED = Statement(Target.select(Target.id).where(Target.refreshed_at.is_null(False)))
_UNSTAMP = Statement(Target.update(refreshed_at=None).where(_THESE))
_REWIND = Statement(
    Target.update(
        lap=Target.lap + 1,
        page_current=0,
        next_page_url=Target.path,
        stale_pages=0,
        found=0,
        site_total=None,
        **REOPENED,
        **CLEAN_SLATE,
    ).where(_NOT_YET, Target.status == Status.DONE)
)


@dataclass(frozen=True, slots=True)
class Refresh:
    rewound: int
    carried_on: bool


def refresh(database: Database, search_ids: Sequence[int]) -> Refresh:
    latest = database.value(_LATEST, ids=list(search_ids))
    stamped = [id_ for (id_,) in database.rows(_STAMPED, ids=list(search_ids), stamp=latest)]
    carried_on = census.take(database, stamped).targets.unfinished > 0
    stamp = latest if carried_on else max(database.now(), (latest or 0) + 0.001)
    rewound = 0
    for batch in batches(search_ids):
        with database.write():
            rewound += database.change(_REWIND, ids=list(batch), stamp=stamp)
            database.change(_STAMP, ids=list(batch), stamp=stamp)
    return Refresh(rewound, carried_on)


def close(database: Database) -> None:
    """End every refresh, so that work queued later is not taken for the rest of one."""
    for batch in batches([id_ for (id_,) in database.rows(_ALL_STAMPED)]):
        with database.write():
            if not overview.has_unfinished(database):
                database.change(_UNSTAMP, ids=list(batch))
