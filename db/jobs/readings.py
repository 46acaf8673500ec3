"""A job's readings. Each is one pass over its searches, and a refresh starts them from page 1.

A reading ends with a run of its own that has left none of the job's work undone, and has written
its files. Work that another job happens to do ends none, or what it found would never be reported
as new. Until then, asking for a refresh again carries it on, so a killed one fetches nothing twice.
After a day with none of its own pages saved, it is no longer fresh, and asking again starts anew.
"""

from collections.abc import Sequence

from msgspec import Struct
from peewee import fn

from scrape_yp.db.engine.connection import Database, batches
from scrape_yp.db.engine.dialect import among
from scrape_yp.db.engine.statement import Parameter, Statement, columns, parameters
from scrape_yp.db.models import Reading, Target
from scrape_yp.db.queue import dead_letters, job_targets
from scrape_yp.db.queue.state_columns import FROM_THE_START, NO_FAILURES, NO_LEASE, REOPENED
from scrape_yp.db.records import UNFINISHED, Kind, Outcome
from scrape_yp.leads.filters import JobView

_FRESH_FOR = 86400
_READ_TO_AN_END = (
    Outcome.COMPLETE, Outcome.TOWN_COMPLETE, Outcome.EMPTY, Outcome.CAPPED, Outcome.SHORT,
    Outcome.UNCONFIRMED,
)  # fmt: skip
_PASSING = (
    Outcome.RETRIES_EXHAUSTED,
    Outcome.REPEATING,
    Outcome.LAYOUT_CHANGED,
    Outcome.DISALLOWED,
)


class ReadingRecord(Struct, frozen=True):
    id: int
    began: float
    ended: float | None
    is_refresh: bool
    older_than: float | None  # seconds: the business pages and websites that it reads again


_OF_JOB = Reading.job_id == Parameter("job")
_LATEST = Reading.select(*columns(Reading, ReadingRecord)).where(_OF_JOB)
_LATEST = _LATEST.order_by(Reading.id.desc()).limit(1)
_READ_LATEST = Statement(_LATEST)
_PREVIOUS_END = Statement(
    Reading.select(fn.MAX(Reading.ended)).where(_OF_JOB, Reading.id < _LATEST.select(Reading.id))
)
_BEGIN = Statement(
    Reading.insert(job_id=Parameter("job"), **parameters("began", "is_refresh", "older_than"))
)
_SET = Statement(
    Reading.update(**parameters("ended", "older_than")).where(Reading.id == Parameter("id"))
)
# Leaves out the pages of a later refresh, which must be another job's.
_LAST_SAVED = Statement(
    Target.select(fn.MAX(Target.saved_at)).where(
        job_targets.WAITED_FOR, fn.COALESCE(Target.reading_began, 0) <= Parameter("began")
    )
)
_SEARCHES = Target.select().where(job_targets.WAITED_FOR, Target.kind == Kind.SEARCH)
_OLDEST_READ = Statement(_SEARCHES.select(fn.MIN(Target.finished_at)))
_ANY_UNREAD = Statement(_SEARCHES.select(Target.id).where(Target.status.in_(UNFINISHED)).limit(1))
_MAY_WORK_NOW = Statement(
    Target.select(Target.id).where(
        job_targets.WAITED_FOR,
        Target.outcome.in_(_PASSING),
        Target.finished_at < Parameter("began"),
    )
)
_READ_LAST_ENDED = Statement(_LATEST.where(Reading.ended.is_null(False)))
_END = Statement(Reading.update(ended=Parameter("now")).where(_OF_JOB, job_targets.IS_OPEN_READING))

_NOT_YET = among(Target.id, "ids") & (fn.COALESCE(Target.reading_began, 0) < Parameter("began"))
_LEFT_HALF_WAY = Target.status.in_(UNFINISHED) & (Target.page_current > 0)
_BROKEN_OFF = (Target.outcome == Outcome.NOT_FOUND) & (Target.site_total > 0)
_STAMP = Statement(Target.update(reading_began=Parameter("began")).where(_NOT_YET))
_REWIND = Statement(
    Target.update(**FROM_THE_START, **REOPENED, **NO_FAILURES, **NO_LEASE)
    .where(_NOT_YET, Target.outcome.in_(_READ_TO_AN_END) | _LEFT_HALF_WAY | _BROKEN_OFF)
    .returning(Target.id)
)


def latest(database: Database, job_id: int) -> ReadingRecord | None:
    return next((ReadingRecord(*row) for row in database.rows(_READ_LATEST, job=job_id)), None)


def view(database: Database, job_id: int) -> JobView:
    """The job's id, and the end of its previous reading. An abandoned reading does not count."""
    return JobView(job_id, database.value(_PREVIOUS_END, job=job_id))


def last_ended(database: Database, job_id: int) -> ReadingRecord | None:
    return next((ReadingRecord(*row) for row in database.rows(_READ_LAST_ENDED, job=job_id)), None)


def oldest_read(database: Database, job_id: int) -> float | None:
    """When the least fresh of the job's searches was finished, perhaps by another job."""
    finished_at: float | None = database.value(_OLDEST_READ, job=job_id)
    return finished_at


def failed_before(database: Database, job_id: int, began: float) -> list[int]:
    """The job's targets whose failure in an earlier reading may have passed."""
    return database.column(_MAY_WORK_NOW, job=job_id, began=began)


def is_fresh(database: Database, job_id: int, reading: ReadingRecord) -> bool:
    saved_at = database.value(_LAST_SAVED, job=job_id, began=reading.began) or 0
    return database.now() - max(reading.began, saved_at) < _FRESH_FOR


def begin(database: Database, job_id: int, *, is_refresh: bool, older_than: float | None) -> None:
    """Start a new reading of the job. Call it inside a write."""
    values = {"is_refresh": is_refresh, "older_than": older_than}
    database.change(_BEGIN, job=job_id, began=database.now(), **values)


def carry_on(database: Database, reading: ReadingRecord, older_than: float | None = None) -> None:
    """Reopen a reading, with a new `older_than` if one is given. Call it inside a write."""
    age = reading.older_than if older_than is None else older_than
    database.change(_SET, id=reading.id, ended=None, older_than=age)


def end(database: Database, job_id: int) -> None:
    with database.write():
        database.change(_END, job=job_id, now=database.now())


def reopen_if_unfinished(database: Database, job_id: int) -> None:
    """Reopen an ended reading that has unread searches, as after `reset-failed` or a higher goal.

    Unfinished follow-ups alone do not reopen it, since they find no new business.
    """
    reading = latest(database, job_id)
    if reading and reading.ended and database.rows(_ANY_UNREAD, job=job_id):
        with database.write():
            carry_on(database, reading)


def rewind(database: Database, search_ids: Sequence[int], began: float) -> int:
    """Restart at page 1 each search that this refresh has not restarted yet. Returns how many."""
    count = 0
    for batch in batches(search_ids):
        with database.write():
            rewound = database.column(_REWIND, ids=list(batch), began=began)
            database.change(dead_letters.DROP, ids=rewound)
            database.change(_STAMP, ids=list(batch), began=began)
        count += len(rewound)
    return count
