"""Hosts' gate states, for a database that several machines share. They are opaque text here."""

from scrape_yp.db.engine.connection import Database
from scrape_yp.db.engine.dialect import locking
from scrape_yp.db.engine.statement import Parameter, Statement, parameters
from scrape_yp.db.models import Gate

_STATE = Gate.select(Gate.state).where(Gate.host == Parameter("host"))
_READ = Statement(_STATE)
_LOCK = Statement(locking(_STATE))
_ENSURE = Statement(Gate.insert(**parameters("host")).on_conflict_ignore())
_SAVE = Statement(Gate.update(**parameters("state")).where(Gate.host == Parameter("host")))


def read(database: Database, host: str) -> str | None:
    state: str | None = database.value(_READ, host=host)
    return state


def lock(database: Database, host: str) -> str | None:
    """Inside a write: the host's state, which nobody else can now change until the commit."""
    if not (rows := database.rows(_LOCK, host=host)):
        database.change(_ENSURE, host=host)
        rows = database.rows(_LOCK, host=host)
    state: str | None = rows[0][0]
    return state


def save(database: Database, host: str, state: str) -> None:
    database.change(_SAVE, host=host, state=state)
