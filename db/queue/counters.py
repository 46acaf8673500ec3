"""Running totals per host. They commit with the work they count, so they outlive any process."""

import collections
from collections.abc import Mapping

from peewee import fn

from scrape_yp.db.engine.connection import Database
from scrape_yp.db.engine.dialect import among
from scrape_yp.db.engine.statement import Parameter, Statement, upsert
from scrape_yp.db.models import Counter

WEBSITES = "(websites)"  # stands for all of their hosts

PAGES = "pages"
FINISHED = "finished"
BLANK = "blank."  # plus a field or a part of the page: how many cards in a row have lacked it

_ADD = upsert(Counter, adding=True)
_END_STREAKS = Statement(
    Counter.delete().where(Counter.host == Parameter("host"), among(Counter.name, "names"))
)
_ALL = Statement(
    Counter.select(Counter.host, Counter.name, Counter.value)
    .where(Counter.host != WEBSITES)
    .order_by(Counter.host)
)
_PAGES = Statement(Counter.select(fn.SUM(Counter.value)).where(Counter.name == PAGES))
_WORK_SAVED = Statement(
    Counter.select(fn.SUM(Counter.value)).where(Counter.name.in_([PAGES, FINISHED]))
)


def add(database: Database, host: str, amounts: Mapping[str, int]) -> None:
    """Add to a host's counters, inside the caller's transaction."""
    database.change_many(
        _ADD, ({"host": host, "name": name, "value": value} for name, value in amounts.items())
    )


def note_lacking(database: Database, host: str, lacking: Mapping[str, int]) -> None:
    """Add to the count of cards in a row that have lacked each part. A 0 resets that count."""
    ended = [BLANK + part for part, cards in lacking.items() if not cards]
    database.change(_END_STREAKS, host=host, names=ended)
    add(database, host, {BLANK + part: cards for part, cards in lacking.items() if cards})


def by_host(database: Database) -> dict[str, collections.Counter[str]]:
    """The counters of each host, apart from those of businesses' websites."""
    totals: dict[str, collections.Counter[str]] = {}
    for host, name, value in database.rows(_ALL):
        totals.setdefault(host, collections.Counter())[name] = value
    return totals


def pages(database: Database) -> int:
    return int(database.value(_PAGES) or 0)


def work_saved(database: Database) -> int:
    """A number that grows whenever any worker saves a page or ends a target."""
    return int(database.value(_WORK_SAVED) or 0)
