"""Opening a database: making it, bringing it up to date, or refusing it."""

import glob
from contextlib import ExitStack
from pathlib import Path
from typing import TypeVar

from scrape_yp.db.connection import Database
from scrape_yp.db.models import TABLES, Migration
from scrape_yp.db.sqlite import Sqlite
from scrape_yp.db.statement import Statement
from scrape_yp.errors import StorageError

MIGRATIONS = Path(__file__).with_name("migrations")

D = TypeVar("D", bound=Database)

_FIRST = "0001_first_tables"
_HISTORY_COLUMNS = {"id", "name", "applied"}
_APPLIED = Statement(Migration.select(Migration.name))


def open_file(path: Path, patience: float | None) -> Sqlite:
    return migrated(Sqlite(path, patience))


def migrated(database: D) -> D:
    """Apply any migrations that the database lacks. If that fails, it is closed."""
    with ExitStack() as on_error:
        on_error.enter_context(database)
        with database.schema_access(to_change=False):
            lacking = _lacks_migrations(database)
        if lacking:
            _migrate(database)
        on_error.pop_all()
    return database


def _lacks_migrations(database: Database) -> bool:
    applied = _applied(database)
    known = {file.stem for file in MIGRATIONS.iterdir() if file.match("[0-9]*.py")}
    if newer := applied - known:
        raise StorageError(
            f"{database.name} was written by a newer release (it has migration {max(newer)}). "
            "It was left as it is. Upgrade scrape-yp to open it."
        )
    return applied != known


def _applied(database: Database) -> set[str]:
    """The names of the migrations so far. Refuses a database that is another program's."""
    tables, history = set(database.engine.get_tables()), Migration._meta.table_name
    if history in tables:
        columns = {column.name for column in database.engine.get_columns(history)}
        if columns == _HISTORY_COLUMNS:
            applied = {name for (name,) in database.rows(_APPLIED)}
            if _FIRST in applied:
                return applied
            if not applied:  # a first start has got no further than this
                tables.remove(history)
    # A server's database may be shared with other programs, as long as no names clash.
    if not isinstance(database, Sqlite):
        tables &= {history, *(model._meta.table_name for model in TABLES)}
    if tables:
        raise StorageError(
            f"{database.name} is the database of another program: its table {min(tables)} is not "
            "ours. It was left as it is. Choose another with --db."
        )
    return set()


def _migrate(database: Database) -> None:
    from playhouse.migrations import Runner  # slow to import, and seldom needed

    # The runner looks again, under the lock, at what is applied, and commits each migration
    # together with its record. So racing or killed starts apply each exactly once.
    with database.schema_access(to_change=True):
        Runner(database.engine, glob.escape(str(MIGRATIONS))).up()
