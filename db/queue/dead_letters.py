"""A target's error history, and its *dead letter*: the record of why it was given up.

The writes here run inside the caller's transaction.
"""

import json
from dataclasses import asdict, dataclass

from peewee import fn

from scrape_yp.db.engine.connection import Database
from scrape_yp.db.engine.dialect import among
from scrape_yp.db.engine.statement import Parameter, Statement, parameters
from scrape_yp.db.models import DeadLetter, Target
from scrape_yp.db.records import Outcome

HISTORY_KEPT = 20
PAGES_KEPT = 100
PAGE_BYTES_KEPT = 500_000


@dataclass(frozen=True, slots=True)
class PastError:
    at: float
    page: int
    error: str


_THIS = Target.id == Parameter("id")
_HISTORY = Statement(Target.select(Target.errors, Target.page_current).where(_THIS))
_SET_HISTORY = Statement(Target.update(**parameters("errors", "last_error")).where(_THIS))
_POST = Statement(
    DeadLetter.insert(
        target_id=Parameter("id"),
        errors=Target.select(Target.errors).where(_THIS),
        **parameters("outcome", "page", "created_at"),
    )
)
DROP = Statement(DeadLetter.delete().where(among(DeadLetter.target_id, "ids")))
_PAGE = Statement(DeadLetter.select(DeadLetter.page).where(DeadLetter.target_id == Parameter("id")))
_DROP_OLD_PAGE = Statement(
    DeadLetter.update(page=None).where(
        DeadLetter.id == DeadLetter.select(fn.MAX(DeadLetter.id) - PAGES_KEPT)
    )
)


def history(stored: str | None) -> tuple[PastError, ...]:
    return tuple(PastError(**entry) for entry in json.loads(stored or "[]"))


def page(database: Database, target_id: int) -> bytes | None:
    kept: bytes | None = database.value(_PAGE, id=target_id)
    return kept


def note_error(database: Database, target_id: int, error: str) -> None:
    ((stored, page_current),) = database.rows(_HISTORY, id=target_id)
    errors = (*history(stored), PastError(database.now(), page_current + 1, error))
    kept = json.dumps([asdict(entry) for entry in errors[-HISTORY_KEPT:]])
    database.change(_SET_HISTORY, id=target_id, errors=kept, last_error=error)


def post(database: Database, target_id: int, outcome: Outcome, page: bytes | None) -> None:
    """Write a target's dead letter. Call `note_error` first, since it copies the history."""
    kept = page[:PAGE_BYTES_KEPT] if page else None
    database.change(_POST, id=target_id, outcome=outcome, page=kept, created_at=database.now())
    database.change(_DROP_OLD_PAGE)
