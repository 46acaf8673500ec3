"""Which businesses make a list, and what became of each of the others."""

from array import array
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import reduce
from operator import and_, or_
from typing import Any

from scrape_yp.db.engine.connection import Database
from scrape_yp.db.engine.dialect import among
from scrape_yp.db.engine.statement import Statement
from scrape_yp.db.lists import merges
from scrape_yp.db.lists.conditions import IN_SEARCHES, Condition, Judge, Reason
from scrape_yp.db.lists.filtering import CHECKED_COLUMNS, CheckedRow, FilterCheck
from scrape_yp.db.models import CompanyRow
from scrape_yp.leads.filters import Filter
from scrape_yp.leads.lead import website_rank

_Marked = tuple[int, CheckedRow]

_BEYOND = Reason.being("beyond the limit")
_MERGED = Reason("is merged into another row", "are merged into other rows")
_NAMES = {"phone": "a phone", "domain": "a domain", "email": "an e-mail address"}


@dataclass(slots=True)
class LeftOut:
    reason: Reason
    count: int = 0
    in_doubt: int = 0  # of those, how many might pass after a crawl with `look_up`
    look_up: str | None = None


@dataclass(slots=True)
class Choice:
    """Counts are of listings, so that the rows and all that are left out add up to `total`."""

    ids: "array[int]" = field(default_factory=lambda: array("q"))  # a row each, oldest first
    listings: dict[int, list[int]] = field(default_factory=dict)  # of the rows that have several
    left_out: list[LeftOut] = field(default_factory=list)
    gone: int = 0  # of the rows

    @property
    def total(self) -> int:
        return len(self.ids) + sum(each.count for each in self.left_out)

    def cut_to(self, limit: int) -> "Choice":
        """For a list that was put in another order first."""
        beyond = [LeftOut(_BEYOND, len(self.ids) - limit)] if len(self.ids) > limit else []
        return replace(self, ids=self.ids[:limit], left_out=[*self.left_out, *beyond], gone=0)


def choose(
    database: Database, search_ids: Sequence[int] | None, filters: Filter, *within: Any
) -> Choice:
    """Among the businesses that these searches, or any, found, and that meet any `within`."""
    check, scope = FilterCheck(filters), _Scope(database, search_ids, within)
    is_simple = not (filters.compares_businesses or filters.exclude or filters.no_chains)
    choice, failures = _by_sql_alone(scope, check) if is_simple else _in_full(scope, check, filters)
    left_out = [
        LeftOut(c.reason, look_up=c.doubt.look_up if c.doubt else None) for c in check.conditions
    ]
    for marks, count in failures.items():
        first = (marks & -marks).bit_length() - 1
        left_out[first].count += count
        left_out[first].in_doubt += count * (marks >> (len(left_out) + first) & 1)
    choice.left_out = [each for each in (*left_out, *choice.left_out) if each.count]
    return choice


class _Scope:
    def __init__(
        self, database: Database, search_ids: Sequence[int] | None, within: Sequence[Any]
    ) -> None:
        self.database = database
        self._ids = list(search_ids or ())
        self._where = [*within, *([] if search_ids is None else [IN_SEARCHES])]

    def stream(self, query: Any, **values: object) -> Iterator[Any]:
        statement = Statement(query.where(*self._where) if self._where else query)
        return self.database.stream(statement, ids=self._ids, **values)

    def repeated(self, name: str) -> set[str]:
        return {value for (value,) in self.stream(merges.repeated(getattr(CompanyRow, name)))}


def _by_sql_alone(scope: _Scope, check: FilterCheck) -> tuple[Choice, Counter[int]]:
    """Also returns how many of those that failed have each set of marks."""
    choice, failures, failing = Choice(), Counter[int](), check.failing
    query = CompanyRow.select(check.marks_in_sql, CompanyRow.id, CompanyRow.gone_at)
    for marks, id_, gone_at in scope.stream(query.order_by(CompanyRow.id)):
        if marks & failing:
            failures[marks] += 1
        else:
            choice.ids.append(id_)
            choice.gone += gone_at is not None
    return choice, failures


