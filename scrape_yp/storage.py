"""Opening the database that the settings name."""

import re
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from scrape_yp.db.engine.connection import Database
from scrape_yp.db.engine.schema import Tell, migrated, open_file
from scrape_yp.db.engine.sqlite import Sqlite
from scrape_yp.db.engine.sqlite_files import Files
from scrape_yp.errors import DatabaseAway, DatabaseBusy, InputError, how_to_install
from scrape_yp.resilience import RetryPolicy, retry_with_backoff
from scrape_yp.settings import Settings
from scrape_yp.system.storage_errors import explained

if TYPE_CHECKING:
    from scrape_yp.db.engine.postgres import Postgres

# SQLite does not wait for its own lock while another process turns a new file to WAL mode, and a
# server may be restarting.
_OPENING = RetryPolicy(max_attempts=6, base_delay=0.1)
_MEANT_FOR_A_SERVER = re.compile(
    r"\s*(postgres(ql)?:|(host|hostaddr|port|dbname|user|service|sslmode)\s*=)", re.IGNORECASE
)


@retry_with_backoff(policy=_OPENING, on=(DatabaseBusy, DatabaseAway))
def connect(settings: Settings, patience: float | None, tell: Tell | None = None) -> Database:
    """Open the database, making or migrating it if need be."""
    if settings.on_server:
        return migrated(attach_server(settings, patience), tell)
    return open_file(file_of(settings), patience, tell)


def may_exist(settings: Settings) -> bool:
    """False if connecting would make a new file.

    A write-ahead log without its database counts as existing, so that `connect` can refuse it.
    """
    if settings.on_server:
        return True
    path = file_of(settings)
    with explained(path):
        return path.exists() or Files.of(path).has_log


def file_of(settings: Settings) -> Path:
    if _MEANT_FOR_A_SERVER.match(settings.db):
        raise InputError(
            "db looks like the settings of a PostgreSQL server. Write them as "
            "postgresql://host/name?user=me. If you mean a file of that name, put ./ before it."
        )
    return settings.database


def attach(settings: Settings, patience: float | None) -> Database:
    """A further connection to a database that is known to be ready."""
    if settings.on_server:
        return attach_server(settings, patience)
    return Sqlite(settings.database, patience, create=False)


def attach_server(settings: Settings, patience: float | None) -> "Postgres":
    if not find_spec("psycopg"):
        raise InputError(
            f"PostgreSQL needs the psycopg driver. {how_to_install('psycopg[binary]')}"
        )
    from scrape_yp.db.engine.postgres import Postgres

    # Well inside a lease, so that nobody loses a claim while waiting behind a frozen client.
    return Postgres(settings.db, settings.database_name, patience, settings.lease_timeout / 3)
