"""Opening the two things that all processes share: the database and the host's gate."""

import time

from db.connection import Database
from db.errors import DatabaseBusy
from db.schema import open_database
from scrape_yp.resilience import RetryPolicy, retry_with_backoff
from scrape_yp.resilience.gate import HostGate, current
from scrape_yp.resilience.gate_state import GatePolicy, GateState
from scrape_yp.resilience.token_store import TokenStore, peek
from scrape_yp.settings import Settings


# SQLite does not wait for its own lock while another process turns a new file to WAL mode.
@retry_with_backoff(policy=RetryPolicy(max_attempts=4, base_delay=0.05), on=DatabaseBusy)
def connect(settings: Settings, patience: float | None) -> Database:
    return open_database(settings.database, patience)


def open_gate(settings: Settings, patience: float | None) -> HostGate:
    store = TokenStore(settings.token_folder, patience)
    return HostGate(store, settings.host, GatePolicy.from_settings(settings))


def gate_state(settings: Settings, host: str | None = None) -> GateState:
    """A look at a host's gate as it stands now, which takes no lock and changes nothing."""
    stored = peek(settings.token_folder, host or settings.host)
    return current(stored, GatePolicy.from_settings(settings), time.time())
