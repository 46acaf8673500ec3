"""Copying a crawl, finished or not, between SQLite and PostgreSQL."""

from collections.abc import Mapping

from peewee import SQL

from scrape_yp.db.engine.connection import Database
from scrape_yp.db.engine.statement import Statement
from scrape_yp.db.models import TABLES, BackupMark, Gate, Run, Target, Worker
from scrape_yp.db.queue import gates
from scrape_yp.db.queue.state_columns import BACK_IN_QUEUE
from scrape_yp.db.records import Status
from scrape_yp.errors import StorageError

_COPIED = [model for model in TABLES if model not in (Worker, Gate, BackupMark)]
_RELEASE_ALL = Statement(Target.update(**BACK_IN_QUEUE).where(Target.status == Status.IN_PROGRESS))
_FORGET_WORKERS = Statement(Worker.delete())
_FORGET_SUPERVISORS = Statement(Run.update(process=None))


def copy_crawl(source: Database, destination: Database, gate_states: Mapping[str, str]) -> None:
    """Copy every table in one transaction.

    The source is only read, and the destination must be empty.
    """
    with source.snapshot(), destination.write():
        if any(destination.rows(Statement(m.select(SQL("1")).limit(1))) for m in _COPIED):
            raise StorageError(
                f"{destination.name} holds a crawl already, and nothing was copied. Copy into an "
                "empty database."
            )
        for model in _COPIED:
            fields = model._meta.sorted_fields
            rows = source.stream(Statement(model.select(*fields)))
            destination.load(model._meta.table_name, [field.column_name for field in fields], rows)
        forget_workers(destination)
        for host, state in gate_states.items():
            gates.lock(destination, host)
            gates.save(destination, host, state)


def forget_workers(copy: Database) -> None:
    """Release all claims in a copy, where the original's workers will never finish them.

    Call it inside a write.
    """
    copy.change(_RELEASE_ALL, due=copy.now())
    copy.change(_FORGET_WORKERS)
    copy.change(_FORGET_SUPERVISORS)
