"""Saving businesses, and which search found which."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from typing import Any

import msgspec
from peewee import EXCLUDED, SQL, Case, fn

from scrape_yp.db.businesses import websites
from scrape_yp.db.engine.connection import Database
from scrape_yp.db.engine.dialect import among
from scrape_yp.db.engine.statement import Parameter, Statement, columns, parameters
from scrape_yp.db.models import CompanyRow, Sighting
from scrape_yp.db.records import Claim, Kind, Source
from scrape_yp.leads import changes
from scrape_yp.leads.changes import Change, Entry, Shown
from scrape_yp.leads.company import COMPANY_FIELDS, LIST_FIELDS, Company, Listing, fields_where
from scrape_yp.leads.websites import own_domain

_LIST_POSITIONS = list(map(COMPANY_FIELDS.index, LIST_FIELDS))
_FLAG_POSITIONS = list(map(COMPANY_FIELDS.index, fields_where(lambda column: column.holds is bool)))
read_list = msgspec.json.Decoder(tuple[str, ...]).decode
read_changes = msgspec.json.Decoder(tuple[Change, ...]).decode
_read_shown = msgspec.json.Decoder(Shown).decode

_THESE = among(CompanyRow.ypid, "ypids")
_SELECT = CompanyRow.select(
    CompanyRow.shown,
    CompanyRow.changes,
    CompanyRow.finding,
    CompanyRow.other_contacts,
    *columns(CompanyRow, Company),
)
_STORED = Statement(_SELECT.where(_THESE))
_NOT_SEEN_SINCE = Statement(
    CompanyRow.select(CompanyRow.ypid).where(_THESE, CompanyRow.last_seen < Parameter("since"))
)
# The literal is written into the SQL, so that the query matches the partial index.
_OWNERS = _SELECT.where(
    CompanyRow.website == Parameter("url"), CompanyRow.website_kind == SQL("'own'")
)
_OWNERS_ON_DOMAIN = Statement(_OWNERS.where(CompanyRow.domain == Parameter("domain")))
_OWNERS_WITHOUT_DOMAIN = Statement(_OWNERS.where(CompanyRow.domain.is_null()))
_ON_DOMAIN = Statement(_SELECT.where(CompanyRow.domain == Parameter("domain")))
# The columns that `to_row` gives besides the fields of `Company`.
_BESIDE_A_COMPANY = ("email", "finding", "other_contacts", "shown")
_INSERT = Statement(
    CompanyRow.insert(
        **parameters(*COMPANY_FIELDS, *_BESIDE_A_COMPANY, "detailed_at"),
        first_seen=Parameter("now"),
        last_seen=Parameter("now"),
    )
)
_UPDATE = Statement(
    CompanyRow.update(
        **parameters(*COMPANY_FIELDS[1:], *_BESIDE_A_COMPANY, "changes", "changed_at")
    ).where(CompanyRow.ypid == Parameter("ypid"))
)
_SEEN_AGAIN = Statement(
    CompanyRow.update(
        last_seen=Parameter("now"),
        detailed_at=fn.COALESCE(Parameter("detailed_at"), CompanyRow.detailed_at),
        gone_at=Case(None, [(Parameter("is_card"), None)], CompanyRow.gone_at),
    ).where(_THESE)
)
_SIGHT = Statement(
    Sighting.insert(
        first_reading=Parameter("reading_number"),
        first_seen=Parameter("now"),
        **parameters("target_id", "ypid", "rank", "reading_number", "listed_under"),
    ).on_conflict(
        conflict_target=[Sighting.target_id, Sighting.ypid],
        preserve=[Sighting.rank, Sighting.reading_number, Sighting.listed_under],
        update={Sighting.missed: 0, Sighting.missed_at: None},
        where=Sighting.reading_number != EXCLUDED.reading_number,
    )
)
_SIGHTED = Statement(
    Sighting.select(fn.COUNT(Sighting.ypid)).where(
        Sighting.target_id == Parameter("id"),
        Sighting.reading_number == Parameter("reading_number"),
        among(Sighting.ypid, "ypids"),
    )
)
_NEWEST = Statement(CompanyRow.select(fn.MAX(CompanyRow.id)))
_COUNT = Statement(CompanyRow.select(fn.COUNT(SQL("*"))))
_CATEGORIES = Statement(
    CompanyRow.select(CompanyRow.categories, fn.COUNT(SQL("*")))
    .where(CompanyRow.categories.is_null(False), CompanyRow.id > Parameter("after"))
    .group_by(CompanyRow.categories)
)
_COUNT_FOUND = Statement(
    Sighting.select(fn.COUNT(Sighting.ypid.distinct())).where(among(Sighting.target_id, "ids"))
)


def save(database: Database, claim: Claim, listings: Sequence[Listing]) -> int:
    """Save listings, inside a checkpoint's transaction. Returns how many businesses are new."""
    stored = entries(database, [listing.company.ypid for listing in listings])
    is_card, now = claim.kind == Kind.SEARCH, database.now()
    erasable = _erasable(database, claim, listings)

    current = dict(stored)
    for seen in (listing.company for listing in listings):
        if claim.source == Source.OVERTURE:
            current[seen.ypid] = changes.after_release(current.get(seen.ypid), seen)
        elif (entry := current.get(seen.ypid)) is None:
            current[seen.ypid] = Entry(seen)
        elif is_card:
            current[seen.ypid] = changes.after_card(entry, seen, erasable.get(seen.ypid, ()))
        else:
            current[seen.ypid] = changes.after_page(entry, seen)
    current = with_findings(database, current)

    times = {"now": now, "detailed_at": None if is_card else now}
    new = [to_row(entry) | times for y, entry in current.items() if y not in stored]
    database.change_many(_INSERT, new)
    if stored:
        watched = changes.ON_CARDS if is_card else changes.ON_PAGES
        watched = changes.IN_RELEASES if claim.source == Source.OVERTURE else watched
        revised = []
        for ypid, was in stored.items():
            if (entry := current[ypid]) != was:
                names = watched if is_card or was.shown else ()
                revised.append(changes.recorded(was, entry, names, now, claim.reading_began))
        update(database, revised)
        database.change(_SEEN_AGAIN, ypids=list(stored), is_card=is_card, **times)
    return len(new)


