"""An SQLite file in WAL mode, with a file lock around every write."""

import json
import sqlite3
import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path

import peewee

from scrape_yp.db.engine import wal_stamps
from scrape_yp.db.engine.connection import Database, Row
from scrape_yp.db.engine.sqlite_files import Files, Watch, disturbed
from scrape_yp.db.engine.statement import Statement
from scrape_yp.db.engine.wal_stamps import Stamp
from scrape_yp.errors import StorageError, StorageInterrupted
from scrape_yp.system import owner_only
from scrape_yp.system.locks import FileLock
from scrape_yp.system.storage_errors import explained

_OLDEST = (3, 35)  # for RETURNING
_CHECKPOINT_EVERY = 1.0  # seconds: so that a copy of the main file alone lacks little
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
# Without an adapter, the driver raises and catches an error for each None that it binds. This one
# gives None for None, at a third of the cost of a lambda.
sqlite3.register_adapter(type(None), dict[None, None]().get)


class Sqlite(Database):
    """`patience` is how long a write waits for the lock; see `FileLock`."""

    lock: FileLock

    def __init__(self, path: Path, patience: float | None, *, create: bool = True) -> None:
        _check_version()
        self.path = path
        self.name = str(path)
        self._files = files = Files.of(path)
        self._watch = Watch(files)
        self.engine = peewee.SqliteDatabase(
            wal_stamps.uri_of(files.main, "mode=rwc" if create else "mode=rw"),
            uri=True,
            timeout=min(patience or _BUSY_TIMEOUT, _BUSY_TIMEOUT),
            lock_type="IMMEDIATE",
            pragmas=_PRAGMAS,
        )
        with explained(path), ExitStack() as on_error:
            self._watch.add(files.main)  # before it is opened, in case it is being replaced
            if create:
                owner_only.make_folder(path.parent)
            elif not path.exists():
                raise disturbed(f"{path} was deleted or moved")
            self.warning = files.vet()
            if create:  # SQLite would let all read it. The files beside it take its mode.
                owner_only.make_file(files.main)
            self.lock = on_error.enter_context(closing(files.open_lock(patience)))
            self._driver: sqlite3.Connection = self.engine.connection()
            on_error.callback(self.engine.close)
            self._check_files()
            on_error.pop_all()

    def __exit__(self, *exception: object) -> None:
        error = exception[1]
        refused = isinstance(error, StorageError) and not isinstance(error, StorageInterrupted)
        try:
            self._check_files()
        except StorageError:
            self._close_without_merging()
        else:
            if not refused:
                self._mark_not_in_use()
            elif self._files.has_log:
                self._close_without_merging()
        finally:
            super().__exit__()

    def now(self) -> float:
        return time.time()

    @contextmanager
    def write(self, *, alone: bool = True) -> Iterator[None]:
        # SQLite before 3.51.3 can corrupt a WAL file when one process checkpoints while another
        # commits. Holding a lock of our own until COMMIT returns rules that out.
        with self.lock.held(), explained(self.path):
            self._mark_in_use()
            with self._transaction("BEGIN IMMEDIATE"):
                changes = self._driver.total_changes
                yield
                if self._driver.total_changes == changes:  # a stamp would make idle polls sync
                    return
                token = wal_stamps.renew(self._driver, in_use=True)
            self.lock.leave_note(token)
            with suppress(OSError):
                if abs(time.time() - self._files.main.stat().st_mtime) >= _CHECKPOINT_EVERY:
                    self._checkpoint()

    @contextmanager
    def delivering(self) -> Iterator[None]:
        lock = FileLock(Path(f"{self._files.main}.deliveries.lock"), None)
        with closing(lock), lock.held():
            yield

    @contextmanager
    def snapshot(self) -> Iterator[None]:
        self._check_files()
        with self._transaction("BEGIN"):
            yield

    @contextmanager
    def schema_access(self, *, to_change: bool) -> Iterator[None]:
        with explained(self.path):
            if not to_change:
                with self.snapshot():
                    yield
                return
            with self.lock.held():
                self._mark_in_use()
                yield
                self._checkpoint()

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

    def load(self, table: str, columns: Sequence[str], rows: Iterable[Row]) -> None:
        names, marks = ", ".join(columns), ", ".join("?" * len(columns))
        self._driver.executemany(f"INSERT INTO {table} ({names}) VALUES ({marks})", rows)

    def integrity(self) -> str:
        with explained(self.path):
            return str(self._driver.execute("PRAGMA integrity_check(1)").fetchone()[0])

    def copy_to(self, path: Path) -> None:
        """Write one moment of the database to a new file. Blocks no writer."""
        with explained(path), closing(sqlite3.connect(path, isolation_level=None)) as copy:
            self._driver.backup(copy)
            wal_stamps.renew(copy, in_use=False)

    def _mark_in_use(self) -> None:
        """Under the lock, before any change: make the main file say that it needs its log."""
        self._check_files()
        stamp = Stamp.seen_by(self._driver)
        if stamp.in_use:
            return
        if not stamp.token:  # or a kill just after the switch would leave what looks like a copy
            self._stamp(in_use=False)
        self._driver.execute("PRAGMA journal_mode = wal").fetchall()
        self._stamp(in_use=True)
        self._checkpoint()
        self._check_files()

    def _mark_not_in_use(self) -> None:
        """If this is the last connection, make the main file say that it is whole."""
        with suppress(StorageError, sqlite3.Error):
            still_lacking = self.warning and not self._files.has_log
            if still_lacking or not Stamp.seen_by(self._driver).in_use:
                return
            # This fails at once if anyone has the file open, and so needs no lock of ours.
            self._driver.execute("PRAGMA busy_timeout = 0")
            self._driver.execute("PRAGMA locking_mode = EXCLUSIVE").fetchall()
            self._driver.execute("BEGIN IMMEDIATE").execute("COMMIT")
            self._driver.execute("PRAGMA wal_checkpoint").fetchall()
            self._stamp(in_use=False)

    def _close_without_merging(self) -> None:
        """Close without merging the log into the file.

        SQLite merges it when the last connection closes, unless that is read-only. So we keep a
        read-only connection open until ours has closed.
        """
        with suppress(sqlite3.Error), closing(self._files.connect("mode=ro")) as last:
            with suppress(sqlite3.Error):  # even a failed read registers the connection
                Stamp.seen_by(last)
            self.engine.close()

    def _stamp(self, *, in_use: bool) -> None:
        with self._transaction("BEGIN IMMEDIATE"):
            token = wal_stamps.renew(self._driver, in_use=in_use)
        self.lock.leave_note(token)

    def _checkpoint(self) -> None:
        """Merge the log, without waiting for readers. If that fails, the log keeps the commits."""
        with suppress(sqlite3.OperationalError):
            self._driver.execute("PRAGMA wal_checkpoint(PASSIVE)").fetchall()

    def _check_files(self) -> None:
        with explained(self.path):
            self._watch.check()
            if self._watch.has(self._files.log, self._files.index):
                return
            self._watch.add(self._files.main, self._files.lock)
            # Until this connection has joined the log, another one may rightly delete it.
            if self._driver.execute("PRAGMA journal_mode").fetchall() == [("wal",)]:
                self._watch.add(self._files.log, self._files.index)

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


def _check_version() -> None:
    if sqlite3.sqlite_version_info < _OLDEST:
        raise StorageError(
            f"This Python has SQLite {sqlite3.sqlite_version}, and scrape-yp needs "
            f"{'.'.join(map(str, _OLDEST))} or later. Install scrape-yp under a Python that brings "
            "its own SQLite, such as one from uv or conda, or use PostgreSQL with --db."
        )
