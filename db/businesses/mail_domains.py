"""What DNS has said of each e-mail domain. Lists apply it as they are read."""

from collections.abc import Collection, Mapping, Sequence

from scrape_yp.db.engine.connection import Database, batches
from scrape_yp.db.engine.dialect import among
from scrape_yp.db.engine.statement import Parameter, Statement, upsert
from scrape_yp.db.models import MailDomain
from scrape_yp.leads.mailing import EmailStatus

_GOOD_FOR = 7 * 86400

_THESE = among(MailDomain.domain, "domains")
_STATUSES = Statement(MailDomain.select(MailDomain.domain, MailDomain.status).where(_THESE))
_SETTLED = Statement(
    MailDomain.select(MailDomain.domain).where(
        _THESE,
        MailDomain.checked_at >= Parameter("since"),
        (MailDomain.status != EmailStatus.UNKNOWN) | (MailDomain.checked_at >= Parameter("began")),
    )
)
_WITH_STATUS = MailDomain.select(MailDomain.domain).where(MailDomain.status == Parameter("status"))
_ALL_WITH_STATUS = Statement(_WITH_STATUS)
_LATEST = Statement(_WITH_STATUS.order_by(MailDomain.checked_at.desc()).limit(Parameter("most")))
_SAVE = upsert(MailDomain)


def statuses(database: Database, domains: Collection[str]) -> dict[str, str]:
    return dict(database.rows(_STATUSES, domains=list(domains))) if domains else {}


def dead(database: Database) -> set[str]:
    return set(database.column(_ALL_WITH_STATUS, status=EmailStatus.DEAD))


def latest_working(database: Database, most: int) -> list[str]:
    return database.column(_LATEST, status=EmailStatus.OK, most=most)


def due(database: Database, domains: Sequence[str], began: float) -> list[str]:
    """The domains that need a look-up in a run that `began` at this time.

    Those are the ones with no answer from the past week, unless this run has asked already.
    """
    times = {"since": began - _GOOD_FOR, "began": began}
    settled = {
        domain
        for batch in batches(domains)
        for domain in database.column(_SETTLED, domains=list(batch), **times)
    }
    return [domain for domain in domains if domain not in settled]


def save(database: Database, found: Mapping[str, EmailStatus]) -> None:
    """Store what DNS said. A look-up that got no answer does not replace an earlier answer."""
    with database.write():
        now, earlier = database.now(), statuses(database, found)
        rows = (
            {"domain": domain, "status": status, "checked_at": now}
            for domain, status in found.items()
            if status != EmailStatus.UNKNOWN or earlier.get(domain, status) == status
        )
        database.change_many(_SAVE, rows)
