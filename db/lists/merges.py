"""Finding the stored listings that are of one business, which we call *twins*.

Listings are compared only if they share a contact, or the start of a name and of a street address.
"""

import itertools
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import fields
from operator import itemgetter
from typing import Any

from peewee import SQL, fn

from scrape_yp.db.engine.connection import Database
from scrape_yp.db.engine.dialect import among, one_of
from scrape_yp.db.engine.statement import Statement
from scrape_yp.db.lists.listings import Listings
from scrape_yp.db.models import CompanyRow, Sighting
from scrape_yp.leads.grouping import Businesses
from scrape_yp.leads.matching import Candidate, Index

# The numbers are written into the SQL, so that the expression matches its index.
_PREMISES = (
    fn.SUBSTR(CompanyRow.zip, SQL("1, 5"))
    .concat(fn.SUBSTR(CompanyRow.street, SQL("1, 3")))
    .concat(fn.LOWER(fn.SUBSTR(CompanyRow.name, SQL("1, 3"))))
)
_SHARED = (CompanyRow.phone, CompanyRow.domain, CompanyRow.email, _PREMISES)
_CANDIDATES = CompanyRow.select(*(getattr(CompanyRow, each.name) for each in fields(Candidate)))


def repeated(column: Any) -> Any:
    """A query for the values that several listings have."""
    query = CompanyRow.select(column).where(column.is_null(False)).group_by(column)
    return query.having(fn.COUNT(SQL("*")) > 1)


def groups(listings: Listings) -> Iterator[list[int]]:
    """For each business that has several listings, their ids."""
    businesses = Businesses()
    for column in _SHARED:
        shared = [value for (value,) in listings.stream(repeated(column))]
        query = _CANDIDATES.select_extend(column).where(among(column, "shared")).order_by(column)
        for _, rows in itertools.groupby(listings.stream(query, shared=shared), itemgetter(-1)):
            businesses.compare([Candidate(*row[:-1]) for row in rows])
    return businesses.with_several_listings()


def count_businesses(database: Database, ids: Collection[int]) -> int:
    """How many businesses these listings stand for."""
    several = groups(Listings.with_ids(database, sorted(ids)))
    return len(ids) - sum(len(each) - 1 for each in several)


def with_twins(listings: Listings, marked: Callable[[Listings], set[int]]) -> set[int]:
    """The ids of the listings that are `marked`, or that directly match a marked listing.

    The marked listing may be anywhere in the database: gone, or found only by other searches.
    Groups are no guide here, since they shift as listings arrive. The result may also hold ids from
    outside `listings`.
    """
    database, found = listings.database, marked(listings)
    near = _possible_twins(listings)
    if near and not listings.is_everything:
        found |= marked(Listings.with_ids(database, sorted(near)))
    return found | _matching_any(database, near - found, near & found)


def merged_with_an_email(
    database: Database, search_ids: Sequence[int], ypids: Sequence[str]
) -> set[str]:
    """The ypids of listings that merge into a row with an e-mail address, in these searches' list.

    Only `ypids` and their possible twins are looked at.
    """
    near = _possible_twins(Listings(database, None, one_of(CompanyRow.ypid, ypids)))
    is_listed = Sighting.select(Sighting.ypid).where(
        Sighting.ypid == CompanyRow.ypid, one_of(Sighting.target_id + 0, search_ids)
    )
    listings = Listings(database, None, one_of(CompanyRow.id, sorted(near)), fn.EXISTS(is_listed))
    has_one = CompanyRow.email.is_null(False) & CompanyRow.gone_at.is_null()
    query = CompanyRow.select(CompanyRow.id, CompanyRow.ypid, has_one)
    rows = {id_: row for id_, *row in listings.stream(query)}
    with_one = (ids for ids in groups(listings) if any(rows[id_][1] for id_ in ids))
    return {rows[id_][0] for ids in with_one for id_ in ids}


def _possible_twins(listings: Listings) -> set[int]:
    """The ids of all stored listings that share a value of `_SHARED` with another one.

    Only the values that `listings` have are looked for.
    """
    ids: set[int] = set()
    for column in _SHARED:
        shared, ours = repeated(column), []
        if not listings.is_everything:
            values = listings.stream(CompanyRow.select(column).distinct())
            shared, ours = shared.where(among(column, "ours")), [v for (v,) in values if v]
        query = CompanyRow.select(CompanyRow.id).where(column.in_(shared))
        ids.update(id_ for (id_,) in listings.database.stream(Statement(query), ours=ours))
    return ids


def _matching_any(database: Database, ids: Collection[int], others: Collection[int]) -> set[int]:
    if not (ids and others):
        return set()
    these = Statement(_CANDIDATES.select_extend(*_SHARED).where(among(CompanyRow.id, "ids")))
    count, theirs = len(_SHARED), database.rows(these, ids=list(others))
    index = Index(Candidate(*row[:-count]) for row in theirs)
    shared = {value for row in theirs for value in row[-count:] if value}
    rows = (r for r in database.stream(these, ids=list(ids)) if not shared.isdisjoint(r[-count:]))
    return {row[0] for row in rows if index.matches(Candidate(*row[:-count]))}
