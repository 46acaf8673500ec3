"""Opening a database: making it, bringing it up to date, or refusing it."""

import glob
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TypeVar

from scrape_yp.db.engine.connection import Database
from scrape_yp.db.engine.sqlite import Sqlite
from scrape_yp.db.engine.statement import Statement
from scrape_yp.db.models import TABLES, Migration
from scrape_yp.errors import StorageError
from scrape_yp.words import duration

MIGRATIONS = Path(__file__).parents[1] / "migrations"

D = TypeVar("D", bound=Database)

Tell = Callable[[str], None]

_TELL_EVERY = 2.0
_FIRST = "0001_first_tables"
_HISTORY_COLUMNS = {"id", "name", "applied"}
_APPLIED = Statement(Migration.select(Migration.name))


def open_file(path: Path, patience: float | None, tell: Tell | None = None) -> Sqlite:
    return migrated(Sqlite(path, patience), tell)


def migrated(database: D, tell: Tell | None = None) -> D:
    """Apply any migrations that the database lacks. If that fails, it is closed.

    `tell` is given a line of progress now and then, if they are slow.
    """
    with ExitStack() as on_error:
        on_error.enter_context(database)
        with database.schema_access(to_change=False):
            lacking = _lacking(database)
        for number, name in enumerate(lacking, 1):
            with _progress(tell, f"Upgrading {database.name}, step {number} of {len(lacking)}"):
                _migrate(database, name)
        on_error.pop_all()
    return database


def _lacking(database: Database) -> list[str]:
    applied = _applied(database)
    known = {file.stem for file in MIGRATIONS.iterdir() if file.match("[0-9]*.py")}
    if newer := applied - known:
        raise StorageError(
            f"{database.name} was written by a newer release (it has migration {max(newer)}). "
            "It was left as it is. Upgrade scrape-yp to open it."
        )
    return sorted(known - applied)


def _applied(database: Database) -> set[str]:
    """The names of the migrations so far. Refuses a database that is another program's."""
    tables, history = set(database.engine.get_tables()), Migration._meta.table_name
    if history in tables:
        columns = {column.name for column in database.engine.get_columns(history)}
        if columns == _HISTORY_COLUMNS:
            applied = set(database.column(_APPLIED))
            if _FIRST in applied:
                return applied
            if not applied:  # a first start has got no further than this
                tables.remove(history)
    # A server's database may be shared with other programs, as long as no names clash.
    if not isinstance(database, Sqlite):
        tables &= {history, *(model._meta.table_name for model in TABLES)}
    if tables:
        raise of_another_program(database.name, tables)
    return set()


def of_another_program(name: str, tables: set[str]) -> StorageError:
    return StorageError(
        f"{name} is the database of another program: its table {min(tables)} is not ours. It was "
        "left as it is. Choose another file or database."
    )


def _migrate(database: Database, name: str) -> None:
    from playhouse.migrations import Runner  # slow to import, and seldom needed

    # The runner looks again, under the lock, at what is applied, and commits each migration
    # together with its record. So racing or killed starts apply each exactly once.
    with database.schema_access(to_change=True):
        Runner(database.engine, glob.escape(str(MIGRATIONS))).up(name)


@contextmanager
def _progress(tell: Tell | None, doing: str) -> Iterator[None]:
    """Call `tell` every few seconds from a thread, since one statement can run for a long time."""
    done, start = threading.Event(), time.monotonic()

    def tick() -> None:
        while tell and not done.wait(_TELL_EVERY):
            tell(f"{doing}: {duration(time.monotonic() - start)} so far. It is safe to stop.")

    threading.Thread(target=tick, name="upgrade", daemon=True).start()
    try:
        yield
    finally:
        done.set()
