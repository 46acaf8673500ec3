"""The record of each file that a job has delivered, and of the listings in it."""

import hashlib
import json
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from msgspec import Struct
from peewee import fn

from scrape_yp.db.businesses import new_and_gone
from scrape_yp.db.engine.connection import Database
from scrape_yp.db.engine.dialect import among
from scrape_yp.db.engine.statement import Parameter, Statement, columns, parameters
from scrape_yp.db.lists import merges
from scrape_yp.db.lists.delivered import when_delivered
from scrape_yp.db.lists.listings import Listings
from scrape_yp.db.models import CompanyRow, Delivered, Delivery
from scrape_yp.errors import StorageError, StorageInterrupted
from scrape_yp.leads.filters import JobView
from scrape_yp.system.storage_errors import explained


class DeliveryRecord(Struct, frozen=True):
    """One delivery. If a kill left it with no `written_at`, its file may or may not be there."""

    id: int
    job_id: int
    number: int
    file: str
    checksum: str
    columns: str | None
    crm: str | None
    asked: str | None
    leads: int
    written_at: float | None

    @property
    def path(self) -> Path:
        return Path(json.loads(self.file))


_THIS = Delivery.id == Parameter("id")
_ALL = Delivery.select(*columns(Delivery, DeliveryRecord)).order_by(Delivery.id)
_ANY = Statement(_ALL.limit(1))
_CHECKSUMS = Statement(Delivery.select(Delivery.checksum))
_OF_JOB = Statement(_ALL.where(Delivery.job_id == Parameter("job")))
_OF_FILE = Statement(
    _ALL.where((Delivery.file == Parameter("file")) | (Delivery.checksum == Parameter("checksum")))
)
_INSERT = Statement(
    Delivery.insert(**parameters(*DeliveryRecord.__struct_fields__[1:-1]))
    .on_conflict_ignore()
    .returning(Delivery.id)
)
_INSERT_LISTINGS = Statement(
    Delivered.insert_from(
        CompanyRow.select(Parameter("id"), CompanyRow.ypid).where(among(CompanyRow.id, "ids")),
        [Delivered.delivery_id, Delivered.ypid],
    )
)
_REDRAFT = Statement(Delivery.update(**parameters("file", "checksum", "leads")).where(_THIS))
_WRITTEN = Statement(Delivery.update(written_at=Parameter("now")).where(_THIS))
_CANCEL = Statement(Delivery.delete().where(_THIS))


def of_job(database: Database, job_id: int) -> list[DeliveryRecord]:
    """The job's deliveries, oldest first."""
    return [DeliveryRecord(*row) for row in database.rows(_OF_JOB, job=job_id)]


def checksums(database: Database) -> set[str]:
    return set(database.column(_CHECKSUMS))


def is_one(database: Database, path: Path) -> bool:
    """Whether this file is a delivery: by its place or, if it has been moved, by its content.

    While a delivery is still in its place, a file with the same content is a copy or an export.
    """
    checksum = ""
    if database.rows(_ANY):
        with suppress(StorageError):  # Excel may keep us out
            checksum = checksum_of(path)
    file = _stored(path)
    alike = (DeliveryRecord(*row) for row in database.rows(_OF_FILE, file=file, checksum=checksum))
    return any(each.file == file or not _is_in_its_place(each) for each in alike)


def _is_in_its_place(delivery: DeliveryRecord) -> bool:
    with suppress(StorageError):
        return checksum_of(delivery.path) == delivery.checksum
    return False


def checksum_of(path: Path) -> str:
    with explained(path), path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def record(database: Database, path: Path, listing_ids: Sequence[int], **values: object) -> int:
    """Record a delivery and its listings, and return its id. `values` are its other columns."""
    with database.write():
        delivery_id = database.value(_INSERT, file=_stored(path), **values)
        if delivery_id is None:  # a server frees the lock of a connection that breaks
            raise StorageInterrupted(
                "Another delivery of this job was made meanwhile, so no file was written. Run the "
                "same command again."
            )
        database.change(_INSERT_LISTINGS, id=delivery_id, ids=list(listing_ids))
    return int(delivery_id)


def redraft(database: Database, delivery_id: int, path: Path, checksum: str, leads: int) -> None:
    with database.write():
        database.change(
            _REDRAFT, id=delivery_id, file=_stored(path), checksum=checksum, leads=leads
        )


def mark_written(database: Database, delivery_id: int) -> None:
    with database.write():
        database.change(_WRITTEN, id=delivery_id, now=database.now())


def cancel(database: Database, delivery_id: int) -> None:
    with database.write():
        database.change(_CANCEL, id=delivery_id)


def listings_of(database: Database, delivery_id: int) -> list[int]:
    """The ids of a delivery's listings, and of any under which a gone business has come back."""
    listed = Delivered.select(Delivered.ypid).where(Delivered.delivery_id == delivery_id)
    query = CompanyRow.select(CompanyRow.id, CompanyRow.gone_at).where(CompanyRow.ypid.in_(listed))
    rows = database.rows(Statement(query))
    gone = _and_twins(database, [id_ for id_, gone_at in rows if gone_at])
    return sorted({*gone, *(id_ for id_, _ in rows)})


def outdated(database: Database, job: JobView, before: int) -> tuple[dict[str, float], set[int]]:
    """The listings in the job's deliveries `before` this number that have since gone or changed.

    Returns when each was delivered, by its ypid; and their ids, along with those of their twins.
    """
    earlier = Delivery.select(Delivery.id).where(
        Delivery.job_id == job.id, Delivery.number < before
    )
    listed = Delivered.select(Delivered.ypid).where(Delivered.delivery_id.in_(earlier))
    written_at = when_delivered(job.id).select(fn.MIN(Delivery.written_at))
    query = CompanyRow.select(CompanyRow.id, CompanyRow.ypid, written_at).where(
        CompanyRow.ypid.in_(listed),
        new_and_gone.is_gone(job) | (CompanyRow.changed_at > written_at),
    )
    rows = database.rows(Statement(query))
    return {ypid: at for _, ypid, at in rows}, _and_twins(database, [id_ for id_, _, _ in rows])


def _and_twins(database: Database, ids: Sequence[int]) -> set[int]:
    return merges.with_twins(Listings.with_ids(database, ids), lambda _: set(ids))


def _stored(path: Path) -> str:
    """A path as it is stored: in JSON, which can hold a name that is not UTF-8."""
    return json.dumps(str(path.resolve()))
