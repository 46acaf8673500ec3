"""Reading businesses: for exports, and for browsing."""

import operator
import re
from array import array
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import reduce
from typing import Any

import msgspec
from peewee import fn

from scrape_yp.db import companies, whereabouts
from scrape_yp.db.connection import Database, Row
from scrape_yp.db.dialect import among, json_list
from scrape_yp.db.models import CompanyRow, Sighting, Target
from scrape_yp.db.statement import Statement, columns
from scrape_yp.leads.areas import Area
from scrape_yp.leads.company import COMPANY_FIELDS, Company
from scrape_yp.leads.filters import Filter
from scrape_yp.leads.websites import WebsiteKind

_SEARCHED = ("name", "categories", "city", "state", "zip", "phone", "website", "emails")
_ALWAYS_THERE = ("ypid", "name", "claimed", "advertiser", "yp_url")
_ROWS_A_LOOK = 50_000
_ROWS_A_READ = 1000
_EVERYONE = Filter()
_read_list = msgspec.json.Decoder(tuple[str, ...]).decode

_HAS_WEBSITE = CompanyRow.website.is_null(False) & (
    fn.COALESCE(CompanyRow.website_kind, "") != WebsiteKind.DIRECTORY
)
_FOUND_BY = (
    Sighting.select(json_list(Target.category.concat(" in ").concat(Target.place)))
    .join(Target, on=Target.id == Sighting.target_id)
    .where(Sighting.ypid == CompanyRow.ypid)
)
_LEADS = CompanyRow.select(
    *columns(CompanyRow, Company), _FOUND_BY, CompanyRow.first_seen, CompanyRow.last_seen
).order_by(CompanyRow.id)

_IDS = CompanyRow.select(CompanyRow.id).order_by(CompanyRow.id)
_THESE = Statement(_LEADS.where(among(CompanyRow.id, "ids")))
_NEWEST = Statement(CompanyRow.select(fn.MAX(CompanyRow.id)))

FOUND_BY_SEARCHES = Sighting.select(Sighting.ypid).where(among(Sighting.target_id, "ids"))


@dataclass(frozen=True, slots=True)
class Lead:
    """A stored company, with where and when it was seen."""

    company: Company
    found_by: tuple[str, ...]
    first_seen: float
    last_seen: float


def conditions(only: Filter, scoped: bool) -> list[Any]:
    """The filter in SQL. `scoped` adds: found by one of the searches in the parameter `ids`."""
    wanted = [
        (scoped, CompanyRow.ypid.in_(FOUND_BY_SEARCHES)),
        (only.has_email, CompanyRow.email.is_null(False)),
        (only.has_website is not None, _HAS_WEBSITE if only.has_website else ~_HAS_WEBSITE),
        (only.new_since is not None, CompanyRow.first_seen >= (only.new_since or 0)),
    ]
    words = map(_mentions, (only.words or "").split())
    areas = map(whereabouts.is_in, filter(None, (only.area, only.located_in)))
    return [*(condition for applies, condition in wanted if applies), *words, *areas]


def stream(
    database: Database, search_ids: Sequence[int] | None = None, only: Filter = _EVERYONE
) -> Iterator[Lead]:
    """Stream the companies that these searches, or any, found. Oldest first.

    They are chosen at one moment and then read in batches. A read that stayed open for a slow
    consumer would keep SQLite from ever reusing its WAL.
    """
    chosen = conditions(only, scoped=search_ids is not None)
    if only.unique_by:
        key = getattr(CompanyRow, only.unique_by)
        firsts = CompanyRow.select(fn.MIN(CompanyRow.id)).where(key.is_null(False), *chosen)
        chosen = [*chosen, key.is_null() | CompanyRow.id.in_(firsts.group_by(key))]
    statement = Statement(_IDS.where(*chosen) if chosen else _IDS)
    ids = array("q", (id_ for (id_,) in database.stream(statement, ids=list(search_ids or ()))))
    for start in range(0, len(ids), _ROWS_A_READ):
        yield from map(_lead, database.rows(_THESE, ids=list(ids[start : start + _ROWS_A_READ])))


def outside(database: Database, search_ids: Sequence[int] | None, area: Area) -> int:
    query = CompanyRow.select(fn.COUNT(CompanyRow.id)).where(
        *conditions(_EVERYONE, scoped=search_ids is not None), ~whereabouts.is_in(area)
    )
    return int(database.value(Statement(query), ids=list(search_ids or ())))


def unexplored(database: Database, search_ids: Sequence[int] | None, only: Filter) -> int:
    """How many have no address, and a website or a detail page that was never read."""
    unvisited = (CompanyRow.website_kind == WebsiteKind.OWN) & CompanyRow.website_status.is_null()
    query = CompanyRow.select(fn.COUNT(CompanyRow.id)).where(
        CompanyRow.email.is_null(),
        CompanyRow.detailed_at.is_null() | unvisited,
        *conditions(only.known_from_cards(), scoped=search_ids is not None),
    )
    return int(database.value(Statement(query), ids=list(search_ids or ())))


def browse(
    database: Database, only: Filter, before: int | None, limit: int
) -> tuple[list[Lead], int | None]:
    """Some leads, newest first, and the `before` that goes on from there, or None at the end.

    Only so many rows are looked at, so a rare match may give few leads or none before the end.
    """
    before = before or (database.value(_NEWEST) or 0) + 1
    floor = before - _ROWS_A_LOOK
    query = _LEADS.select_extend(CompanyRow.id).order_by(CompanyRow.id.desc()).limit(limit + 1)
    window = CompanyRow.id.between(floor, before - 1)
    rows = database.rows(Statement(query.where(window, *conditions(only, scoped=False))))
    resume = rows[limit - 1][-1] if len(rows) > limit else floor if floor > 1 else None
    return [_lead(row[:-1]) for row in rows[:limit]], resume


def fill_of_newest(database: Database, sample: int) -> dict[str, float]:
    """For each field that can be blank, the share of the newest businesses that have it."""
    names = [name for name in COMPANY_FIELDS if name not in _ALWAYS_THERE]
    newest = CompanyRow.select(CompanyRow.id).order_by(CompanyRow.id.desc()).limit(sample)
    counts = (fn.COUNT(getattr(CompanyRow, name)) for name in ("id", *names))
    ((total, *filled),) = database.rows(
        Statement(CompanyRow.select(*counts).where(CompanyRow.id.in_(newest)))
    )
    return {name: count / total for name, count in zip(names, filled, strict=True) if total}


def _mentions(word: str) -> Any:
    if re.fullmatch(r"[\d().-]*\d[\d().-]*", word):  # part of a phone, as people write them
        return CompanyRow.phone.contains(re.sub(r"\D", "", word)) | _anywhere(word)
    return _anywhere(word)


def _anywhere(word: str) -> Any:
    return reduce(operator.or_, (getattr(CompanyRow, name).contains(word) for name in _SEARCHED))


def _lead(row: Row) -> Lead:
    *values, found_by, first_seen, last_seen = row
    return Lead(
        companies.from_row(values), tuple(sorted(_read_list(found_by))), first_seen, last_seen
    )
