"""A lock between processes that the kernel frees when its holder dies, and its records.

A *record* is a small file that is written in place, with one call that no kill can land inside.
"""

import os
import struct
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from io import FileIO
from pathlib import Path

import psutil

from scrape_yp.errors import LockBusy
from scrape_yp.system import liveness, native, owner_only
from scrape_yp.system.storage_errors import explained

_SIGNATURE = struct.Struct("<QQ")
_NOTE = struct.Struct("<q")  # follows the signature
_POLL = 0.002
_NOTICEABLE = 2.0


@dataclass(frozen=True)
class Hold:
    """One acquisition of a lock. Two equal holds, seen apart in time, mean it was never let go."""

    pid: int  # 0 in the instant between taking the lock and signing it
    serial: int

    def holder(self) -> str:
        """Name the process, without its arguments, which may hold a password."""
        if not self.pid:
            return "another process"
        facts = ["suspended"] if liveness.is_frozen(self.pid) else []
        with suppress(psutil.Error, OSError):
            facts.insert(0, psutil.Process(self.pid).name())
        return f"process {self.pid}" + (f" ({', '.join(facts)})" if facts else "")


class FileLock:
    """A lock on `path`. It excludes by descriptor, so each thread needs an instance of its own.

    `patience` is how many seconds to wait before `LockBusy`. None waits in the kernel's queue,
    without limit, which is the only fair way when many processes contend.
    """

    def __init__(self, path: Path, patience: float | None) -> None:
        self.path = path
        self.on_delay: Callable[[Hold], None] | None = None  # called once if a wait grows long
        self._patience = patience
        self._serial = 0
        with explained(path):
            self._file = open_record(path)
        self._fd = self._file.fileno()

    @contextmanager
    def held(self) -> Iterator[None]:
        self._acquire()
        try:
            self._serial += 1
            self._sign(os.getpid(), self._serial)
            yield
        finally:
            self._sign(0, 0)
            native.unlock(self._fd)

    def current_hold(self) -> Hold | None:
        """Who has the lock right now, if anyone. Never waits."""
        if native.lock(self._fd, wait=False):
            native.unlock(self._fd)
            return None
        self._file.seek(0)
        signature = self._file.read(_SIGNATURE.size)
        return Hold(*_SIGNATURE.unpack(signature.ljust(_SIGNATURE.size, b"\0")))

    def busy(self, hold: Hold) -> LockBusy:
        return LockBusy(
            f"{hold.holder().capitalize()} holds the lock {self.path} and does not let go. "
            "Resume that process or end it, then run the same command again."
        )

    def leave_note(self, number: int) -> None:
        """Store a number for `read_note`. It outlasts the hold, but is not synced to disk."""
        with suppress(OSError):
            write_at(self._file, _SIGNATURE.size, _NOTE.pack(number))

    def close(self) -> None:
        self._file.close()

    def _acquire(self) -> None:
        if self._patience is None:
            native.lock(self._fd, wait=True)
            return
        start, tell = time.monotonic(), self.on_delay
        while not native.lock(self._fd, wait=False):
            waited = time.monotonic() - start
            if waited >= self._patience and (hold := self.current_hold()):
                raise self.busy(hold)
            if tell and waited >= _NOTICEABLE and (hold := self.current_hold()):
                tell(hold)
                tell = None
            time.sleep(_POLL)

    def _sign(self, pid: int, serial: int) -> None:
        with suppress(OSError):  # a full disk must not make the lock itself fail
            write_at(self._file, 0, _SIGNATURE.pack(pid, serial))


def open_record(path: Path) -> FileIO:
    """Open a record for reading and writing. It is made if it is missing, and never emptied.

    A new one is private, unless its folder is shared, since all who share that must write to it.
    """
    mode = 0o666 if owner_only.is_shared(path.parent) else owner_only.FILE
    return FileIO(path, "r+", opener=lambda name, flags: os.open(name, flags | os.O_CREAT, mode))


def write_at(file: FileIO, offset: int, data: bytes) -> None:
    file.seek(offset)
    file.write(data)


def read_note(path: Path) -> int | None:
    try:
        return int(_NOTE.unpack_from(path.read_bytes(), _SIGNATURE.size)[0])
    except (OSError, struct.error):
        return None
