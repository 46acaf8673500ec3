"""Businesses, and which search found which."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields
from typing import Any

import msgspec
from peewee import EXCLUDED, Case, fn

from db.connection import Database
from db.dialect import among, json_list
from db.models import CompanyRow, Sighting, Target
from db.records import Claim, Company, Filter, Kind, Listing
from db.statement import Slot, Statement, columns, slots

_FIELDS = [field.name for field in fields(Company)]
_LISTS = [n for n, field in enumerate(fields(Company)) if field.default == ()]
_FLAGS = [_FIELDS.index("claimed"), _FIELDS.index("advertiser")]
_FULLER_ON_OWN_PAGE = ("categories", "description")
_read_list = msgspec.json.Decoder(tuple[str, ...]).decode
_EVERYONE = Filter()


@dataclass(frozen=True, slots=True)
class Lead:
    """A stored company, with where and when it was seen."""

    company: Company
    found_by: tuple[str, ...]
    first_seen: float
    last_seen: float


def _merged() -> dict[Any, Any]:
    """What a company becomes when it is seen again: a blank never overwrites a value."""
    card_after_details = CompanyRow.detailed_at.is_null(False) & EXCLUDED.detailed_at.is_null()
    update: dict[Any, Any] = {}
    for name in [*_FIELDS[1:], "email", "detailed_at", "last_seen"]:
        old, new = getattr(CompanyRow, name), getattr(EXCLUDED, name)
        update[old] = fn.COALESCE(new, old)
        if name in _FULLER_ON_OWN_PAGE:
            update[old] = Case(None, [(card_after_details, fn.COALESCE(old, new))], update[old])
    # A new website on a shared host has no domain, and the old website's must not linger.
    update[CompanyRow.domain] = Case(
        None, [(EXCLUDED.website.is_null(), CompanyRow.domain)], EXCLUDED.domain
    )
    return update


_UPSERT = Statement(
    CompanyRow.insert(
        **slots(*_FIELDS, "email", "detailed_at"), first_seen=Slot("now"), last_seen=Slot("now")
    ).on_conflict(conflict_target=[CompanyRow.ypid], update=_merged())
)
_SIGHT = Statement(
    Sighting.insert(**slots("target_id", "ypid", "rank", "lap")).on_conflict(
        conflict_target=[Sighting.target_id, Sighting.ypid],
        preserve=[Sighting.rank, Sighting.lap],
        where=Sighting.lap != EXCLUDED.lap,
    )
)
_SIGHTED = Statement(
    Sighting.select(fn.COUNT(Sighting.ypid)).where(
        Sighting.target_id == Slot("id"), Sighting.lap == Slot("lap"), among(Sighting.ypid, "ypids")
    )
)
_COUNT = Statement(CompanyRow.select(fn.COUNT(CompanyRow.id)))

_FOUND_BY = (
    Sighting.select(json_list(Target.category.concat(" in ").concat(Target.place)))
    .join(Target, on=Target.id == Sighting.target_id)
    .where(Sighting.ypid == CompanyRow.ypid)
)
_LEADS = CompanyRow.select(
    *columns(CompanyRow, Company), _FOUND_BY, CompanyRow.first_seen, CompanyRow.last_seen
).order_by(CompanyRow.id)

FOUND_BY_SEARCHES = Sighting.select(Sighting.ypid).where(among(Sighting.target_id, "ids"))


def save(database: Database, claim: Claim, listings: Sequence[Listing]) -> None:
    """Part of a checkpoint: runs inside the caller's transaction."""
    now = database.now()
    times = {"now": now, "detailed_at": now if claim.kind == Kind.DETAIL else None}
    database.change_many(_UPSERT, (_stored(listing.company) | times for listing in listings))
    if claim.kind == Kind.SEARCH:
        search = {"target_id": claim.id, "lap": claim.lap}
        database.change_many(
            _SIGHT, ({"ypid": seen.company.ypid, "rank": seen.rank, **search} for seen in listings)
        )


def unseen(database: Database, claim: Claim, listings: Sequence[Listing]) -> int:
    """How many of these businesses the search has not listed since its first page."""
    ypids = {listing.company.ypid for listing in listings}
    seen = database.value(_SIGHTED, id=claim.id, lap=claim.lap, ypids=list(ypids))
    return len(ypids) - int(seen)


def count(database: Database) -> int:
    return int(database.value(_COUNT))


def conditions(only: Filter, scoped: bool) -> list[Any]:
    """The filter in SQL. `scoped` adds: found by one of the searches in the slot `ids`."""
    wanted = [
        (scoped, CompanyRow.ypid.in_(FOUND_BY_SEARCHES)),
        (only.has_email, CompanyRow.email.is_null(False)),
        (only.has_website is not None, CompanyRow.website.is_null(not only.has_website)),
        (only.new_since is not None, CompanyRow.first_seen >= (only.new_since or 0)),
    ]
    return [condition for applies, condition in wanted if applies]


def leads(
    database: Database, search_ids: Sequence[int] | None = None, only: Filter = _EVERYONE
) -> Iterator[Lead]:
    """Stream the companies that these searches, or any, found. Oldest first."""
    chosen = conditions(only, scoped=search_ids is not None)
    if only.unique_by:
        key = getattr(CompanyRow, only.unique_by)
        firsts = CompanyRow.select(fn.MIN(CompanyRow.id)).where(key.is_null(False), *chosen)
        chosen = [*chosen, key.is_null() | CompanyRow.id.in_(firsts.group_by(key))]
    statement = Statement(_LEADS.where(*chosen) if chosen else _LEADS)
    for *values, found_by, first, last in database.stream(statement, ids=list(search_ids or ())):
        yield Lead(_loaded(values), tuple(sorted(_read_list(found_by))), first, last)


def _stored(company: Company) -> dict[str, object]:
    values = [getattr(company, name) for name in _FIELDS]
    for n in _LISTS:
        values[n] = msgspec.json.encode(values[n]).decode() if values[n] else None
    return dict(zip(_FIELDS, values, strict=True), email=next(iter(company.emails), None))


def _loaded(values: list[Any]) -> Company:
    for n in _LISTS:
        values[n] = _read_list(values[n]) if values[n] else ()
    for n in _FLAGS:
        values[n] = None if values[n] is None else bool(values[n])
    return Company(*values)
