"""What visits have found, by URL, and when each website may be asked again."""

from collections.abc import Collection

import msgspec
from msgspec import Struct
from peewee import SQL, fn

from scrape_yp.db.engine.connection import Database
from scrape_yp.db.engine.dialect import among
from scrape_yp.db.engine.statement import Parameter, Statement, parameters, upsert
from scrape_yp.db.models import Target, Website
from scrape_yp.db.queue.job_targets import WAITED_FOR
from scrape_yp.db.records import Claim
from scrape_yp.leads.company import Finding, WebsiteStatus

read_finding = msgspec.json.Decoder(Finding).decode

_FINDINGS = Statement(
    Website.select(Website.url, Website.finding).where(among(Website.url, "urls"))
)
_ANY = Statement(Website.select(Website.url).limit(1))
_SAVE = upsert(Website)
_COUNTS = Website.select(Website.status, fn.COUNT(SQL("*")), fn.COUNT(Website.email)).group_by(
    Website.status
)
_OF_ALL = Statement(_COUNTS)
_OF_JOB = Statement(_COUNTS.where(Website.url.in_(Target.select(Target.path).where(WAITED_FOR))))
_LATEST_LIVE = Statement(
    Website.select(Website.url)
    .where(Website.status == WebsiteStatus.LIVE)
    .order_by(Website.visited_at.desc())
    .limit(1)
)
# A finished target has no other use for `not_before`.
_REST = Statement(Target.update(**parameters("not_before")).where(Target.id == Parameter("id")))
_LATEST_REST = Statement(
    Target.select(Target.not_before, Target.finished_at)
    .where(Target.host == Parameter("host"))
    .order_by(Target.not_before.desc())
    .limit(1)
)


class Totals(Struct, frozen=True):
    statuses: dict[str, int]
    with_email: int

    @property
    def visited(self) -> int:
        return sum(self.statuses.values())


def findings(database: Database, urls: Collection[str]) -> dict[str, Finding]:
    rows = database.rows(_FINDINGS, urls=list(urls)) if urls else []
    return {url: read_finding(finding) for url, finding in rows}


def save(database: Database, claim: Claim, found: Finding, taken: Finding, rest: float) -> None:
    """Store what a visit `found`, and that its host is to be left alone for `rest` seconds.

    Part of a checkpoint. `taken` is the part that a business accepted, which the totals count.
    """
    now = database.now()
    database.change(
        _SAVE,
        url=claim.path,
        status=taken.status,
        email=next(iter(taken.emails), None),
        finding=msgspec.json.encode(found).decode(),
        visited_at=now,
    )
    database.change(_REST, id=claim.id, not_before=now + rest)


def rest_left(database: Database, claim: Claim) -> float:
    """The seconds that the claim's host still wants us to wait, after a visit from any machine."""
    now = database.now()
    rests = database.rows(_LATEST_REST, host=claim.host)
    return max([0.0, *(until - max(now, since or now) for until, since in rests)])


def has_any(database: Database) -> bool:
    return bool(database.rows(_ANY))


def totals(database: Database | None, job_id: int | None = None) -> Totals:
    """What the visits found: all of them, or those that the job asked for."""
    statement = _OF_ALL if job_id is None else _OF_JOB
    rows = database.rows(statement, job=job_id) if database else []
    counts = {status: count for status, count, _ in rows}
    statuses = {status.value: counts.get(status, 0) for status in WebsiteStatus}
    return Totals(statuses, sum(with_email for *_, with_email in rows))


def latest_live(database: Database) -> str | None:
    url: str | None = database.value(_LATEST_LIVE)
    return url
