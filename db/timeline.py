"""Pages and new businesses over time, in slots of a few seconds. A week of them is kept."""

from peewee import EXCLUDED, fn

from scrape_yp.db.connection import Database
from scrape_yp.db.models import TimeSlot
from scrape_yp.db.statement import Slot, Statement, slots

SLOT = 5  # seconds
_KEPT = 7 * 86400

_NOTE = Statement(
    TimeSlot.insert(pages=1, **slots("at", "companies")).on_conflict(
        conflict_target=[TimeSlot.at],
        update={
            TimeSlot.pages: TimeSlot.pages + 1,
            TimeSlot.companies: TimeSlot.companies + EXCLUDED.companies,
        },
    )
)
_FORGET = Statement(TimeSlot.delete().where(TimeSlot.at < Slot("before")))
_FIRST = Statement(TimeSlot.select(fn.MIN(TimeSlot.at)).where(TimeSlot.at >= Slot("since")))
_LAST = Statement(TimeSlot.select(fn.MAX(TimeSlot.at)))


def note_page(database: Database, new_companies: int) -> None:
    """Part of a checkpoint: runs inside the caller's transaction."""
    at = int(database.now() // SLOT * SLOT)
    database.change(_NOTE, at=at, companies=new_companies)
    database.change(_FORGET, before=at - _KEPT)


def first(database: Database, since: float) -> int | None:
    at: int | None = database.value(_FIRST, since=int(since))
    return at


def last(database: Database) -> int | None:
    at: int | None = database.value(_LAST)
    return at


def totals(database: Database, start: int, step: int) -> dict[int, tuple[int, int]]:
    """Pages and new businesses, by the number of the `step` seconds after `start` they fell in."""
    number = (TimeSlot.at - start) / step
    query = TimeSlot.select(number, fn.SUM(TimeSlot.pages), fn.SUM(TimeSlot.companies))
    rows = database.rows(Statement(query.where(TimeSlot.at >= start).group_by(number)))
    return {int(n): (int(pages), int(companies)) for n, pages, companies in rows}
