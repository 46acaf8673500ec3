"""One connection to the database, and the one way to write through it."""

import sqlite3
import time
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Self

import peewee

from db.errors import explained
from db.lock import FileLock
from db.statement import Statement

Row = tuple[Any, ...]

# Only a program that ignores our lock, such as the sqlite3 shell, can keep SQLite itself busy.
_BUSY_TIMEOUT = 30.0


class Database:
    """A connection for one thread. `db.schema.open_database` gives one that is ready for use.

    `patience` is how long a write waits for the lock; see `FileLock`.
    """

    def __init__(self, path: Path, patience: float | None) -> None:
        self.path = path
        self.engine = peewee.SqliteDatabase(
            str(path),
            timeout=min(patience or _BUSY_TIMEOUT, _BUSY_TIMEOUT),
            lock_type="IMMEDIATE",
            pragmas={"synchronous": "FULL", "foreign_keys": 1, "journal_size_limit": 64 << 20},
        )
        with explained(path):
            self._driver: sqlite3.Connection = self.engine.connection()
        self.lock = FileLock(path.with_name(path.name + ".lock"), patience)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.engine.close()
        self.lock.close()

    def now(self) -> float:
        """The clock that every stored time is on."""
        return time.time()

    @contextmanager
    def write(self) -> Iterator[None]:
        """One durable transaction. Every write, however small, goes through here.

        SQLite before 3.51.3 can corrupt a WAL file when one process checkpoints while another
        commits. Holding a lock of our own until COMMIT returns rules that out.
        """
        with self.lock.held(), self._transaction("BEGIN IMMEDIATE"):
            yield

    @contextmanager
    def snapshot(self) -> Iterator[None]:
        """Several reads that see one moment. Blocks no writer."""
        with self._transaction("BEGIN"):
            yield

    def rows(self, statement: Statement, /, **values: object) -> list[Row]:
        with explained(self.path):
            return self._execute(statement, values).fetchall()

    def value(self, statement: Statement, /, **values: object) -> Any:
        """The first column of the first row, or None if there is no row."""
        rows = self.rows(statement, **values)
        return rows[0][0] if rows else None

    def stream(self, statement: Statement, /, **values: object) -> Iterator[Row]:
        """Rows one at a time. Do not write on this connection until the last is read."""
        with explained(self.path):
            # Not the cursor itself: a generator that is dropped late would try to close it.
            yield from iter(self._execute(statement, values).fetchone, None)

    def change(self, statement: Statement, /, **values: object) -> int:
        """Run a write inside `write`, and return how many rows it changed."""
        assert self._driver.in_transaction
        return self._execute(statement, values).rowcount

    def change_many(self, statement: Statement, rows: Iterable[Mapping[str, object]]) -> int:
        assert self._driver.in_transaction
        sql = statement.sql(self.engine)
        return self._driver.executemany(sql, map(statement.parameters, rows)).rowcount

    def integrity(self) -> str:
        """SQLite's verdict on the whole file: "ok", or the first fault."""
        with explained(self.path):
            return str(self._driver.execute("PRAGMA integrity_check(1)").fetchone()[0])

    def _execute(self, statement: Statement, values: Mapping[str, object]) -> sqlite3.Cursor:
        return self._driver.execute(statement.sql(self.engine), statement.parameters(values))

    @contextmanager
    def _transaction(self, begin: str) -> Iterator[None]:
        with explained(self.path):
            self._driver.execute(begin)
            try:
                yield
                self._driver.execute("COMMIT")
            finally:
                if self._driver.in_transaction:  # a full disk rolls back by itself
                    self._driver.execute("ROLLBACK")
