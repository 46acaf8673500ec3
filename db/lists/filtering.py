"""Holding businesses against a `Filter`, one at a time. Exports and follow-ups both use this."""

from collections.abc import Callable, Container, Iterator, Sequence, Set
from functools import partial, reduce
from itertools import chain
from operator import add
from typing import Any, NamedTuple

from peewee import SQL, Case, fn

from scrape_yp.db.businesses.companies import read_list
from scrape_yp.db.engine.connection import Database
from scrape_yp.db.engine.dialect import among
from scrape_yp.db.engine.statement import Statement, columns
from scrape_yp.db.lists import conditions, exclusions
from scrape_yp.db.lists.conditions import Condition, Judge, Reason
from scrape_yp.db.models import CompanyRow
from scrape_yp.leads import chains, contact_keys
from scrape_yp.leads.contact_lists import ContactList
from scrape_yp.leads.filters import Filter

_TOWN = CompanyRow.city.concat(CompanyRow.state)
_REPEATED = CompanyRow.select(CompanyRow.domain).group_by(CompanyRow.domain)
_WIDESPREAD = _REPEATED.where(CompanyRow.street.is_null(False)).having(
    (fn.COUNT(CompanyRow.state.distinct()) >= chains.STATES)
    | (fn.COUNT(_TOWN.distinct()) >= chains.TOWNS)
)
_ALL_WIDESPREAD = Statement(  # the inner query reads only an index
    _WIDESPREAD.where(CompanyRow.domain.in_(_REPEATED.having(fn.COUNT(SQL("*")) >= chains.STATES)))
)
_THESE_WIDESPREAD = Statement(_WIDESPREAD.where(among(CompanyRow.domain, "domains")))


class CheckedRow(NamedTuple):
    """The columns of a business that the filters in Python need."""

    id: int
    name: str
    state: str | None
    phone: str | None
    extra_phones: str | None
    email: str | None
    emails: str | None
    domain: str | None
    website: str | None
    website_kind: str | None
    website_status: str | None
    gone_at: float | None
    fax: str | None
    other_contacts: str | None
    yp_url: str | None
    social_links: str | None
    brand: str | None

    @property
    def keys(self) -> Iterator[str]:
        """The keys of every contact that it has ever shown, since an old one can still opt out."""
        lists = filter(None, (self.extra_phones, self.emails, self.other_contacts))
        contacts = filter(None, chain((self.phone, self.fax), *map(read_list, lists)))
        yield from contact_keys.of_business(contacts, self.website, self.domain)
        if self.email and not self.email.endswith(f"@{self.domain}"):
            yield from contact_keys.of_own_mail_domain(self.name, self.email)
        for link in read_list(self.social_links) if self.social_links else ():
            yield from contact_keys.of_profile(link)
        # An earlier export may have nothing else by which to know it.
        if not self.phone and self.yp_url and (page := contact_keys.key_of(self.yp_url)):
            yield page

    @property
    def page_keys(self) -> list[str]:
        """The keys of its own page, for use where many businesses share its domain."""
        return list(contact_keys.of_business((), self.website, None))


CHECKED_COLUMNS = columns(CompanyRow, CheckedRow)
Test = Callable[[CheckedRow], bool]


class FilterCheck:
    """Gives each business its *marks*: a number with bit N set if it fails the Nth condition.

    Above those bits, as many again say whether that condition's doubt applies to it.
    """

    def __init__(
        self, filters: Filter, first: Sequence[Condition] = (), last: Sequence[Condition] = ()
    ) -> None:
        self._filters = filters
        cards = [*first, *conditions.of_cards(filters)]
        reasons = [Reason.being(f"in {each.name}") for each in filters.exclude]
        reasons += [Reason("is a chain", "are chains")] if filters.no_chains else []
        in_python = [Condition(reason, judge=Judge.ALL) for reason in reasons]
        self.conditions = [*cards, *in_python, *conditions.of_follow_ups(filters), *last]
        self.failing = (1 << len(self.conditions)) - 1  # the bits that are not doubts
        self._first_in_python = len(cards)

    @property
    def marks_in_sql(self) -> Any:
        count, numbered = len(self.conditions), list(enumerate(self.conditions))
        fails = (
            Case(None, [(c.sql, 0)], SQL(str(1 << n))) for n, c in numbered if c.sql is not None
        )
        doubts = (
            Case(None, [(c.doubt.condition, SQL(str(1 << count + n)))], 0)
            for n, c in numbered
            if c.doubt
        )
        return reduce(add, (*fails, *doubts), fn.ABS(0))

    def tests(self, database: Database, few: Sequence[CheckedRow] | None) -> list[tuple[int, Test]]:
        """Each bit of the marks that SQL cannot work out, with its test. Exclusions come first.

        If `few` is given, the tests are cheaper to make, but work only for those businesses.
        """
        tests: list[Test] = [
            partial(_is_in, _keys(database, x, few)) for x in self._filters.exclude
        ]
        if self._filters.no_chains:
            domains = None if few is None else [row.domain for row in few]
            tests.append(partial(_is_chain, widespread(database, domains)))
        return [(1 << n, test) for n, test in enumerate(tests, self._first_in_python)]


def widespread(database: Database, domains: Sequence[str | None] | None) -> set[str]:
    """The domains, among these or among all, that are in so many places that they are chains'."""
    statement = _ALL_WIDESPREAD if domains is None else _THESE_WIDESPREAD
    return set(database.column(statement, domains=list(filter(None, domains or ()))))


def _keys(database: Database, listed: ContactList, few: Sequence[CheckedRow] | None) -> Set[str]:
    """An exclusion list's keys. A worker gets none with its filter, so it reads the stored ones."""
    if listed.keys or few is None:
        return listed.keys
    return exclusions.among_stored(database, listed, [key for each in few for key in each.keys])


def _is_in(keys: Set[str], row: CheckedRow) -> bool:
    return not keys.isdisjoint(row.keys)


def _is_chain(domains: Container[str], row: CheckedRow) -> bool:
    return bool(row.brand) or chains.is_chain(row.name, row.state, row.domain, domains)
