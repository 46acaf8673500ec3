"""The files of an SQLite database, and noticing that one was copied, moved or deleted alone."""

import os
import sqlite3
from contextlib import closing
from enum import Enum, auto
from pathlib import Path

from msgspec import Struct

from scrape_yp.db.engine import wal_stamps
from scrape_yp.db.engine.wal_stamps import Stamp
from scrape_yp.errors import StorageError, StorageInterrupted
from scrape_yp.system import owner_only
from scrape_yp.system.locks import FileLock, read_note
from scrape_yp.system.storage_errors import explained

SIDE_ENDINGS = ("-wal", "-shm", "-journal", ".lock")

_ONE_PAGE = 4096
_WAL_MODE = slice(18, 20), b"\2\2"  # where the header says so, and how


class Diagnosis(Enum):
    SOUND = auto()
    NO_FILE = auto()  # there is a log, but no file
    NO_LOG = auto()  # the file was in use, but its log is missing
    ALL_IN_LOG = auto()  # the log is missing, and the file cannot be read without it
    WRONG_LOG = auto()
    UNPROVEN_LOG = auto()  # written without stamps, by an earlier release or another program


class Files(Struct, frozen=True):
    path: Path  # as the user knows it
    main: Path
    log: Path
    index: Path  # of the log
    lock: Path

    @classmethod
    def of(cls, path: Path) -> "Files":
        main = Path(os.path.realpath(path))  # SQLite follows links before it names the others
        return cls(path, main, Path(f"{main}-wal"), Path(f"{main}-shm"), Path(f"{path}.lock"))

    @property
    def has_log(self) -> bool:
        return _size(self.log) > 0

    def connect(self, access: str) -> sqlite3.Connection:
        return sqlite3.connect(wal_stamps.uri_of(self.main, access), uri=True)

    def open_lock(self, patience: float | None) -> FileLock:
        """Open the write lock. A new lock file gets the database's mode, as SQLite's files do."""
        mode = self.main.stat().st_mode & 0o066 if self.main.exists() else 0
        owner_only.make_file(self.lock, mode | owner_only.FILE)
        return FileLock(self.lock, patience)

    def vet(self) -> str | None:
        """Refuse files that opening would harm or misrepresent. Returns a warning, if one is due.

        This has to come first: SQLite deletes a log that has no file, and merges a wrong one.
        """
        with explained(self.path):
            diagnosis = self.examine()
            if diagnosis is Diagnosis.UNPROVEN_LOG and not self._is_intact("mode=ro"):
                diagnosis = Diagnosis.WRONG_LOG
            if diagnosis is Diagnosis.NO_LOG and not self._is_intact("immutable=1"):
                diagnosis = Diagnosis.ALL_IN_LOG
        parted = (
            f"{self.path} was copied or moved while in use, without the file {self.log.name} "
            "that was beside it, or that file was deleted."
        )
        match diagnosis:
            case Diagnosis.NO_FILE:
                raise StorageError(
                    f"{self.path} is missing or empty, but {self.log} is still there and holds "
                    "part of its data. Nothing was changed. If you moved the database, move it "
                    "back, or move that file too and name the two alike. If it is lost, use the "
                    f"restore command on a backup, or delete {self.log.name} to start afresh."
                )
            case Diagnosis.WRONG_LOG:
                raise StorageError(
                    f"{self.path} does not fit {self.log}: another copy was put in its place, or "
                    "one of the two is damaged. Neither was changed. Use the restore command on a "
                    f"backup, or move {self.log.name} away to go on with this file alone."
                )
            case Diagnosis.ALL_IN_LOG:
                raise StorageError(
                    f"{parted} It cannot be read alone, and was left as it is. Put that file "
                    "beside it, or make a new copy with the backup command. To start afresh, "
                    "move it away."
                )
            case Diagnosis.NO_LOG:
                return (
                    f"{parted} It may lack the latest work. If you have that file, put it beside "
                    "this one; if not, a crawl fetches the missing pages again. The backup "
                    "command makes a whole copy."
                )
        return None

    def examine(self) -> Diagnosis:
        """How the file and its log fit. No lock is taken, so a fault counts only if seen twice."""
        first = self._look()
        return first[0] if first[0] is Diagnosis.SOUND or first == self._look() else Diagnosis.SOUND

    def _look(self) -> tuple[Diagnosis, Stamp | None]:
        has_log, size = self.has_log, _size(self.main)
        if not size:
            return Diagnosis.NO_FILE if has_log else Diagnosis.SOUND, None
        stamp = Stamp.in_file(self.main)
        if has_log:
            match wal_stamps.log_mentions(self.log, stamp.token):
                case False:
                    return Diagnosis.WRONG_LOG, stamp
                case True if stamp.token:
                    return Diagnosis.SOUND, stamp
            # Only a file at rest takes a log with no stamp. One in use has just begun a new log.
            return Diagnosis.SOUND if stamp.in_use else Diagnosis.UNPROVEN_LOG, stamp
        # Another program may have merged the log. The lock's note is our latest token.
        if stamp.in_use and not stamp.mentions(read_note(self.lock)):
            return Diagnosis.ALL_IN_LOG if size == _ONE_PAGE else Diagnosis.NO_LOG, stamp
        if not stamp.token and size == _ONE_PAGE and not self.log.exists():
            place, mark = _WAL_MODE
            if self.main.read_bytes()[place] == mark:
                return Diagnosis.ALL_IN_LOG, stamp
        return Diagnosis.SOUND, stamp

    def _is_intact(self, access: str) -> bool:
        with closing(self.connect(access)) as driver:
            try:
                return bool(driver.execute("PRAGMA integrity_check(1)").fetchall() == [("ok",)])
            except sqlite3.DatabaseError as error:
                if error.sqlite_errorcode & 0xFF != sqlite3.SQLITE_CORRUPT:
                    raise
                return False


class Watch:
    """Notices that an open database's files were deleted or replaced.

    SQLite would go on writing to a deleted file without any error.
    """

    def __init__(self, files: Files) -> None:
        self._files = files
        self._inodes: dict[Path, int | None] = {}
        self._examined_at: tuple[int, int] | None = None  # the main file's times of change

    def add(self, *paths: Path) -> None:
        for path in paths:
            if path not in self._inodes and (inode := _inode(path)) is not None:
                self._inodes[path] = inode

    def has(self, *paths: Path) -> bool:
        return all(path in self._inodes for path in paths)

    def check(self) -> None:
        for path, inode in self._inodes.items():
            if _inode(path) != inode:
                raise disturbed(f"{path} was deleted, moved or replaced")
        stat = self._files.main.stat()
        changed_at = stat.st_ctime_ns, stat.st_mtime_ns  # the first is fixed on Windows
        if changed_at != self._examined_at:  # by a checkpoint, or by a copy that kept the inode
            if self._files.examine() in (Diagnosis.WRONG_LOG, Diagnosis.NO_FILE):
                raise disturbed(f"{self._files.path} was overwritten")
            self._examined_at = changed_at


def disturbed(what: str) -> StorageInterrupted:
    return StorageInterrupted(
        f"{what} while the database was in use, so the work has stopped, and what it had saved "
        "may be lost. Put back whatever was moved, or use the restore command on a backup. Then "
        "run the same command again."
    )


def _size(path: Path) -> int:
    try:
        return path.stat().st_size
    except (FileNotFoundError, NotADirectoryError):
        return 0


def _inode(path: Path) -> int | None:
    try:
        return path.stat().st_ino
    except (FileNotFoundError, NotADirectoryError):
        return None
