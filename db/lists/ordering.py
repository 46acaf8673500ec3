"""Putting a list in order, by the values that its rows show."""

from array import array
from collections.abc import Mapping, Sequence
from typing import Any

from scrape_yp.db.engine.connection import Database
from scrape_yp.db.lists.listings import Listings
from scrape_yp.db.models import CompanyRow
from scrape_yp.leads import orders
from scrape_yp.leads.company import Company
from scrape_yp.leads.lead import as_one
from scrape_yp.places.areas import Point


def in_order(
    database: Database,
    ids: Sequence[int],
    several: Mapping[int, Sequence[int]],
    order: str,
    centre: Point | None,
) -> "array[int]":
    """Sort rows, oldest first among equals. `several` has the listings of each merged row."""
    if order not in orders.BY_VALUE:
        return array("q", sorted(ids, reverse=order == orders.NEWEST))
    names, key_of = orders.BY_VALUE[order]
    merged = {each for id_ in ids for each in several.get(id_, ())}
    values = (getattr(CompanyRow, name) for name in names)
    query = CompanyRow.select(CompanyRow.id, CompanyRow.gone_at, CompanyRow.name, *values)
    keys: dict[int, Any] = {}
    parts: dict[int, tuple[bool, Company]] = {}
    for id_, gone_at, name, *row in Listings.with_ids(database, [*ids, *merged]).stream(query):
        company = Company("", name, **dict(zip(names, row, strict=True)))
        if id_ in merged:
            parts[id_] = gone_at is not None, company
        else:
            keys[id_] = key_of(company, centre)
    for id_ in merged.intersection(ids):
        live_first = sorted(several[id_], key=lambda each: parts[each][0])
        keys[id_] = key_of(as_one([parts[each][1] for each in live_first]), centre)
    return array("q", sorted(sorted(ids), key=keys.__getitem__))