def _in_full(scope: _Scope, check: FilterCheck, filters: Filter) -> tuple[Choice, Counter[int]]:
    """The same, at several times the cost."""
    choice, failures, failing = Choice(), Counter[int](), check.failing
    unique = {name: scope.repeated(name) for name in filters.unique_by or ()}
    repeats = {
        name: LeftOut(Reason.having(f"{_NAMES[name]} that an earlier row has")) for name in unique
    }
    merged, beyond = LeftOut(_MERGED), LeftOut(_BEYOND)
    taken: set[tuple[str, str]] = set()
    for marks, listings in _businesses(scope, check, filters):
        if marks & failing:
            failures[marks] += len(listings)
            continue
        values = [(n, v) for n in unique for g in listings if (v := getattr(g, n)) in unique[n]]
        if values and (known := [name for name, value in values if (name, value) in taken]):
            repeats[known[0]].count += len(listings)
            continue
        taken.update(values)
        if len(choice.ids) == filters.limit:
            beyond.count += len(listings)
            continue
        choice.ids.append(listings[0].id)
        choice.gone += listings[0].gone_at is not None and all(each.gone_at for each in listings)
        if len(listings) > 1:
            choice.listings[listings[0].id] = [row.id for row in listings]
            merged.count += len(listings) - 1
    choice.left_out = [merged, *repeats.values(), beyond]
    return choice, failures


def _businesses(
    scope: _Scope, check: FilterCheck, filters: Filter
) -> Iterator[tuple[int, list[CheckedRow]]]:
    """The marks and the listings of each, by the age of its oldest."""
    marker = check.marker(scope.database, None)
    of_twins = _marks_of_excluded_twins(scope, filters) if filters.merge and filters.exclude else {}
    query = CompanyRow.select(check.marks_in_sql, *CHECKED_COLUMNS).order_by(CompanyRow.id)

    def marked(rows: Iterator[Any]) -> Iterator[_Marked]:
        for values in rows:
            row = CheckedRow._make(values[1:])
            yield values[0] | marker(row) | of_twins.get(row.id, 0), row

    several = {ids[0]: ids for ids in merges.groups(scope.stream)} if filters.merge else {}
    later = [id_ for ids in several.values() for id_ in ids[1:]]
    rows = scope.stream(query.where(among(CompanyRow.id, "later")), later=later)
    waiting = {row.id: (marks, row) for marks, row in marked(rows)}
    for marks, row in marked(scope.stream(query)):
        if row.id in several:
            listings = [(marks, row), *(waiting[id_] for id_ in several[row.id][1:])]
            yield _marks_of(listings, check.conditions), [each for _, each in listings]
        elif row.id not in waiting:
            yield marks, [row]


def _marks_of_excluded_twins(scope: _Scope, filters: Filter) -> dict[int, int]:
    """For each listing that directly matches an excluded one, the marks of that exclusion.

    The excluded one may be anywhere in the database: gone, or found only by other searches.
    """
    database, ids = scope.database, merges.sharing_a_contact(scope.database, scope.stream)
    exclusions_of = FilterCheck(replace(filters, no_chains=False)).marker(database, None)
    query = CompanyRow.select(*CHECKED_COLUMNS).where(among(CompanyRow.id, "ids"))
    by_marks = defaultdict(list)
    for row in map(CheckedRow._make, database.stream(Statement(query), ids=ids)):
        by_marks[exclusions_of(row)].append(row.id)
    others, found = by_marks.pop(0, []), defaultdict[int, int](int)
    for marks, excluded in by_marks.items():
        for id_ in merges.matching_any(database, others, excluded):
            found[id_] |= marks
    return found


def _marks_of(listings: Sequence[_Marked], conditions: Sequence[Condition]) -> int:
    each = [marks for marks, _ in listings]
    shown, _ = min(listings, key=lambda m: website_rank(m[1].website_kind, m[1].website_status))
    fails = {Judge.ANY: reduce(and_, each), Judge.ALL: reduce(or_, each), Judge.WEBSITE: shown}
    # A follow-up goes only to a listing that passes by itself all that its card can answer.
    of_cards = sum(1 << n for n, condition in enumerate(conditions) if not condition.doubt)
    looked_into = (marks for marks in each if not marks & of_cards)
    doubts = reduce(or_, looked_into, 0) >> len(conditions) << len(conditions)
    return doubts | sum(fails[c.judge] & (1 << n) for n, c in enumerate(conditions))
