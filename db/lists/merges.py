"""Stored listings that are of one business. Only those that share a phone or a domain can be."""

import itertools
from collections.abc import Callable, Collection, Iterator
from dataclasses import fields
from operator import itemgetter
from typing import Any

from peewee import SQL, fn

from scrape_yp.db.engine.connection import Database
from scrape_yp.db.engine.dialect import among
from scrape_yp.db.engine.statement import Statement
from scrape_yp.db.models import CompanyRow
from scrape_yp.leads.grouping import Businesses
from scrape_yp.leads.matching import Candidate, Index

Stream = Callable[..., Iterator[Any]]  # runs a query on the listings of one list

_CONTACTS = (CompanyRow.phone, CompanyRow.domain)
_CANDIDATES = CompanyRow.select(*(getattr(CompanyRow, each.name) for each in fields(Candidate)))


def repeated(column: Any) -> Any:
    """A query for the values that several listings have."""
    query = CompanyRow.select(column).where(column.is_null(False)).group_by(column)
    return query.having(fn.COUNT(SQL("*")) > 1)


def groups(stream: Stream) -> Iterator[list[int]]:
    """The ids of each business that has several listings."""
    businesses = Businesses()
    for column in _CONTACTS:
        shared = [value for (value,) in stream(repeated(column))]
        query = _CANDIDATES.select_extend(column).where(among(column, "shared")).order_by(column)
        for _, rows in itertools.groupby(stream(query, shared=shared), itemgetter(-1)):
            businesses.compare([Candidate(*row[:-1]) for row in rows])
    return businesses.with_several_listings()


def sharing_a_contact(database: Database, stream: Stream) -> list[int]:
    """The ids of all stored listings that share a phone or a domain with one of the list's."""
    ids: set[int] = set()
    for column in _CONTACTS:
        ours = [value for (value,) in stream(CompanyRow.select(column).distinct()) if value]
        query = repeated(column).where(among(column, "ours"))
        query = CompanyRow.select(CompanyRow.id).where(column.in_(query))
        ids.update(id_ for (id_,) in database.stream(Statement(query), ours=ours))
    return sorted(ids)


def matching_any(database: Database, ids: Collection[int], others: Collection[int]) -> set[int]:
    """Those of `ids` that directly match one of `others`, whatever groups either is merged into."""
    if not others:
        return set()
    these = Statement(_CANDIDATES.where(among(CompanyRow.id, "ids")))
    theirs = list(itertools.starmap(Candidate, database.stream(these, ids=list(others))))
    phones, domains = {each.phone for each in theirs}, {each.domain for each in theirs}
    near = among(CompanyRow.phone, "phones") | among(CompanyRow.domain, "domains")
    rows = database.stream(
        Statement(_CANDIDATES.where(among(CompanyRow.id, "ids"), near)),
        ids=list(ids),
        phones=list(filter(None, phones)),
        domains=list(filter(None, domains)),
    )
    index = Index(theirs)
    return {each.id for each in itertools.starmap(Candidate, rows) if index.matches(each)}
