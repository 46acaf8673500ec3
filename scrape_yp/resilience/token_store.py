"""Where gate states live: a small file for each host, and one lock for all processes."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar
from urllib.parse import quote

import msgspec

from db.errors import explained
from db.lock import FileLock
from scrape_yp.resilience.gate_state import GateState

T = TypeVar("T")

# A state is padded to one size and written over the last with a single call. No kill can land
# inside that call, and a full disk cannot fail it.
_RECORD_SIZE = 2048


class Damaged:
    """What is read from a file that holds no state."""


Stored = GateState | Damaged | None


class TokenStore:
    """`patience` is how long to wait for the lock; see `FileLock`."""

    def __init__(self, folder: Path, patience: float | None) -> None:
        self._folder = folder
        with explained(folder):
            folder.mkdir(parents=True, exist_ok=True)
        self.lock = FileLock(folder / "store.lock", patience)

    def update(self, host: str, change: Callable[[Stored], tuple[GateState, T]]) -> T:
        """Replace a host's state with what `change` makes of it, excluding everyone else."""
        path = state_file(self._folder, host)
        with self.lock.held(), explained(path):
            state, answer = change(peek(self._folder, host))
            descriptor = os.open(path, os.O_WRONLY | os.O_CREAT, 0o666)
            try:
                os.pwrite(descriptor, msgspec.json.encode(state).ljust(_RECORD_SIZE), 0)
            finally:
                os.close(descriptor)
        return answer


def state_file(folder: Path, host: str) -> Path:
    return folder / f"{quote(host.replace(':', '_'), safe='')}.json"


def peek(folder: Path, host: str) -> Stored:
    """Read a host's state without the lock, which is good enough for reports."""
    path = state_file(folder, host)
    with explained(path):
        try:
            with path.open("rb", buffering=0) as file:
                return msgspec.json.decode(file.read(_RECORD_SIZE), type=GateState)
        except FileNotFoundError:
            return None
        except (msgspec.DecodeError, UnicodeDecodeError):
            return Damaged()
