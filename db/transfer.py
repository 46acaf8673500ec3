"""Copying a crawl, finished or not, from SQLite into PostgreSQL."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

from peewee import SQL

from db import gates
from db.connection import Database
from db.errors import StorageError
from db.models import TABLES, Gate, Target, Worker
from db.records import Status
from db.statement import Statement
from db.transitions import BACK_IN_QUEUE

if TYPE_CHECKING:  # the driver is an extra
    from db.postgres import Postgres

_COPIED = [model for model in TABLES if model not in (Worker, Gate)]
_RELEASE_ALL = Statement(Target.update(**BACK_IN_QUEUE).where(Target.status == Status.IN_PROGRESS))


def copy_crawl(source: Database, destination: "Postgres", gate_states: Mapping[str, str]) -> None:
    """All of it or nothing. The source is only read, and the destination must be empty."""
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
        destination.change(_RELEASE_ALL, due=destination.now())
        for host, state in gate_states.items():
            gates.lock(destination, host)
            gates.save(destination, host, state)
