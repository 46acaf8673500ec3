"""How many targets stand where, and how many pages they have left."""

import collections
import math
from collections.abc import Iterable
from typing import Any, NamedTuple

from peewee import SQL, Case, Select, fn

from scrape_yp.db.engine.connection import Database, Row
from scrape_yp.db.engine.dialect import among, greatest, least
from scrape_yp.db.engine.statement import Parameter, Statement
from scrape_yp.db.models import JobTarget, Target
from scrape_yp.db.queue import job_targets
from scrape_yp.db.records import GIVEN_UP, UNFINISHED, FollowUp, Kind, Outcome, Source, Status
from scrape_yp.db.reports.overview import Ids

CUT = (Outcome.CAPPED, Outcome.REMOVED)  # done, before the end of the list

# Guesses, which the plan of a job and its time left share.
USUAL_PAGES = 5  # for a search that is not yet open, until some have finished
PAGES_TO_THE_EDGE = 2.5  # for a search that stops at its town's edge, with its share of the checks
OWN_BUSINESSES = 20  # the new businesses that such a search usually finds
_OF_OVERTURE = 0.05  # requests' worth of time for a search of Overture, as they share a pass
# The share of businesses whose page is read: with `EMAILS`, those whose website gives no address.
PAGES_A_BUSINESS = {FollowUp.DETAILS: 1.0, FollowUp.EMAILS: 0.7}

# An average over a million searches is slow, so it is taken over a sample of about `_SAMPLE`. Each
# id falls into one of `_BUCKETS` buckets, and the sample is as many of the first as that takes.
_SAMPLE = 10_000
_BUCKETS = 1009  # a prime, so that the sample follows no pattern of categories and places
_BUCKET = Target.id - Target.id / _BUCKETS * _BUCKETS  # the remainder: peewee takes % for LIKE


class Statuses(dict[Status, int]):
    """A count for every status."""

    @property
    def total(self) -> int:
        return sum(self.values())

    @property
    def unfinished(self) -> int:
        return sum(self[status] for status in UNFINISHED)

    @property
    def given_up(self) -> int:
        return sum(self[status] for status in GIVEN_UP)


class _Count(NamedTuple):
    status: str
    outcome: str | None
    kind: str
    targets: int


class Census:
    def __init__(self, rows: Iterable[Row] = ()) -> None:
        self.counts = list(map(_Count._make, rows))
        self.targets = self._statuses(*Kind)
        self.searches = self._statuses(Kind.SEARCH)
        self.details = self._statuses(Kind.DETAIL)
        self.websites = self._statuses(Kind.WEBSITE)

    @property
    def outcomes(self) -> dict[Outcome, int]:
        """How many targets ended with each outcome that occurs."""
        totals: collections.Counter[str | None] = collections.Counter()
        for count in self.counts:
            totals[count.outcome] += count.targets
        return {outcome: totals[outcome] for outcome in Outcome if totals[outcome]}

    @property
    def cut(self) -> int:
        return sum(self.outcomes.get(outcome, 0) for outcome in CUT)

    def _statuses(self, *kinds: Kind) -> Statuses:
        totals = Statuses(dict.fromkeys(Status, 0))
        for count in self.counts:
            totals[Status(count.status)] += count.targets if count.kind in kinds else 0
        return totals


def _mean(value: Any, outcome: Any) -> Statement:
    """A query for the mean of `value` over a sample of the searches with this outcome.

    Its parameters are their `status`, and how many `buckets` the sample has.
    """
    state = Target.status == Parameter("status"), outcome, Target.kind == Kind.SEARCH
    return Statement(Target.select(fn.AVG(value)).where(*state, Parameter("buckets") > _BUCKET))


def _count(status: Status, outcome: Outcome | None, kind: Kind) -> Any:
    state = Target.status == status, Target.outcome == outcome, Target.kind == kind
    return Target.select(fn.COUNT(SQL("*"))).where(*state)


_UNDER_WAY = [(status, None) for status in UNFINISHED]
_ENDED = [(outcome.status, outcome) for outcome in Outcome]
_STATES = [
    *((*state, kind) for state in (*_UNDER_WAY, *_ENDED) for kind in (Kind.SEARCH, Kind.DETAIL)),
    *((*state, Kind.WEBSITE) for state in (*_UNDER_WAY, (Status.DONE, Outcome.COMPLETE))),
]
_STATE = (Target.status, Target.outcome, Target.kind)

