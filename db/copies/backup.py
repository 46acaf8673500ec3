"""Whole copies of a crawl, each in one SQLite file."""

import shutil
import sqlite3
from contextlib import closing, suppress
from pathlib import Path

from scrape_yp.db.copies import transfer
from scrape_yp.db.engine.connection import Database
from scrape_yp.db.engine.schema import of_another_program, open_file
from scrape_yp.db.engine.sqlite import Sqlite
from scrape_yp.db.engine.sqlite_files import SIDE_ENDINGS, Files
from scrape_yp.db.engine.statement import Parameter, Statement
from scrape_yp.db.engine.wal_stamps import Stamp
from scrape_yp.db.models import BackupMark, Migration, Target
from scrape_yp.errors import StorageError
from scrape_yp.system.atomic_file import check_name
from scrape_yp.system.storage_errors import disk_full, explained

_MARK = Statement(BackupMark.insert(made_at=Parameter("now")))
_UNMARK = Statement(BackupMark.delete())
_TABLES = "SELECT name FROM sqlite_master WHERE type = 'table'"
_TRIES = 5


def check_destination(path: Path, live: Path) -> None:
    """Refuse a name under which a backup would destroy something, or be spoilt itself."""
    check_name(path)
    files = Files.of(path)
    with explained(path):
        if path.exists() and live.exists() and path.samefile(live):
            raise StorageError(f"{path} is the crawl's own database. Give the backup another name.")
        if files.main.name.lower().endswith(SIDE_ENDINGS):
            raise StorageError(
                f"{path} is named like the files that a database keeps beside it. Give the "
                "backup a name that ends in .db."
            )
        if files.has_log or Path(f"{files.main}-journal").exists():
            raise StorageError(
                f"A database called {path} is in use, or was not closed, and the -wal or -journal "
                "file beside it would spoil the backup. Give the backup another name."
            )
        if path.exists() and not (path.is_file() and _may_be_replaced(files)):
            raise StorageError(
                f"{path} exists, and is not an earlier backup. Give the name of a file to write, "
                "such as backup.db. To back up another crawl, name it in --db."
            )
        if not files.main.parent.is_dir():
            raise StorageError(
                f"The folder {path.parent} does not exist. Make it, or choose another."
            )


def write(source: Database, draft: Path, *, is_backup: bool) -> None:
    """Make the new file `draft` hold one moment of `source`, with no claims and no workers."""
    if isinstance(source, Sqlite):
        source.copy_to(draft)
    with open_file(draft, None) as copy:
        if not isinstance(source, Sqlite):
            transfer.copy_crawl(source, copy, gate_states={})
        if copy.integrity() != "ok":
            raise StorageError(
                f"{source.name} is damaged, so nothing was copied. Use an earlier backup. The "
                "export command may still read the businesses in this one."
            )
        with copy.write():
            transfer.forget_workers(copy)
            copy.change(_UNMARK)
            if is_backup:
                copy.change(_MARK, now=copy.now())
    if Files.of(draft).has_log:  # closing merges it, and is silent if there is no room
        raise disk_full(draft)


def private_copy(path: Path, folder: Path) -> Sqlite:
    """Open a copy, made in `folder`, of a database that cannot or must not be written to."""
    original, copy = Files.of(path), Files.of(folder / "copy.db")
    _refuse_if_not_ours(original)
    _copy_files(original, copy)
    try:
        database = open_file(copy.path, None)
    except StorageError as error:
        raise type(error)(_renamed(str(error), copy, original)) from error
    database.name = str(path)
    database.warning = database.warning and _renamed(database.warning, copy, original)
    return database


def _refuse_if_not_ours(files: Files) -> None:
    """Refuse another program's database before copying it, since it may be far too big to copy."""
    # A file that cannot be opened is left for the copying to report, which can tell why.
    with explained(files.path), suppress(sqlite3.OperationalError):
        Stamp.in_file(files.main)  # raises if the header is not SQLite's
        if files.has_log:
            return  # the list of tables may be whole only with the log
        with closing(files.connect("immutable=1")) as driver:
            tables = {name for (name,) in driver.execute(_TABLES)} - {Migration._meta.table_name}
        if tables and Target._meta.table_name not in tables:
            raise of_another_program(str(files.path), tables)


def _copy_files(original: Files, copy: Files) -> None:
    pairs = [(original.main, copy.main), (original.log, copy.log), (original.lock, copy.lock)]
    for _ in range(_TRIES):
        with explained(original.path):
            before = original.main.stat().st_mtime_ns
        for source, destination in pairs:
            with explained(destination):
                destination.unlink(missing_ok=True)
                _copy_if_there(source, destination)
        if original.main.stat().st_mtime_ns == before:  # so no checkpoint came in between
            return
    raise StorageError(
        f"{original.path} keeps changing while it is read. Stop the crawl that is using it, then "
        "run the same command again."
    )


def _copy_if_there(source: Path, destination: Path) -> None:
    try:
        reader = source.open("rb")
    except FileNotFoundError:
        return
    except OSError as error:
        raise StorageError(f"Cannot read {source}: {error.strerror}. Check the path.") from error
    with reader, destination.open("wb") as writer:
        shutil.copyfileobj(reader, writer)


def _renamed(message: str, copy: Files, original: Files) -> str:
    """The user knows nothing of the copy, so a message about it has to name the original."""
    for ours, theirs in [(copy.log, original.log), (copy.path, original.path)]:
        message = message.replace(str(ours), str(theirs))
    return message.replace(copy.log.name, original.log.name)


def _may_be_replaced(files: Files) -> bool:
    with suppress(sqlite3.DatabaseError), closing(files.connect("immutable=1")) as driver:
        return bool(driver.execute("SELECT 1 FROM backup_mark").fetchone())
    return not files.main.stat().st_size
