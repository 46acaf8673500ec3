"""Which target a worker takes next.

The searches that a crawl names go first, then their details, then other searches, then other
details. Since all draw on one budget, work also waits while what outranks it is running: idle
workers would otherwise spend most of the requests on it. Websites have a line of their own.
"""

from typing import Any

from peewee import Case, fn

from scrape_yp.db.connection import Database
from scrape_yp.db.dialect import among, locking
from scrape_yp.db.models import Target
from scrape_yp.db.records import UNFINISHED, Claim, Kind, Status
from scrape_yp.db.statement import Parameter, Statement
from scrape_yp.db.transitions import DETAIL_PRIORITY, IS_DIRECTORY, IS_WEBSITE, SEARCH_PRIORITY

_Running = Target.alias()
_RUNNING = _Running.status == Status.IN_PROGRESS
_SEARCH_RUNNING = fn.EXISTS(
    _Running.select(_Running.id).where(_RUNNING, _Running.kind == Kind.SEARCH)
)
# Not one that keeps failing, which would hold up all the rest.
_TOP_NAMED_RUNNING = _Running.select(fn.MAX(_Running.priority)).where(
    _RUNNING, _Running.priority > SEARCH_PRIORITY, _Running.failures == 0
)
_LOWEST_PRIORITY = fn.COALESCE(
    _TOP_NAMED_RUNNING, Case(None, [(_SEARCH_RUNNING, DETAIL_PRIORITY + 1)], DETAIL_PRIORITY - 1)
)
_ANY_SEARCH = (Target.priority > DETAIL_PRIORITY) & (Target.kind == Kind.SEARCH)
_TOP_NAMED = Statement(_TOP_NAMED_RUNNING)
# Untried, or last failed before the host's latest good page.
_WORTH_A_TRY = fn.COALESCE(Target.good_pages_at_failure, -1) != Parameter("good_pages")
_BEING_VISITED = Statement(
    Target.select(Target.host).where(Target.status == Status.IN_PROGRESS, IS_WEBSITE)
)


class _Line:
    """The statements about the targets that are due and meet some conditions."""

    def __init__(self, due: Any) -> None:
        self.any = Statement(due)
        self.first_worth_a_try = Statement(locking(due.where(_WORTH_A_TRY), skip_locked=True))
        self.first = Statement(locking(due, skip_locked=True))


class ClaimOrder:
    """Among all targets, or only those that are marked with `scope`.

    With a `ticket`, the supervisor chooses the directory's requests, one at a time.
    """

    def __init__(self, database: Database, scope: str | None, ticket: str | None) -> None:
        self._database = database
        self._needs_ticket = ticket is not None
        one = Target.select(Target.id).limit(1)
        one = one.where(Target.scope == scope) if scope else one
        due = one.where(Target.status == Status.PLANNED, Target.not_before <= Parameter("now"))
        in_order = due.order_by(Target.priority.desc(), Target.not_before.desc(), Target.id)
        self._in_turn = _Line(in_order.where(Target.priority >= _LOWEST_PRIORITY))
        self._out_of_turn = _Line(in_order.where(_ANY_SEARCH))
        if ticket:
            self._in_turn = self._out_of_turn = _Line(in_order.where(Target.ticket == ticket))
        self._due_above = Statement(due.where(Target.priority > Parameter("priority")))
        untried = Target.status.in_(UNFINISHED), Target.good_pages_at_failure.is_null()
        self._untried = Statement(one.where(*untried, IS_DIRECTORY))
        websites = in_order.where(IS_WEBSITE, ~among(Target.host, "busy"))
        self._websites = Statement(websites.select_extend(Target.host).limit(Parameter("most")))

    def any_due(self, *, out_of_turn: bool) -> bool:
        line = self._out_of_turn if out_of_turn else self._in_turn
        return self._database.value(line.any, now=self._database.now()) is not None

    def first(self, now: float, good_pages: int, *, out_of_turn: bool) -> int | None:
        """Inside a write. `out_of_turn` takes a search even while named work is running."""
        line, value = self._out_of_turn if out_of_turn else self._in_turn, self._database.value
        target_id: int | None = value(line.first_worth_a_try, now=now, good_pages=good_pages)
        return target_id or value(line.first, now=now)

    def visits(self, at_once: int) -> list[int]:
        """The websites to visit now: `at_once` in all, and one on a host, across all machines."""
        database = self._database
        now, busy = database.now(), [host for (host,) in database.rows(_BEING_VISITED)]
        chosen: dict[str, int] = {}
        while (room := at_once - len(busy) - len(chosen)) > 0:
            rows = database.rows(self._websites, now=now, busy=[*busy, *chosen], most=room)
            for target_id, host in rows:
                chosen.setdefault(host, target_id)
            if len(rows) < room:
                break
        return list(chosen.values())

    def must_give_way(self, claim: Claim) -> bool:
        """After a page: for want of a ticket, or to named work that is running or waiting."""
        if self._needs_ticket:
            return True
        database, priority = self._database, max(claim.priority, SEARCH_PRIORITY)
        if (database.value(_TOP_NAMED) or 0) > priority:
            return True
        return database.value(self._due_above, now=database.now(), priority=priority) is not None

    def has_untried(self) -> bool:
        """Whether some unfinished target has not failed on the page that it is at."""
        return self._database.value(self._untried) is not None
