"""Which businesses are new, changed or gone, as one job's own searches show it."""

from typing import Any

from peewee import fn

from scrape_yp.db.models import CompanyRow, JobTarget, Sighting
from scrape_yp.db.records import Miss
from scrape_yp.leads.filters import JobView


def is_new(job: JobView) -> Any:
    """Whether the job first listed it after its previous reading, or has had no such reading."""
    return _of_sightings(job, fn.MIN(Sighting.first_seen)) > (job.since or 0)


def has_changed(job: JobView) -> Any:
    return (fn.COALESCE(CompanyRow.changed_at, 0) > (job.since or 0)) & ~is_new(job)


def is_gone(job: JobView | None) -> Any:
    """Whether it is gone. For a job, only that job's own searches can keep a business alive.

    Another job's search may never be read again.
    """
    if job is None:
        return CompanyRow.gone_at.is_null(False)
    proof = _of_sightings(job, fn.COUNT(Sighting.ypid)).group_by(Sighting.ypid).having(PROVES_GONE)
    return CompanyRow.gone_at.is_null(False) | fn.EXISTS(proof)


def has_gone(job: JobView) -> Any:
    """Whether it has gone since the job's previous reading."""
    missed_at = fn.COALESCE(_of_sightings(job, fn.MAX(Sighting.missed_at)), 0)
    return is_gone(job) & (missed_at > (job.since or 0))


# One business's sightings prove it gone if every search has missed it, and either all are certain
# or the search of its own town is.
PROVES_GONE = (fn.MIN(Sighting.missed) >= Miss.CERTAIN.value) | (
    (fn.MIN(Sighting.missed) >= Miss.BY_CHANCE.value)
    & (fn.MAX(Sighting.missed) == Miss.IN_ITS_OWN_TOWN.value)
)


def _of_sightings(job: JobView, value: Any) -> Any:
    return (
        Sighting.select(value)
        .join(JobTarget, on=JobTarget.target_id == Sighting.target_id)
        .where(Sighting.ypid == CompanyRow.ypid, JobTarget.job_id == job.id, JobTarget.is_named)
    )
