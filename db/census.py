"""How many targets stand where, and how many pages they have left."""

import collections
import math
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from peewee import SQL, Case, Select, fn

from scrape_yp.db.connection import Database
from scrape_yp.db.dialect import greatest, least
from scrape_yp.db.models import Target
from scrape_yp.db.overview import IN_SCOPE, Ids
from scrape_yp.db.records import GIVEN_UP, UNFINISHED, Kind, Outcome, Status
from scrape_yp.db.statement import Parameter, Statement

CUT = (Outcome.CAPPED, Outcome.REMOVED)  # done, before the end of the list

# Guesses, for estimates.
LACK_AN_ADDRESS = 0.7  # the share of businesses that have no website, or none with an address
PAGES_TO_THE_EDGE = 2.5  # for a search that stops at its town's edge, with its share of the checks

# An average over a million searches is slow, so it is taken over a sample of about `_SAMPLE`. Each
# id falls into one of `_LOTS` lots, and the sample is as many of the first lots as that takes.
_SAMPLE = 10_000
_LOTS = 1009  # a prime, so that the sample follows no pattern of categories and places
_LOT = Target.id - Target.id / _LOTS * _LOTS  # the remainder: peewee takes % for LIKE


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


@dataclass(frozen=True, slots=True)
class Census:
    counts: list[_Count] = field(default_factory=list)

    @property
    def targets(self) -> Statuses:
        return self._statuses(*Kind)

    @property
    def searches(self) -> Statuses:
        return self._statuses(Kind.SEARCH)

    @property
    def details(self) -> Statuses:
        return self._statuses(Kind.DETAIL)

    @property
    def websites(self) -> Statuses:
        return self._statuses(Kind.WEBSITE)

    @property
    def outcomes(self) -> dict[Outcome, int]:
        """Only those that occur."""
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
    """Over the searches with this outcome and the parameter's status, in the first `lots` lots."""
    state = Target.status == Parameter("status"), outcome, Target.kind == Kind.SEARCH
    return Statement(Target.select(fn.AVG(value)).where(*state, Parameter("lots") > _LOT))


def _lots_to_sample(searches: int) -> int:
    """All of them, if there are few searches."""
    return math.ceil(_LOTS * _SAMPLE / searches)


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
_OF_SOME = Statement(Target.select(*_STATE, fn.COUNT(SQL("*"))).where(IN_SCOPE).group_by(*_STATE))

_PAGES = fn.COALESCE(
    Case(None, [(Target.edge.is_null(False) & ~Target.is_a_check, PAGES_TO_THE_EDGE)]),
    (Target.site_total + Parameter("size") - 1) / Parameter("size"),
    Parameter("usual"),
)
_LEFT = greatest(least(Target.page_target, _PAGES) - Target.page_current, 1)
_REQUESTS_A_PAGE = 1 + Parameter("size") * Case(
    None, [(Target.details.is_null(False), 1.0), (Target.emails.is_null(False), LACK_AN_ADDRESS)], 0
)
_MEAN_SAVED = _mean(greatest(Target.page_current, 1), Target.outcome == Parameter("outcome"))
_MEAN_LEFT = _mean(_LEFT * _REQUESTS_A_PAGE, Target.outcome.is_null())
_MARKED = (Target.scope == Parameter("scope")) & Target.outcome.is_null()
_MEAN_LEFT_OF_MARKED = _mean(_LEFT * _REQUESTS_A_PAGE, _MARKED)
_NOT_DONE = Target.select(Target.id).where(Target.status.in_((*UNFINISHED, *GIVEN_UP)))
_CUT_SHORT = Target.select(Target.id).where(Target.status == Status.DONE, Target.outcome.in_(CUT))
_OF_MARKED = Statement(
    Target.select(*_STATE, fn.COUNT(SQL("*")))
    .where(Target.scope == Parameter("scope"), Target.id.in_(_NOT_DONE + _CUT_SHORT))
    .group_by(*_STATE)
)


def take(database: Database, ids: Ids = None) -> Census:
    """Of all targets, or of these searches and the follow-ups of what they found."""
    if ids is not None:
        return Census([_Count(*row) for row in database.rows(_OF_SOME, ids=list(ids))])
    (totals,) = database.rows(_OF_ALL)
    return Census([_Count(*state, n) for state, n in zip(_STATES, totals, strict=True) if n])


def of_marked(database: Database, scope: str) -> Census:
    """Without those that have come to a good end."""
    return Census([_Count(*row) for row in database.rows(_OF_MARKED, scope=scope)])


def usual_pages(database: Database, everything: Census) -> int | None:
    """Of the searches that are done, if any is."""
    done = everything.searches[Status.DONE]
    return round(_total(database, everything, _MEAN_SAVED, (Status.DONE,)) / done) if done else None


def pages_left(
    database: Database, census: Census, scope: str | None, page_size: int, usual: int
) -> int:
    """An estimate, for the census of all targets or of those that are marked with `scope`."""
    mean = _MEAN_LEFT_OF_MARKED if scope else _MEAN_LEFT
    lists = _total(database, census, mean, UNFINISHED, scope=scope, size=page_size, usual=usual)
    return round(lists) + census.details.unfinished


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
            lots = _lots_to_sample(targets)
            each = database.value(mean, status=status, outcome=outcome, lots=lots, **values)
            pages += targets * float(each or 0)
    return pages
