"""Choosing each request of a crawl that has a `--limit`, so that it makes as few as it can.

Such a crawl has one worker for the directory, so no other request is under way when it chooses.
"""

from dataclasses import replace

from peewee import SQL, fn

from scrape_yp.db.engine.dialect import among
from scrape_yp.db.engine.statement import Statement
from scrape_yp.db.jobs import jobs, runs
from scrape_yp.db.lists import exclusions
from scrape_yp.db.lists.choice import Choice, choose
from scrape_yp.db.lists.conditions import IS_OVERTURES
from scrape_yp.db.models import CompanyRow, Target
from scrape_yp.db.queue import counters, job_targets
from scrape_yp.db.queue.claim_order import Line
from scrape_yp.db.queue.claims import Queue
from scrape_yp.db.records import UNFINISHED, Claim, Kind, Source
from scrape_yp.leads.filters import Filter

_COUNT = fn.COUNT(SQL("*"))
_LEADS = CompanyRow.select().where(among(CompanyRow.id, "leads"))
_THEIR_PAGES = Target.ypid.in_(_LEADS.select(CompanyRow.ypid))
_THEIR_WEBSITES = Target.path.in_(_LEADS.select(CompanyRow.website))
_WITHOUT_PAGE = Statement(
    _LEADS.select(_COUNT).where(CompanyRow.detailed_at.is_null(), ~IS_OVERTURES)
)
_LISTS = Target.select(fn.SUM(Target.page_current)).where(
    Target.kind == Kind.SEARCH, Target.source == Source.YELLOWPAGES
)


class GoalReached(Exception):
    """Enough businesses pass the filters, and each has had its follow-ups."""


class Goal:
    """Picks claims until `filters.limit` businesses pass the filters, within their job if any."""

    def __init__(self, queue: Queue, run_id: int, filters: Filter) -> None:
        self._queue, self._database, self._run_id = queue, queue.database, run_id
        lists = (exclusions.with_keys(queue.database, each) for each in filters.exclude)
        self._filters = replace(filters, exclude=tuple(lists))
        job = self._job = filters.job.id if filters.job else None
        self._searches = None if job is None else jobs.search_ids(queue.database, job)
        self._counted_at, self._leads = -1, Choice()

        order = queue.order
        unfinished = order.ours.where(Target.status.in_(UNFINISHED))
        first_tries = Target.source == Source.WEBSITE, Target.failures == 0
        self._visits = Statement(unfinished.select(_COUNT).where(*first_tries).limit(None))
        self._follow_ups = Statement(unfinished.where(_THEIR_PAGES | _THEIR_WEBSITES))
        self._lists_read = Statement(
            _LISTS if job is None else _LISTS.where(job_targets.WAITED_FOR)
        )
        self._lists = Line(order.due.where(Target.kind == Kind.SEARCH))
        self._pages = Line(order.due.where(Target.kind == Kind.DETAIL))
        self._their_pages = Line(order.due.where(_THEIR_PAGES))

    def claim(self) -> Claim | None:
        """The target of the next request, or None if it is better to wait."""
        database, queue, limit = self._database, self._queue, self._filters.limit or 0
        if queue.order.is_overture_next():
            return None
        # Read before the count, so that a visit which ends in between is not missed by both.
        visits = database.value(self._visits)
        chosen = self._count()
        leads = list(chosen.ids)
        if len(leads) == limit:
            if not database.rows(self._follow_ups, leads=chosen.listing_ids):
                raise GoalReached
            return queue.claim_from(self._their_pages, leads=chosen.listing_ids)
        # A business's own page gives one lead at most. So a list that, with the websites on it,
        # gives one or more is the better buy.
        lists = database.value(self._lists_read, job=self._job) or 0
        for_free = database.value(_WITHOUT_PAGE, leads=leads)
        if len(leads) + visits >= limit or for_free < lists <= for_free + visits:
            return None  # the visits will tell
        first, then = (self._lists, self._pages)[:: 1 if for_free >= lists else -1]
        return queue.claim_from(first) or queue.claim_from(then)

    def _count(self) -> Choice:
        database = self._database
        if (saved := counters.work_saved(database)) != self._counted_at:
            leads = choose(database, self._searches, self._filters)
            if len(leads.ids) != len(self._leads.ids):
                runs.note_reached(database, self._run_id, len(leads.ids))
            self._counted_at, self._leads = saved, leads
        return self._leads
