"""Which target a worker takes next.

The searches of the job that was started last go first, then its business pages, then other jobs'
work. Since all draw on one budget, work also waits while what outranks it is running: idle workers
would otherwise spend most of the requests on it. Websites have a line of their own, and so has
Overture.
"""

from collections.abc import Collection
from typing import Any

from peewee import SQL, Case, fn

from scrape_yp.db.engine.connection import Database
from scrape_yp.db.engine.dialect import among, locking, one_of
from scrape_yp.db.engine.statement import Parameter, Statement
from scrape_yp.db.models import JobTarget, Target
from scrape_yp.db.queue.state_columns import DETAIL_PRIORITY, LAST_PRIORITY, SEARCH_PRIORITY
from scrape_yp.db.records import UNFINISHED, Claim, Kind, Scope, Source, Status

_Running = Target.alias()
_RUNNING = (_Running.status == Status.IN_PROGRESS) & (_Running.source == Source.YELLOWPAGES)
_SEARCH_RUNNING = fn.EXISTS(
    _Running.select(_Running.id).where(_RUNNING, _Running.kind == Kind.SEARCH)
)
# The highest priority among jobs' running targets. One that is failing does not count, since it
# would hold up all the rest.
_TOP_NAMED_RUNNING = _Running.select(fn.MAX(_Running.priority)).where(
    _RUNNING, _Running.priority > SEARCH_PRIORITY, _Running.failures == 0
)
_LOWEST_PRIORITY = fn.COALESCE(
    _TOP_NAMED_RUNNING, Case(None, [(_SEARCH_RUNNING, DETAIL_PRIORITY + 1)], LAST_PRIORITY)
)
_ANY_SEARCH = (Target.priority > DETAIL_PRIORITY) & (Target.kind == Kind.SEARCH)
_TOP_NAMED = Statement(_TOP_NAMED_RUNNING)
# Untried, or last failed before the host's latest good page.
_WORTH_A_TRY = fn.COALESCE(Target.good_pages_at_failure, -1) != Parameter("good_pages")
_BEING_VISITED = Statement(
    Target.select(Target.host).where(
        Target.status == Status.IN_PROGRESS, Target.source == Source.WEBSITE
    )
)


class Line:
    """The targets that are due and meet some conditions, in the order that they are claimed."""

    def __init__(self, due: Any) -> None:
        self._any = Statement(due)
        self._first_worth_a_try = Statement(locking(due.where(_WORTH_A_TRY), skip_locked=True))
        self._first = Statement(locking(due, skip_locked=True))

    def has_any(self, database: Database, **values: object) -> bool:
        return database.value(self._any, now=database.now(), **values) is not None

    def first(self, database: Database, **values: object) -> int | None:
        """The id of the first target, locked until the commit. Call it inside a write."""
        target_id: int | None = database.value(self._first_worth_a_try, **values)
        return target_id or database.value(self._first, **values)


class ClaimOrder:
    """The order of claims among these sources' targets or, with a `scope`, among one job's."""

    def __init__(
        self, database: Database, scope: Scope | None, sources: Collection[Source] = tuple(Source)
    ) -> None:
        self._database = database
        self.sources = sources
        in_scope = Target.select(Target.id).limit(1)
        if scope:  # the bound on the priority spares a walk through all the older jobs' targets
            links = JobTarget.select(JobTarget.job_id).where(JobTarget.job_id == scope.job_id)
            in_scope = in_scope.where(
                Target.priority >= scope.rank + LAST_PRIORITY,
                fn.EXISTS(links.where(JobTarget.target_id == Target.id)),
            )
        if scope and scope.only:
            in_scope = in_scope.where(one_of(Target.id, scope.only) | (Target.id > scope.newest))
        self.ours = in_scope.where(Target.source.in_(list(sources)))

        # These queries name their sources once. Given `ours` and one source, SQLite would walk
        # through all the targets of the others.
        def due_of(source: Source) -> Any:
            return in_scope.where(
                Target.source == source if source in sources else SQL("1 = 0"),
                Target.status == Status.PLANNED,
                Target.not_before <= Parameter("now"),
            )

        in_order = Target.priority.desc(), Target.not_before.desc(), Target.id
        self.due = due_of(Source.YELLOWPAGES).order_by(*in_order)
        self.in_turn = Line(self.due.where(Target.priority >= _LOWEST_PRIORITY))
        self.out_of_turn = Line(self.due.where(_ANY_SEARCH))  # even while higher work is running
        self._due_above = Line(self.due.where(Target.priority > Parameter("priority")))
        unfinished = in_scope.where(Target.status.in_(UNFINISHED), among(Target.source, "sources"))
        self._unfinished = Statement(unfinished)
        self._untried = Statement(unfinished.where(Target.good_pages_at_failure.is_null()))
        self._overture_is_next = Statement(unfinished.where(Target.failures == 0))
        of_overture = due_of(Source.OVERTURE).order_by(Target.id)
        self._of_overture = Statement(of_overture.limit(Parameter("most")))
        websites = due_of(Source.WEBSITE).where(~among(Target.host, "busy")).order_by(*in_order)
        self._websites = Statement(websites.select_extend(Target.host).limit(Parameter("most")))

    def has_unfinished(self, *sources: Source) -> bool:
        """Whether these sources, or else any, have work left.

        It is one statement, so that no work can slip between two.
        """
        return self._finds_any(self._unfinished, *(sources or Source))

    def is_overture_next(self) -> bool:
        """Whether the directory should wait for Overture, which can spare it some pages.

        It does not wait for searches of Overture that have failed.
        """
        return self._finds_any(self._overture_is_next, Source.OVERTURE)

    def overture_searches(self, most: int) -> list[int]:
        return self._database.column(self._of_overture, now=self._database.now(), most=most)

    def visits(self, at_once: int) -> list[int]:
        """The websites to visit now: `at_once` in all, and one on a host, across all machines."""
        database = self._database
        now, busy = database.now(), database.column(_BEING_VISITED)
        chosen: dict[str, int] = {}
        while (room := at_once - len(busy) - len(chosen)) > 0:
            rows = database.rows(self._websites, now=now, busy=[*busy, *chosen], most=room)
            for target_id, host in rows:
                chosen.setdefault(host, target_id)
            if len(rows) < room:
                break
        return list(chosen.values())

    def must_give_way(self, claim: Claim) -> bool:
        """Whether to release the claim after a page, since a later job's work is running or due."""
        database, priority = self._database, max(claim.priority, SEARCH_PRIORITY)
        is_outranked = (database.value(_TOP_NAMED) or 0) > priority
        return is_outranked or self._due_above.has_any(database, priority=priority)

    def has_untried(self) -> bool:
        """Whether some unfinished target has not failed on the page that it is at."""
        return self._finds_any(self._untried, Source.YELLOWPAGES)

    def _finds_any(self, statement: Statement, *sources: Source) -> bool:
        ours = [source for source in sources if source in self.sources]
        return bool(self._database.rows(statement, sources=ours))
