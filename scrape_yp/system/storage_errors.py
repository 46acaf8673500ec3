"""Turning the errors of disks and of SQLite into messages that name the cure."""

import errno
import sqlite3
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from scrape_yp.errors import DatabaseBusy, DiskFailure, ReadOnly, StorageError
from scrape_yp.system import native


@contextmanager
def explained(path: Path) -> Iterator[None]:
    """Turn the errors of SQLite and the file system about `path` into a `StorageError`."""
    unrelated = sys.exception()  # the caller may be handling a network error, which is an OSError
    try:
        yield
    except Exception as error:
        explanation = _explain(error, path, unrelated)
        if explanation is None:
            raise
        raise explanation from error


def _explain(
    error: BaseException | None, path: Path, unrelated: BaseException | None
) -> StorageError | None:
    # peewee wraps the driver's error, and a failed rollback can hide the first one.
    while error is not None and error is not unrelated and not isinstance(error, StorageError):
        if isinstance(error, OSError) and not native.is_broken_pipe(error):
            return _explain_os(error, path)
        if isinstance(error, sqlite3.Error) and (explanation := _explain_sqlite(error, path)):
            return explanation
        error = error.__context__
    return None


def _explain_os(error: OSError, path: Path) -> StorageError:
    if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
        return disk_full(path)
    if error.errno in (errno.EACCES, errno.EPERM, errno.EROFS):
        return _read_only(path)
    return StorageError(f"Cannot use {path}: {error.strerror}. Check the path, or choose another.")


def _explain_sqlite(error: sqlite3.Error, path: Path) -> StorageError | None:
    match getattr(error, "sqlite_errorcode", 0) & 0xFF:
        case sqlite3.SQLITE_FULL:
            return disk_full(path)
        case sqlite3.SQLITE_IOERR:
            return DiskFailure(
                f"The disk failed to read or write {path}; it may be full. Everything saved so "
                "far is kept. Check the disk, then run the same command again."
            )
        case sqlite3.SQLITE_READONLY | sqlite3.SQLITE_CANTOPEN | sqlite3.SQLITE_PERM:
            return _read_only(path)
        case sqlite3.SQLITE_NOTADB | sqlite3.SQLITE_CORRUPT:
            return StorageError(
                f"{path} is damaged, or is not a database. It was left as it is. Use the restore "
                "command on a backup, or move it away to start afresh."
            )
        case sqlite3.SQLITE_BUSY:
            return DatabaseBusy(
                f"Another program has a transaction open on {path}. Close that program, then "
                "run the same command again."
            )
    return None


def disk_full(path: Path) -> StorageError:
    return DiskFailure(
        f"The disk that holds {path} is full. Everything saved so far is kept. Free some space, "
        "then run the same command again."
    )


def _read_only(path: Path) -> StorageError:
    return ReadOnly(
        f"Cannot write to {path}: it or its folder is read-only, or another program has it open. "
        "Close that program, change the permissions, or choose another place."
    )
