"""A place that Overture lists under a new id stays one stored business.

The new id is first saved as a business of its own, since only the end of a reading shows that the
old one is gone. Then the two are joined, for every job.
"""

from collections.abc import Mapping, Sequence

from scrape_yp.db.businesses import companies
from scrape_yp.db.engine.connection import Database
from scrape_yp.db.engine.dialect import among
from scrape_yp.db.engine.statement import Parameter, Statement, parameters
from scrape_yp.db.models import CompanyRow, Delivered, Sighting, Target
from scrape_yp.db.records import Claim
from scrape_yp.leads import changes, succession
from scrape_yp.leads.succession import Listed

_OLD, _NEW = Parameter("old"), Parameter("new")
_SIGHTINGS = Statement(
    Sighting.select(Sighting.ypid, Sighting.first_reading, Sighting.reading_number)
    .where(Sighting.target_id == Parameter("id"))
    .order_by(Sighting.ypid)
)
_AGES = Statement(
    CompanyRow.select(
        CompanyRow.ypid, CompanyRow.id, CompanyRow.first_seen, CompanyRow.last_seen
    ).where(among(CompanyRow.ypid, "ypids"))
)
# Leaves out a search that called the place gone in an earlier reading: to that search it is new
# again.
_HISTORIES = Statement(
    Sighting.select(Sighting.ypid, Sighting.target_id, Sighting.first_reading, Sighting.first_seen)
    .join(Target, on=Target.id == Sighting.target_id)
    .where(
        among(Sighting.ypid, "ypids"),
        Sighting.missed_at.is_null() | (Sighting.missed_at >= Target.reading_began),
    )
)
_INHERIT_HISTORY = Statement(
    Sighting.update(**parameters("first_reading", "first_seen")).where(
        Sighting.ypid == _NEW,
        Sighting.target_id == Parameter("id"),
        Sighting.first_seen > Parameter("first_seen"),
    )
)
_SEARCHES_OF_NEW = Sighting.select(Sighting.target_id).where(Sighting.ypid == _NEW)
_DELIVERIES_OF_NEW = Delivered.select(Delivered.delivery_id).where(Delivered.ypid == _NEW)
_HAND_OVER = [
    Statement(query)
    for query in (
        Sighting.delete().where(Sighting.ypid == _OLD, Sighting.target_id.in_(_SEARCHES_OF_NEW)),
        Sighting.update(ypid=_NEW).where(Sighting.ypid == _OLD),
        Delivered.delete().where(
            Delivered.ypid == _OLD, Delivered.delivery_id.in_(_DELIVERIES_OF_NEW)
        ),
        Delivered.update(ypid=_NEW).where(Delivered.ypid == _OLD),
        CompanyRow.delete().where(CompanyRow.ypid == _OLD),
        # With the old row's id, it keeps its place in every list.
        CompanyRow.update(**parameters("id", "first_seen")).where(CompanyRow.ypid == _NEW),
    )
]


def find(database: Database, claims: Sequence[Claim]) -> dict[str, str]:
    """The new ypid of each place whose id has changed, by its old ypid.

    The claims are of searches that have just read a release to its end.
    """
    if not any(claim.reading_number for claim in claims):
        return {}
    sightings = [(c.reading_number, database.rows(_SIGHTINGS, id=c.id)) for c in claims]
    present = {ypid for now, rows in sightings for ypid, _, last in rows if last == now}
    successors, taken = dict[str, str](), set[str]()
    for now, rows in sightings:
        if present.issuperset(ypid for ypid, _, _ in rows):
            continue
        stored = companies.entries(database, [ypid for ypid, _, _ in rows])
        places = [Listed(stored[y].listed, first, last) for y, first, last in rows if y in stored]
        missed = [each for each in places if each.company.ypid not in present]
        for old, new in succession.pairs(missed, [p for p in places if p.last_reading == now]):
            if old.company.ypid not in successors and new.company.ypid not in taken:
                successors[old.company.ypid] = new.company.ypid
                taken.add(new.company.ypid)
    return successors


def join(database: Database, successors: Mapping[str, str]) -> None:
    """Join each old business to its successor, as if its id had never changed.

    Part of a checkpoint.
    """
    stored = companies.entries(database, [*successors, *successors.values()])
    # Another crawl may have joined some since they were found.
    pairs = {old: new for old, new in successors.items() if old in stored and new in stored}
    ages = {ypid: age for ypid, *age in database.rows(_AGES, ypids=list(stored))}
    relisted = {
        old: changes.after_release(stored[old], stored[new].listed) for old, new in pairs.items()
    }
    joined, rows, newest = [], [], companies.newest_id(database)
    for old, entry in companies.with_findings(database, relisted).items():
        new = pairs[old]
        (id_, first_seen, last_seen), (new_id, arrived, _) = ages[old], ages[new]
        # SQLite would give its highest id to the next business, which a chosen list may then show.
        id_ = new_id if new_id == newest else id_
        # Date the change at the new id's arrival, so that a job which only ever had that id sees no
        # change.
        at = arrived if arrived > last_seen else database.now()
        joined.append(changes.under_a_new_id(stored[old], stored[new], entry, at))
        rows.append({"old": old, "new": new, "id": id_, "first_seen": min(first_seen, arrived)})
    histories = [
        {"new": pairs[old], "id": search_id, "first_reading": reading, "first_seen": seen}
        for old, search_id, reading, seen in database.rows(_HISTORIES, ypids=list(pairs))
    ]
    database.change_many(_INHERIT_HISTORY, histories)
    for statement in _HAND_OVER:
        database.change_many(statement, rows)
    companies.update(database, joined)
