"""What the queries need of a connection. `Sqlite` and `Postgres` provide it."""

import itertools
import time
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from typing import Any, Self, TypeVar

import peewee

from scrape_yp.db.engine.statement import Statement
from scrape_yp.system.locks import FileLock

T = TypeVar("T")
Key = TypeVar("Key", str, tuple[str, str])

_BATCH_SIZE = 2000
_SORTED_AT_ONCE = 500_000
_PAUSE = 0.003  # flock is not first come, first served: let waiting writers in

Row = tuple[Any, ...]


class Database(ABC):
    """A connection for one thread. `schema.open_file` gives one that is ready for use."""

    name: str  # as messages give it: never with a password
    engine: peewee.Database
    lock: FileLock | None = None  # the write lock, where that is a file
    warning: str | None = None  # why this may not be all the data that the user expects

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.engine.close()
        if self.lock:
            self.lock.close()

    @abstractmethod
    def now(self) -> float:
        """The clock that every stored time is on."""

    @abstractmethod
    def write(self, *, alone: bool = True) -> AbstractContextManager[None]:
        """One durable transaction. Every write, however small, goes through here.

        Transactions take turns, so none needs to think of another. A short one that locks the
        rows it uses may say `alone=False`, and a server then lets it run beside the others.
        """

    @abstractmethod
    def delivering(self) -> AbstractContextManager[None]:
        """Waits until no other process is making a delivery, and keeps them out. Blocks no writer.

        A kill frees the lock.
        """

    @abstractmethod
    def snapshot(self) -> AbstractContextManager[None]:
        """Let several reads see the database as it was at one moment. Blocks no writer."""

    @abstractmethod
    def schema_access(self, *, to_change: bool) -> AbstractContextManager[None]:
        """A block in which `engine` may be used directly. `to_change` keeps other writers out."""

    @abstractmethod
    def rows(self, statement: Statement, /, **values: object) -> list[Row]: ...

    def value(self, statement: Statement, /, **values: object) -> Any:
        """The first column of the first row, or None if there is no row."""
        rows = self.rows(statement, **values)
        return rows[0][0] if rows else None

    def column(self, statement: Statement, /, **values: object) -> list[Any]:
        """The only column of every row."""
        return [value for (value,) in self.rows(statement, **values)]

    @abstractmethod
    def stream(self, statement: Statement, /, **values: object) -> Iterator[Row]:
        """Rows one at a time. Do not write on this connection until the last is read."""

    def change(self, statement: Statement, /, **values: object) -> int:
        """Run a write inside `write`, and return how many rows it changed."""
        return self.change_many(statement, [values])

    @abstractmethod
    def change_many(self, statement: Statement, rows: Iterable[Mapping[str, object]]) -> int: ...

    def change_in_batches(
        self, ids: Sequence[int], *statements: Statement, **values: object
    ) -> list[int]:
        """Run the statements on `ids` in batches. Returns how many rows each statement changed."""
        changed = [0] * len(statements)
        for batch in batches(ids):
            with self.write():
                for n, statement in enumerate(statements):
                    changed[n] += self.change(statement, ids=list(batch), **values)
        return changed

    @abstractmethod
    def load(self, table: str, columns: Sequence[str], rows: Iterable[Row]) -> None:
        """Fill an empty table in bulk, inside `write`."""

    @abstractmethod
    def integrity(self) -> str:
        """The database's verdict on its own files: "ok", or the first fault."""


def batches(items: Sequence[T]) -> Iterator[Sequence[T]]:
    """A large change commits in short batches, so that it never holds up a running crawl.

    It must be harmless to repeat, which is how one that was killed half-way is completed.
    """
    for start in range(0, len(items), _BATCH_SIZE):
        yield items[start : start + _BATCH_SIZE]
        time.sleep(_PAUSE)


def sorted_batches(keys: Iterable[Key]) -> Iterator[Sequence[Key]]:
    """Like `batches`, for keys that are to be inserted: an index takes them faster in order."""
    remaining = iter(keys)
    while some := sorted(itertools.islice(remaining, _SORTED_AT_ONCE)):
        yield from batches(some)
