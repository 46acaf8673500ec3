"""An SQLite file in WAL mode, with a file lock around every write."""

import json
import sqlite3
import time
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

import peewee

from db.connection import Database, Row
from db.errors import explained
from db.lock import FileLock
from db.statement import Statement

# Only a program that ignores our lock, such as the sqlite3 shell, can keep SQLite itself busy.
_BUSY_TIMEOUT = 30.0
_PRAGMAS = {
    "synchronous": "FULL",
    "foreign_keys": 1,
    # 32 MB. A result page touches about 130 pages of the file, and most are touched again soon.
    "wal_autocheckpoint": 8000,
    "journal_size_limit": 64 << 20,
}

sqlite3.register_adapter(list, json.dumps)  # for `dialect.among`
# Without an adapter, the driver raises and catches an error for each None that it binds.
sqlite3.register_adapter(type(None), lambda _: None)


class Sqlite(Database):
    """`patience` is how long a write waits for the lock; see `FileLock`."""

    lock: FileLock

    def __init__(self, path: Path, patience: float | None) -> None:
        self.path = path
        self.name = str(path)
        self.engine = peewee.SqliteDatabase(
            str(path),
            timeout=min(patience or _BUSY_TIMEOUT, _BUSY_TIMEOUT),
            lock_type="IMMEDIATE",
            pragmas=_PRAGMAS,
        )
        with explained(path):
            path.parent.mkdir(parents=True, exist_ok=True)
            self._driver: sqlite3.Connection = self.engine.connection()
        self.lock = FileLock(path.with_name(path.name + ".lock"), patience)

    def now(self) -> float:
        return time.time()

    @contextmanager
    def write(self, *, alone: bool = True) -> Iterator[None]:
        # SQLite before 3.51.3 can corrupt a WAL file when one process checkpoints while another
        # commits. Holding a lock of our own until COMMIT returns rules that out.
        with self.lock.held(), self._transaction("BEGIN IMMEDIATE"):
            yield

    @contextmanager
    def snapshot(self) -> Iterator[None]:
        with self._transaction("BEGIN"):
            yield

    @contextmanager
    def schema_access(self, *, to_change: bool) -> Iterator[None]:
        with explained(self.path):
            if not to_change:
                yield
                return
            with self.lock.held():
                self._driver.execute("PRAGMA journal_mode = wal").fetchall()
                yield

    def rows(self, statement: Statement, /, **values: object) -> list[Row]:
        with explained(self.path):
            return self._execute(statement, values).fetchall()

    def stream(self, statement: Statement, /, **values: object) -> Iterator[Row]:
        with explained(self.path):
            # Not the cursor itself: a generator that is dropped late would try to close it.
            yield from iter(self._execute(statement, values).fetchone, None)

    def change_many(self, statement: Statement, rows: Iterable[Mapping[str, object]]) -> int:
        assert self._driver.in_transaction
        compiled = statement.compiled(self.engine)
        return self._driver.executemany(compiled.sql, map(compiled.parameters, rows)).rowcount

    def integrity(self) -> str:
        with explained(self.path):
            return str(self._driver.execute("PRAGMA integrity_check(1)").fetchone()[0])

    def _execute(self, statement: Statement, values: Mapping[str, object]) -> sqlite3.Cursor:
        compiled = statement.compiled(self.engine)
        return self._driver.execute(compiled.sql, compiled.parameters(values))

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
