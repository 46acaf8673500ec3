"""Opening the two things that all processes share: the database and the host's gate."""

from importlib.util import find_spec
from typing import TYPE_CHECKING

from db.connection import Database
from db.errors import DatabaseAway, DatabaseBusy
from db.schema import migrated
from db.sqlite import Sqlite
from scrape_yp.errors import InputError
from scrape_yp.resilience import RetryPolicy, retry_with_backoff
from scrape_yp.resilience.gate import HostGate
from scrape_yp.resilience.gate_state import GatePolicy
from scrape_yp.resilience.stores import RowStore, TokenStore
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


def open_gate(
    settings: Settings, database: Database | None, patience: float | None, host: str | None = None
) -> HostGate:
    """With SQLite the gate is in files, and `database` is not needed."""
    if settings.on_server:
        assert database is not None
        store: RowStore | TokenStore = RowStore(database)
    else:
        store = TokenStore(settings.token_folder, patience)
    return HostGate(store, host or settings.host, GatePolicy.from_settings(settings))
