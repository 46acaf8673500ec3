"""Where gate states live: in locked files beside an SQLite database, or in rows of a server's."""

import time
from collections.abc import Callable
from functools import cache, cached_property
from pathlib import Path
from typing import TypeVar
from urllib.parse import quote

import msgspec

from scrape_yp.db.engine.connection import Database
from scrape_yp.db.queue import gates
from scrape_yp.resilience.gate_state import GatePolicy, GateState
from scrape_yp.system import owner_only
from scrape_yp.system.locks import FileLock, open_record
from scrape_yp.system.storage_errors import explained

T = TypeVar("T")

# A state is padded to one size and written over the last with a single call. No kill can land
# inside that call, and a full disk cannot fail it.
_RECORD_SIZE = 2048


class Damaged:
    """What is read from a record that holds no state."""


Stored = GateState | Damaged | None
Change = Callable[[Stored, float], tuple[GateState, T]]


def state_at(stored: Stored, now: float, policy: GatePolicy) -> GateState:
    """The state as of `now`. A new host has a full bucket, and a damaged record an empty one."""
    if isinstance(stored, GateState):
        return stored.advanced(policy, now)
    return GateState(at=now, tokens=0 if isinstance(stored, Damaged) else policy.burst)


class TokenStore:
    """A small file for each host, and one lock. `patience` is as for `FileLock`."""

    def __init__(
        self, folder: Path, patience: float | None, clock: Callable[[], float] | None = None
    ) -> None:
        self._folder = folder
        self._patience = patience
        self._clock = clock or time.time

    @cached_property
    def lock(self) -> FileLock:
        with explained(self._folder):
            owner_only.make_folder(self._folder)
        return FileLock(self._folder / "store.lock", self._patience)

    def update(self, host: str, change: Change[T]) -> T:
        """Replace a host's state with `change(state, now)`, excluding everyone else.

        The clock is read under the lock, so that times reach the state in order.
        """
        path = _path(self._folder, host)
        with self.lock.held(), explained(path):
            state, answer = change(_read(path), self._clock())
            with open_record(path) as file:
                file.write(encode(state).encode().ljust(_RECORD_SIZE))
        return answer

    def peek(self, host: str) -> tuple[Stored, float]:
        """The state and the time, without the lock, which is good enough for reports."""
        path = _path(self._folder, host)
        with explained(path):
            return _read(path), self._clock()

    def where(self, host: str) -> str:
        return str(_path(self._folder, host))


class RowStore:
    """A row for each host, on the database's clock, so that many machines keep one budget."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def update(self, host: str, change: Change[T]) -> T:
        database = self._database
        with database.write(alone=False):
            state, answer = change(_decode(gates.lock(database, host)), database.now())
            gates.save(database, host, encode(state))
        return answer

    def peek(self, host: str) -> tuple[Stored, float]:
        return _decode(gates.read(self._database, host)), self._database.now()

    def where(self, host: str) -> str:
        return f"the table gates of {self._database.name}"


GateStore = TokenStore | RowStore


@cache
def _path(folder: Path, host: str) -> Path:
    return folder / f"{quote(host.replace(':', '_'), safe='')}.json"


def _read(path: Path) -> Stored:
    try:
        with path.open("rb", buffering=0) as file:
            return _decode(file.read(_RECORD_SIZE))
    except FileNotFoundError:
        return None


def encode(state: GateState) -> str:
    return msgspec.json.encode(state).decode()


def _decode(record: str | bytes | None) -> Stored:
    try:
        return None if record is None else msgspec.json.decode(record, type=GateState)
    except (msgspec.DecodeError, UnicodeDecodeError):
        return Damaged()
