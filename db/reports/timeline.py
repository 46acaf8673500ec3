"""Pages and new businesses over time, in steps of a few seconds. A week of them is kept."""

from peewee import fn

from scrape_yp.db.engine.connection import Database
from scrape_yp.db.engine.statement import Parameter, Statement, upsert
from scrape_yp.db.models import TimelineRow

STEP = 5  # seconds
_KEPT = 7 * 86400

_NOTE = upsert(TimelineRow, adding=True)
_FORGET = Statement(TimelineRow.delete().where(TimelineRow.at < Parameter("before")))
_FIRST = Statement(
    TimelineRow.select(fn.MIN(TimelineRow.at)).where(TimelineRow.at >= Parameter("since"))
)
_LAST = Statement(TimelineRow.select(fn.MAX(TimelineRow.at)))


def note(database: Database, pages: int, new_companies: int) -> None:
    """Count work in a checkpoint. A visit counts no page, but still records when it was made."""
    at = int(database.now() // STEP * STEP)
    database.change(_NOTE, at=at, pages=pages, companies=new_companies)
    database.change(_FORGET, before=at - _KEPT)


def first(database: Database, since: float) -> int | None:
    at: int | None = database.value(_FIRST, since=int(since))
    return at


def last(database: Database) -> int | None:
    at: int | None = database.value(_LAST)
    return at


def totals(database: Database, start: int, step: int) -> dict[int, tuple[int, int]]:
    """Pages and new businesses, by the number of the `step` seconds after `start` they fell in."""
    number = (TimelineRow.at - start) / step
    query = TimelineRow.select(number, fn.SUM(TimelineRow.pages), fn.SUM(TimelineRow.companies))
    rows = database.rows(Statement(query.where(TimelineRow.at >= start).group_by(number)))
    return {int(n): (int(pages), int(companies)) for n, pages, companies in rows}