def sight(database: Database, claim: Claim, listings: Iterable[Listing]) -> None:
    """Part of a checkpoint: note that the search lists these businesses, which are stored."""
    search = {
        "target_id": claim.id,
        "reading_number": claim.reading_number,
        "listed_under": claim.listed_under,
        "now": database.now(),
    }
    database.change_many(
        _SIGHT, ({"ypid": seen.company.ypid, "rank": seen.rank, **search} for seen in listings)
    )


def entries(database: Database, ypids: Collection[str]) -> dict[str, Entry]:
    found = map(_entry, database.rows(_STORED, ypids=list(ypids)))
    return {entry.company.ypid: entry for entry in found}


def with_findings(database: Database, by_ypid: dict[str, Entry]) -> dict[str, Entry]:
    """Give each business with an unvisited website the result of any earlier visit to that URL."""
    unvisited = {
        ypid: entry.company.website or ""
        for ypid, entry in by_ypid.items()
        if entry.company.has_own_website and not entry.company.website_status
    }
    visited = websites.findings(database, unvisited.values())
    return by_ypid | {
        ypid: changes.after_visit(by_ypid[ypid], visited[url])
        for ypid, url in unvisited.items()
        if url in visited
    }


def update(database: Database, changed: Iterable[Entry]) -> None:
    """Store changed businesses. Call it inside a write."""
    rows = (
        to_row(entry)
        | {
            "changes": _json(entry.changes),
            "changed_at": entry.changes[-1].at if entry.changes else None,
        }
        for entry in changed
    )
    database.change_many(_UPDATE, rows)


def owners_of(database: Database, url: str) -> list[Entry]:
    """The businesses whose own website this is."""
    rows = database.rows(_OWNERS_ON_DOMAIN, url=url, domain=own_domain(url))
    return list(map(_entry, rows + database.rows(_OWNERS_WITHOUT_DOMAIN, url=url)))


def on_domain(database: Database, domain: str) -> list[Entry]:
    return list(map(_entry, database.rows(_ON_DOMAIN, domain=domain)))


def unseen(database: Database, claim: Claim, listings: Sequence[Listing]) -> int:
    """How many of these businesses the search has not listed since its first page."""
    ypids = {listing.company.ypid for listing in listings}
    if claim.kind == Kind.DETAIL:  # it leaves no sightings
        return len(ypids)
    seen = database.value(
        _SIGHTED, id=claim.id, reading_number=claim.reading_number, ypids=list(ypids)
    )
    return len(ypids) - int(seen)


def count(database: Database, search_ids: Sequence[int] | None = None) -> int:
    """How many businesses are stored, or how many these searches found."""
    statement = _COUNT if search_ids is None else _COUNT_FOUND
    return int(database.value(statement, ids=list(search_ids or ())))


def categories(database: Database, newest: int | None = None) -> Counter[str]:
    """How many businesses are listed under each category, among all or only the `newest` few."""
    after = 0 if newest is None else newest_id(database) - newest
    counts = Counter[str]()
    for names, count in database.stream(_CATEGORIES, after=after):
        counts.update(dict.fromkeys(read_list(names), count))
    return counts


def newest_id(database: Database) -> int:
    return int(database.value(_NEWEST) or 0)


def from_row(row: Sequence[Any]) -> Company:
    values = list(row)
    for position in _LIST_POSITIONS:
        values[position] = read_list(values[position]) if values[position] else ()
    for position in _FLAG_POSITIONS:  # SQLite has no booleans
        values[position] = None if values[position] is None else bool(values[position])
    return Company(*values)


def _erasable(
    database: Database, claim: Claim, listings: Sequence[Listing]
) -> dict[str, list[str]]:
    """For each business, the fields in which a blank on its card means that the value is gone.

    A field that the whole page lacks does not count, as the markup may have changed. Nor does any
    field of a business that another search has listed in this refresh, whose card may have shown
    more.
    """
    if claim.kind != Kind.SEARCH or claim.reading_began is None or claim.source == Source.OVERTURE:
        return {}
    cards = [listing.company for listing in listings if not listing.is_partial]
    shown = [name for name in changes.ON_CARDS if any(getattr(card, name) for card in cards)]
    ypids = [card.ypid for card in cards]
    not_seen = database.column(_NOT_SEEN_SINCE, ypids=ypids, since=claim.reading_began)
    return dict.fromkeys(not_seen, shown)


def _entry(row: Sequence[Any]) -> Entry:
    shown, changed, finding, other_contacts = row[:4]
    return Entry(
        from_row(row[4:]),
        _read_shown(shown) if shown else None,
        read_changes(changed) if changed else (),
        websites.read_finding(finding) if finding else None,
        read_list(other_contacts) if other_contacts else (),
    )


def to_row(entry: Entry) -> dict[str, object]:
    row = msgspec.structs.asdict(entry.company)
    for name in LIST_FIELDS:
        row[name] = msgspec.json.encode(row[name]).decode() if row[name] else None
    row["email"], row["shown"] = entry.company.email, _json(entry.shown)
    row["finding"], row["other_contacts"] = _json(entry.finding), _json(entry.other_contacts)
    return row


def _json(value: object) -> str | None:
    return msgspec.json.encode(value).decode() if value else None
