"""Which listings are of a business that a job has delivered."""

from typing import Any

from peewee import fn

from scrape_yp.db.engine.statement import Statement
from scrape_yp.db.lists import merges
from scrape_yp.db.lists.listings import Listings
from scrape_yp.db.models import CompanyRow, Delivered, Delivery
from scrape_yp.leads.filters import JobView


def among_listings(listings: Listings, job: JobView | None) -> set[int]:
    """The ids of the listings that the job has delivered, even if under an earlier id."""
    assert job is not None
    of_job = Delivery.select(Delivery.id).where(Delivery.job_id == job.id)
    if not listings.database.rows(Statement(of_job.limit(1))):
        return set()
    query = CompanyRow.select(CompanyRow.id).where(fn.EXISTS(when_delivered(job.id)))
    return merges.with_twins(listings, lambda some: {id_ for (id_,) in some.stream(query)})


def when_delivered(job_id: int) -> Any:
    """A subquery for when the job delivered this very listing. It has no row if it never did."""
    # The sum keeps SQLite from going through all the job's deliveries for each listing.
    return (
        Delivered.select(Delivery.written_at)
        .join(Delivery, on=Delivery.id == Delivered.delivery_id)
        .where(Delivered.ypid == CompanyRow.ypid, Delivery.job_id + 0 == job_id)
    )
