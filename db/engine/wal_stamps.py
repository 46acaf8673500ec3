"""Stamps, which tie an SQLite file to its write-ahead log. SQLite would apply any log to any file.

Each commit puts a new random token in the file's header, beside the token that it replaces. The
header reaches the log with the commit, and the file with the next checkpoint. So a log belongs to
a file only if it mentions that file's token.
"""

import os
import secrets
import sqlite3
import struct
from bisect import bisect_left
from collections.abc import Iterator
from contextlib import closing, suppress
from itertools import chain, islice
from pathlib import Path
from typing import Any, Self
from urllib.parse import quote

from msgspec import Struct

# See "Database File Format" in SQLite's documentation.
_LOG_HEADER = struct.Struct(">8xI4x8s8x")  # page size, salt
_FRAME_HEADER_SIZE = 24
_FRAME = struct.Struct(">I4x8s8x60xi4xi")  # page number, salt; on page 1, the stamp


class Stamp(Struct, frozen=True):
    token: int  # 0 in a file that was never stamped
    previous: int

    @property
    def in_use(self) -> bool:
        """Whether later commits may be in the log. The last connection to close clears this."""
        return self.token % 2 == 1

    def mentions(self, token: int | None) -> bool:
        return token in (self.token, self.previous)

    @classmethod
    def seen_by(cls, driver: sqlite3.Connection) -> Self:
        (token,) = driver.execute("PRAGMA user_version").fetchone()
        (previous,) = driver.execute("PRAGMA application_id").fetchone()
        return cls(token, previous)

    @classmethod
    def in_file(cls, path: Path) -> Self:
        """The stamp in the file itself, ignoring its log."""
        # Through SQLite: closing a descriptor of our own would drop this process's locks on it.
        with closing(sqlite3.connect(uri_of(path, "immutable=1"), uri=True)) as driver:
            driver.execute("PRAGMA writable_schema = ON")  # accepts a checkpoint that is half done
            return cls.seen_by(driver)


def uri_of(path: Path, options: str) -> str:
    """The file's URI for SQLite, which refuses what `Path.as_uri` gives for a Windows share."""
    return f"file:{quote(os.fsencode(path))}?{options}"


def renew(driver: sqlite3.Connection, *, in_use: bool) -> int:
    """Stamp the transaction that is open, and return the new token."""
    token = 2 * (1 + secrets.randbelow(2**30 - 1)) + in_use
    driver.execute(f"PRAGMA application_id = {Stamp.seen_by(driver).token}")
    driver.execute(f"PRAGMA user_version = {token}")
    return token


def log_mentions(log: Path, token: int) -> bool | None:
    """Whether any stamp in the log has this token, or None if the log has no stamp to go by."""
    verdict = None
    for stamp, is_final in _stamps(log):
        if stamp.mentions(token):
            return True
        if not is_final:  # the final frame proves nothing, since a kill may have cut it short
            verdict = False
    return verdict


def _stamps(log: Path) -> Iterator[tuple[Stamp, bool]]:
    """The log's stamps, each with whether it is in the final frame.

    They are read from both ends inward, since a file in use fits either the log's beginning or a
    late frame.
    """
    with suppress(FileNotFoundError, struct.error), log.open("rb", buffering=0) as file:
        page_size, salt = _LOG_HEADER.unpack(file.read(_LOG_HEADER.size))
        end = os.fstat(file.fileno()).st_size - _FRAME.size + 1
        offsets = range(_LOG_HEADER.size, end, _FRAME_HEADER_SIZE + page_size)

        def frame(offset: int) -> tuple[Any, ...]:
            file.seek(offset)
            return _FRAME.unpack(file.read(_FRAME.size))

        # Frames with an older salt are leftovers, and come after all the others.
        offsets = offsets[: bisect_left(offsets, True, key=lambda at: frame(at)[1] != salt)]
        inward = chain.from_iterable(zip(offsets, reversed(offsets), strict=True))
        for offset in islice(inward, len(offsets)):
            page, frame_salt, *stamp = frame(offset)
            if frame_salt != salt:  # the log has just been started again
                return
            if page == 1:
                yield Stamp(*stamp), offset == offsets[-1]
