"""What the drill watches in a crawl that it is attacking. The product uses none of this."""

from peewee import fn

from scrape_yp.db.engine.connection import Database
from scrape_yp.db.engine.statement import Parameter, Statement
from scrape_yp.db.models import Target, Worker
from scrape_yp.db.records import Source, Status

_CLAIM_OF = Statement(
    Target.select(Target.id, Target.claim_token)
    .join(Worker, on=Worker.id == Target.claimed_by)
    .where(Target.status == Status.IN_PROGRESS, Worker.pid == Parameter("pid"))
)
_MOVED_ON = Statement(
    Target.select(Target.id).where(
        Target.id == Parameter("id"),
        (Target.status != Status.PLANNED)
        | (Parameter("frozen") & (Target.source == Source.WEBSITE)),
        fn.COALESCE(Target.claim_token, "") != Parameter("token"),
    )
)


def claim_of(database: Database, pid: int) -> tuple[int, str] | None:
    """The target's id and the token of the claim that a process holds."""
    return next(iter(database.rows(_CLAIM_OF, pid=pid)), None)


def has_moved_on(database: Database, target_id: int, token: str, *, frozen: bool = False) -> bool:
    """Whether the target has been claimed anew, or has ended, since it had this token.

    While the visitor is `frozen`, nobody else can claim a website: it is enough that it was reaped.
    """
    return database.value(_MOVED_ON, id=target_id, token=token, frozen=frozen) is not None
