"""Opening the database that the settings name."""

from importlib.util import find_spec
from typing import TYPE_CHECKING

from db.connection import Database
from db.errors import DatabaseAway, DatabaseBusy
from db.schema import migrated
from db.sqlite import Sqlite
from scrape_yp.errors import InputError
from scrape_yp.resilience import RetryPolicy, retry_with_backoff
from scrape_yp.settings import Settings

if TYPE_CHECKING:
    from db.postgres import Postgres

# SQLite does not wait for its own lock while another process turns a new file to WAL mode, and a
# server may be restarting.
_OPENING = RetryPolicy(max_attempts=6, base_delay=0.1)


@retry_with_backoff(policy=_OPENING, on=(DatabaseBusy, DatabaseAway))
def connect(settings: Settings, patience: float | None) -> Database:
    """Open the database, making or migrating it if need be."""
    return migrated(attach(settings, patience))


def may_exist(settings: Settings) -> bool:
    """False if connecting would make a new file."""
    return settings.on_server or settings.database.exists()


def attach(settings: Settings, patience: float | None) -> Database:
    """A further connection to a database that is known to be ready."""
    if settings.on_server:
        return attach_server(settings, patience)
    return Sqlite(settings.database, patience)


def attach_server(settings: Settings, patience: float | None) -> "Postgres":
    if not find_spec("psycopg"):
        raise InputError('PostgreSQL needs the psycopg driver: pip install "psycopg[binary]"')
    from db.postgres import Postgres

    # Well inside a lease, so that nobody loses a claim while waiting behind a frozen client.
    return Postgres(settings.db, settings.database_name, patience, settings.lease_timeout / 3)