# Counting each state's stretch of the index takes half as long as grouping the same rows.
_OF_ALL = Statement(Select(columns=[_count(*state) for state in _STATES]))
_BY_STATE = Target.select(*_STATE, fn.COUNT(SQL("*"))).group_by(*_STATE)
_OF_SOME = Statement(_BY_STATE.where(among(Target.id, "ids")))
_OF_JOB = Statement(_BY_STATE.where(job_targets.WAITED_FOR))

_STOPS_AT_EDGE = Target.edge.is_null(False) & ~Target.is_a_check
_PAGES = fn.COALESCE(
    Case(None, [(_STOPS_AT_EDGE, PAGES_TO_THE_EDGE)]),
    (Target.site_total + Parameter("size") - 1) / Parameter("size"),
    Parameter("usual"),
)
_LISTS_LEFT = greatest(least(Target.page_target, _PAGES) - Target.page_current, 1)
_BUSINESSES_LEFT = Case(
    None,
    [
        (Target.reading_number > 0, 0),  # nearly all that it lists again are stored already
        (Target.edge.is_null(), _LISTS_LEFT * Parameter("size")),
        (Target.page_current == 0, OWN_BUSINESSES),
    ],
    0,
)
_SHARES = [(getattr(JobTarget, lookup), share) for lookup, share in PAGES_A_BUSINESS.items()]
_PAGES_EACH = JobTarget.select(fn.COALESCE(fn.MAX(Case(None, _SHARES, 0)), 0)).where(
    JobTarget.target_id == Target.id
)
_OF_DIRECTORY = Target.source == Source.YELLOWPAGES


def _left(pages_each: Any) -> Any:
    """A search's remaining work, in requests to the directory or their equivalent in time."""
    return Case(None, [(_OF_DIRECTORY, _LISTS_LEFT + _BUSINESSES_LEFT * pages_each)], _OF_OVERTURE)


_MEAN_SAVED = _mean(
    Case(None, [(_OF_DIRECTORY, greatest(Target.page_current, 1))]),
    Target.outcome == Parameter("outcome"),
)
_MEAN_LEFT = _mean(_left(_PAGES_EACH), Target.outcome.is_null())
_MEAN_LEFT_OF_JOB = _mean(
    _left(_PAGES_EACH.where(JobTarget.job_id == Parameter("job"))),
    Target.outcome.is_null() & job_targets.WAITED_FOR,
)
_PAGES_OF_JOB = Statement(
    Target.select(fn.SUM(Target.page_current)).where(
        job_targets.WAITED_FOR, _OF_DIRECTORY, Target.saved_at >= Parameter("since")
    )
)


def take(database: Database, ids: Ids = None) -> Census:
    """Count all targets, or only these."""
    if ids is not None:
        return Census(database.rows(_OF_SOME, ids=list(ids)))
    (totals,) = database.rows(_OF_ALL)
    return Census((*state, n) for state, n in zip(_STATES, totals, strict=True) if n)


def of_job(database: Database, job_id: int) -> Census:
    return Census(database.rows(_OF_JOB, job=job_id))


def pages_of_job(database: Database, job_id: int, since: float) -> int:
    """The directory pages read by those of the job's targets that have saved one `since`."""
    return int(database.value(_PAGES_OF_JOB, job=job_id, since=since) or 0)


def usual_pages(database: Database, everything: Census) -> int | None:
    """The mean number of pages of the searches that are done, or None if none is."""
    done = everything.searches[Status.DONE]
    return round(_total(database, everything, _MEAN_SAVED, (Status.DONE,)) / done) if done else None


def pages_left(
    database: Database, census: Census, job_id: int | None, page_size: int, usual: int
) -> int:
    """An estimate of the pages left, from the census of all targets or of one job's."""
    mean = _MEAN_LEFT_OF_JOB if job_id else _MEAN_LEFT
    lists = _total(database, census, mean, UNFINISHED, job=job_id, size=page_size, usual=usual)
    return max(round(lists), bool(lists)) + census.details.unfinished


def _total(
    database: Database,
    census: Census,
    mean: Statement,
    statuses: tuple[Status, ...],
    **values: object,
) -> float:
    pages = 0.0
    for status, outcome, kind, targets in census.counts:
        if kind == Kind.SEARCH and status in statuses:
            # With few searches, this takes every bucket.
            buckets = math.ceil(_BUCKETS * _SAMPLE / targets)
            each = database.value(mean, status=status, outcome=outcome, buckets=buckets, **values)
            pages += targets * float(each or 0)
    return pages
