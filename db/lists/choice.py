"""Which businesses make a list, and what became of each of the others.

Every list is chosen here, whichever command or page asks for it, so none can forget the opt-outs.
"""

from array import array
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial, reduce
from operator import and_, or_
from typing import Any

from scrape_yp.db.businesses import mail_domains
from scrape_yp.db.businesses.companies import read_list
from scrape_yp.db.engine.connection import Database
from scrape_yp.db.engine.dialect import among, one_of
from scrape_yp.db.lists import conditions, delivered, merges, opt_outs, ordering
from scrape_yp.db.lists.conditions import Condition, Judge, Reason
from scrape_yp.db.lists.filtering import CHECKED_COLUMNS, CheckedRow, FilterCheck, Test
from scrape_yp.db.lists.listings import Listings
from scrape_yp.db.models import CompanyRow
from scrape_yp.leads.filters import Filter
from scrape_yp.leads.lead import website_rank
from scrape_yp.leads.mailing import domain_of
from scrape_yp.places.areas import Point

_Marked = tuple[int, CheckedRow]

OPTED_OUT = Reason.having("opted out")
DELIVERED = Reason("was delivered earlier", "were delivered earlier")
_BEYOND = Reason.being("beyond the limit")
MERGED = Reason("is merged into another row", "are merged into other rows")
_NAMES = {"phone": "a phone", "domain": "a domain", "email": "an e-mail address"}


def _no_ids() -> "array[int]":
    return array("q")


@dataclass(slots=True)
class LeftOut:
    reason: Reason
    ids: "array[int]" = field(default_factory=_no_ids)  # one for each business, as in `Choice`
    in_doubt: int = 0  # how many of them might pass after a crawl with the option `look_up`
    look_up: str | None = None


@dataclass(slots=True)
class Choice:
    """The rows of a list, and the businesses that were left out."""

    ids: "array[int]" = field(default_factory=_no_ids)  # a row each, in the list's order
    # The ids of all the listings of each merged row, by the row's id, even if it is left out.
    listings: dict[int, list[int]] = field(default_factory=dict)
    left_out: list[LeftOut] = field(default_factory=list)
    gone: set[int] = field(default_factory=set)  # the rows that are gone
    centre: Point | None = None  # from which `miles` is measured

    @property
    def listing_ids(self) -> list[int]:
        return [each for id_ in self.ids for each in self.listings.get(id_, (id_,))]

    def sorted(self, database: Database, order: str | None) -> "Choice":
        if order is None:
            return self
        ids = ordering.in_order(database, self.ids, self.listings, order, self.centre)
        return replace(self, ids=ids)

    def count_of(self, reason: Reason) -> int:
        return sum(len(each.ids) for each in self.left_out if each.reason == reason)


def choose(
    database: Database, search_ids: Sequence[int] | None, filters: Filter, *within: Any
) -> Choice:
    """Make the list of the businesses that pass `filters`.

    It is chosen among those that these searches found (None means any search), and that meet the
    SQL conditions in `within`.
    """
    filters.check_order()
    listings = Listings(database, search_ids, *within)
    sent = delivered.among_listings(listings, filters.job) if filters.undelivered else set()
    withheld = {OPTED_OUT: opt_outs.among_listings(listings), DELIVERED: sent}
    first = [
        Condition(reason, ~one_of(CompanyRow.id, sorted(ids)), Judge.ALL)
        for reason, ids in withheld.items()
        if ids
    ]
    goes_by_email = filters.mailable or "email" in (filters.unique_by or ())
    instead = _instead_of_dead_emails(listings) if goes_by_email else {}
    unmailable = sorted(id_ for id_, email in instead.items() if email is None)
    last = [conditions.of_dead_domains(unmailable)] if filters.mailable and unmailable else []
    check, choice = FilterCheck(filters, first, last), Choice(centre=filters.centre)
    if filters.merge or filters.unique_by or filters.exclude or filters.no_chains:
        failures = _in_full(listings, check, filters, sent, instead, choice)
    else:
        failures = _by_sql_alone(listings, check, choice)
    choice = choice.sorted(database, filters.sort)
    limit = filters.limit or len(choice.ids)
    choice.ids, cut = choice.ids[:limit], choice.ids[limit:]
    choice.gone.difference_update(cut)
    merged = array("q", (each for id_ in choice.ids for each in choice.listings.get(id_, ())[1:]))
    left_out = [*_by_reason(check, failures), *choice.left_out, LeftOut(_BEYOND, cut)]
    choice.left_out = [each for each in (*left_out, LeftOut(MERGED, merged)) if each.ids]
    return choice.sorted(database, filters.final_sort)


def without_opted_out(database: Database, choice: Choice) -> Choice:
    """Drop the rows that have opted out since the list was chosen."""
    barred = opt_outs.among_listings(Listings.with_ids(database, choice.listing_ids))
    kept = (id_ for id_ in choice.ids if barred.isdisjoint(choice.listings.get(id_, (id_,))))
    return replace(choice, ids=array("q", kept)) if barred else choice


def _instead_of_dead_emails(listings: Listings) -> dict[int, str | None]:
    """For each listing whose first e-mail address is at a dead domain, its next, if it has one."""
    if not (dead := mail_domains.dead(listings.database)):
        return {}
    query = CompanyRow.select(CompanyRow.id, CompanyRow.email, CompanyRow.emails)
    return {
        id_: next((each for each in read_list(emails) if domain_of(each) not in dead), None)
        for id_, email, emails in listings.stream(query.where(CompanyRow.email.is_null(False)))
        if domain_of(email) in dead
    }


