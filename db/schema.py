"""Opening a database: making it, bringing it up to date, or refusing it."""

import glob
from contextlib import ExitStack
from pathlib import Path

from db.connection import Database
from db.errors import StorageError, explained
from db.models import Migration
from db.statement import Statement

MIGRATIONS = Path(__file__).with_name("migrations")

_APPLIED = Statement(Migration.select(Migration.name))


def open_database(path: Path, patience: float | None) -> Database:
    """Connect to `path`, creating it and applying any migrations that it lacks."""
    with explained(path):
        path.parent.mkdir(parents=True, exist_ok=True)
    with ExitStack() as on_error:
        database = on_error.enter_context(Database(path, patience))
        with explained(path):
            if _lacks_migrations(database):
                _migrate(database)
        on_error.pop_all()
    return database


def _lacks_migrations(database: Database) -> bool:
    tables = database.engine.get_tables()
    if not tables:
        return True
    if "schema_migration" not in tables:
        raise StorageError(
            f"{database.path} is the database of another program. It was left as it is. Choose "
            "another file with --db."
        )
    applied = {name for (name,) in database.rows(_APPLIED)}
    known = {file.stem for file in MIGRATIONS.iterdir() if file.match("[0-9]*.py")}
    if newer := applied - known:
        raise StorageError(
            f"{database.path} was written by a newer release (it has migration {max(newer)}). "
            "It was left as it is. Upgrade scrape-yp to open it."
        )
    return applied != known


def _migrate(database: Database) -> None:
    from playhouse.migrations import Runner  # slow to import, and seldom needed

    # The runner looks again, under the lock, at what is applied, and commits each migration
    # together with its record. So racing or killed starts apply each exactly once.
    with database.lock.held():
        database.engine.pragma("journal_mode", "wal")
        Runner(database.engine, glob.escape(str(MIGRATIONS))).up()
