"""Searches that stop at their town's edge, and the check that stopping loses nothing.

Some stopped searches of each category are reopened and read to the end. If one lists the town's
own businesses past the edge, the whole category is. Each decision commits with the page that
called for it, so no kill can come between them.
"""

from collections.abc import Sequence

from msgspec import Struct
from peewee import SQL, Case, fn

from scrape_yp.db.engine.connection import Database
from scrape_yp.db.engine.dialect import among, greatest, least
from scrape_yp.db.engine.statement import Parameter, Statement, parameters
from scrape_yp.db.models import JobTarget, Target, UnorderedCategory
from scrape_yp.db.queue import job_targets
from scrape_yp.db.queue.state_columns import REOPENED
from scrape_yp.db.records import Claim, Outcome

_FIRST_CHECK_AFTER = 5  # stopped searches: enough to choose a cheap one from
_FEWEST_CHECKS, _ANOTHER_EVERY = 2, 40
_ENOUGH_OWN = 5  # so many own businesses would hardly all come first by chance

_OF_CATEGORY = Target.edge == Parameter("edge")
_STOPPED = Target.outcome == Outcome.TOWN_COMPLETE
_READ_THROUGH = (Outcome.COMPLETE, Outcome.CAPPED)
# A town with no business of its own shows nothing about where they are listed.
_PASSED = Target.is_a_check & Target.outcome.in_(_READ_THROUGH) & (Target.own_listed > 0)

_STANDING = Statement(
    Target.select(Target.is_a_check, Target.outcome, fn.COUNT(SQL("*")))
    .where(_OF_CATEGORY)
    .group_by(Target.is_a_check, Target.outcome)
)
_CHECKS_PASSED = Statement(Target.select(fn.COUNT(Target.id)).where(_OF_CATEGORY, _PASSED))
_CARDS_LEFT = fn.COALESCE(Target.site_total, 10**6) - Target.listed
_BEST_CHECK = (
    Target.select(Target.id)
    .where(_OF_CATEGORY, _STOPPED)
    .order_by(
        least(Target.own_listed, _ENOUGH_OWN).desc(),
        # Then the cheapest. Of those with none so far, the first is the largest town.
        Case(None, [(Target.own_listed > 0, _CARDS_LEFT)], 0),
        Target.id,
    )
    .limit(1)
)
_START_CHECK = Statement(
    Target.update(**REOPENED, is_a_check=True)
    .where(Target.id.in_(_BEST_CHECK))
    .returning(Target.id)
)
_JOBS_NAMING = Statement(
    JobTarget.select(JobTarget.job_id).where(
        JobTarget.target_id == Parameter("id"), JobTarget.is_named
    )
)
_REOPEN_CATEGORY = Statement(Target.update(**REOPENED).where(_OF_CATEGORY, _STOPPED))
_FREE_CATEGORY = Statement(Target.update(edge=None).where(_OF_CATEGORY))
_DISTRUST = Statement(
    UnorderedCategory.insert(**parameters("slug", "shown_by")).on_conflict_ignore()
)
_THESE = among(Target.id, "ids")
_FREE = Statement(Target.update(edge=None).where(_THESE, Target.edge.is_null(False)))
_REOPEN_FREED = Statement(Target.update(**REOPENED).where(_THESE, _STOPPED, Target.edge.is_null()))

_UNORDERED = Statement(UnorderedCategory.select(UnorderedCategory.slug, UnorderedCategory.shown_by))
_PAGES = (fn.COALESCE(Target.site_total, 0) + Parameter("size") - 1) / Parameter("size")
_UNREAD = greatest(least(Target.page_target, _PAGES) - Target.page_current, 0)
_SAVINGS = Target.select(
    fn.SUM(Case(None, [(_STOPPED, 1)], 0)),
    fn.SUM(Case(None, [(_STOPPED, _UNREAD)], 0)),
    fn.SUM(Case(None, [(_PASSED, 1)], 0)),
).where(Target.edge.is_null(False))

# For an insert: the `edge` that is asked for, unless its category is known to be out of order.
IF_TRUSTED = fn.NULLIF(
    Parameter("edge"),
    UnorderedCategory.select(UnorderedCategory.slug).where(
        UnorderedCategory.slug == Parameter("edge")
    ),
)


class Savings(Struct, frozen=True):
    stopped: int
    requests: int  # by the site's own counts
    checks_passed: int


def after_end(database: Database, claim: Claim) -> None:
    """Reopen a stopped search as a check of its category, if another check is due.

    Call it in the transaction that ends a search which was claimed with an edge.
    """
    database.change(_REOPEN_FREED, ids=[claim.id])  # in case it lost its edge while in flight
    standing = database.rows(_STANDING, edge=claim.edge)
    stopped = sum(count for _, outcome, count in standing if outcome == Outcome.TOWN_COMPLETE)
    unfinished = {bool(is_a_check) for is_a_check, outcome, _ in standing if outcome is None}
    if not stopped or True in unfinished or (unfinished and stopped < _FIRST_CHECK_AFTER):
        return
    if database.value(_CHECKS_PASSED, edge=claim.edge) < _FEWEST_CHECKS + stopped // _ANOTHER_EVERY:
        check = database.column(_START_CHECK, edge=claim.edge)
        # The check may be another job's search.
        for job_id in database.column(_JOBS_NAMING, id=claim.id):
            job_targets.FOR_THESE.begin(database, job_id, ids=check)


def distrust(database: Database, claim: Claim) -> None:
    """Have all searches of the claim's category read to the end from now on.

    Part of the checkpoint of a page that listed the town's own businesses past its edge.
    """
    if claim.edge:  # unless another page has just done the same
        database.change(_DISTRUST, slug=claim.edge, shown_by=claim.place)
        database.change(_REOPEN_CATEGORY, edge=claim.edge)
        database.change(_FREE_CATEGORY, edge=claim.edge)


def read_to_the_end(database: Database, search_ids: Sequence[int]) -> int:
    """Keep these searches from stopping at the edge. Returns how many stopped ones now go on."""
    _, reopened = database.change_in_batches(search_ids, _FREE, _REOPEN_FREED)
    return reopened


def unordered(database: Database) -> dict[str, str]:
    """For the slug of each category that is out of order, the place that showed it."""
    return dict(database.rows(_UNORDERED))


def savings(database: Database, ids: Sequence[int] | None, page_size: int) -> Savings:
    query = _SAVINGS if ids is None else _SAVINGS.where(_THESE)
    (totals,) = database.rows(Statement(query), ids=list(ids or ()), size=page_size)
    return Savings(*(int(total or 0) for total in totals))