def _by_reason(check: FilterCheck, failures: dict[int, "array[int]"]) -> list[LeftOut]:
    """Group the businesses that failed, each under the first condition that it fails."""
    left_out = [
        LeftOut(c.reason, look_up=c.doubt.look_up if c.doubt else None) for c in check.conditions
    ]
    for marks, ids in failures.items():
        first = (marks & -marks).bit_length() - 1
        left_out[first].ids += ids
        left_out[first].in_doubt += len(ids) * (marks >> (len(left_out) + first) & 1)
    return left_out


def _by_sql_alone(
    listings: Listings, check: FilterCheck, choice: Choice
) -> dict[int, "array[int]"]:
    """Fill `choice` where SQL can test every filter. Returns the failed listings by marks."""
    failures, failing = defaultdict[int, "array[int]"](_no_ids), check.failing
    query = CompanyRow.select(check.marks_in_sql, CompanyRow.id, CompanyRow.gone_at)
    for marks, id_, gone_at in listings.stream(query.order_by(CompanyRow.id)):
        (failures[marks] if marks & failing else choice.ids).append(id_)
        if gone_at is not None and not marks & failing:
            choice.gone.add(id_)
    return failures


def _in_full(
    listings: Listings,
    check: FilterCheck,
    filters: Filter,
    sent: set[int],
    instead: dict[int, str | None],
    choice: Choice,
) -> dict[int, "array[int]"]:
    """Like `_by_sql_alone`, but slower, for lists that need merging or filters in Python."""
    failures, failing = defaultdict[int, "array[int]"](_no_ids), check.failing
    unique, taken = dict[str, set[str]](), set[tuple[str, str]]()
    for name in filters.unique_by or ():
        column = getattr(CompanyRow, name)
        unique[name] = {value for (value,) in listings.stream(merges.repeated(column))}
        # A delivered row counts as an earlier row, so its values are taken already.
        query = CompanyRow.select(column).where(among(CompanyRow.id, "sent"))
        taken |= {(name, value) for (value,) in listings.stream(query, sent=list(sent))}
    if "email" in unique:
        unique["email"] |= set(filter(None, instead.values()))
        taken |= {("email", email) for id_, email in instead.items() if email and id_ in sent}
    repeats = {
        name: LeftOut(Reason.having(f"{_NAMES[name]} that an earlier row has")) for name in unique
    }
    for marks, rows in _businesses(listings, check, filters):
        ids = [row.id for row in rows]
        if len(ids) > 1:
            choice.listings[ids[0]] = ids
        if marks & failing:
            failures[marks].append(ids[0])
            continue
        rows = [row._replace(email=e) if (e := instead.get(row.id)) else row for row in rows]
        values = [(n, v) for n in unique for row in rows if (v := getattr(row, n)) in unique[n]]
        if values and (known := [name for name, value in values if (name, value) in taken]):
            repeats[known[0]].ids.append(ids[0])
            continue
        taken.update(values)
        choice.ids.append(ids[0])
        if rows[0].gone_at is not None and all(row.gone_at for row in rows):
            choice.gone.add(ids[0])
    choice.left_out = list(repeats.values())
    return failures


def _businesses(
    listings: Listings, check: FilterCheck, filters: Filter
) -> Iterator[tuple[int, list[CheckedRow]]]:
    """The marks and the listings of each business, in the order of their oldest listings."""
    tests = check.tests(listings.database, None)
    if filters.merge:  # then a listing of the same business is excluded too
        for number, (bit, test) in enumerate(tests[: len(filters.exclude)]):
            ids = merges.with_twins(listings, partial(_ids_that_meet, test))
            tests[number] = bit, partial(_has_an_id_in, ids)
    query = CompanyRow.select(check.marks_in_sql, *CHECKED_COLUMNS).order_by(CompanyRow.id)

    def marked(rows: Iterator[Any]) -> Iterator[_Marked]:
        for values in rows:
            row = CheckedRow._make(values[1:])
            yield values[0] | sum([bit for bit, test in tests if test(row)]), row

    several = {ids[0]: ids for ids in merges.groups(listings)} if filters.merge else {}
    later = [id_ for ids in several.values() for id_ in ids[1:]]
    rows = listings.stream(query.where(among(CompanyRow.id, "later")), later=later)
    waiting = {row.id: (marks, row) for marks, row in marked(rows)}
    for marks, row in marked(listings.stream(query)):
        if row.id in several:
            group = [(marks, row), *(waiting[id_] for id_ in several[row.id][1:])]
            yield _marks_of(group, check.conditions), [each for _, each in group]
        elif row.id not in waiting:
            yield marks, [row]


def _ids_that_meet(test: Test, listings: Listings) -> set[int]:
    rows = map(CheckedRow._make, listings.stream(CompanyRow.select(*CHECKED_COLUMNS)))
    return {row.id for row in rows if test(row)}


def _has_an_id_in(ids: set[int], row: CheckedRow) -> bool:
    return row.id in ids


def _marks_of(group: Sequence[_Marked], conditions: Sequence[Condition]) -> int:
    each = [marks for marks, _ in group]
    shown, _ = min(group, key=lambda m: website_rank(m[1].website_kind, m[1].website_status))
    fails = {Judge.ANY: reduce(and_, each), Judge.ALL: reduce(or_, each), Judge.WEBSITE: shown}
    # A follow-up goes only to a listing that passes by itself all that its card can answer.
    of_cards = sum(1 << n for n, condition in enumerate(conditions) if not condition.doubt)
    looked_into = (marks for marks in each if not marks & of_cards)
    doubts = reduce(or_, looked_into, 0) >> len(conditions) << len(conditions)
    return doubts | sum(fails[c.judge] & (1 << n) for n, c in enumerate(conditions))
