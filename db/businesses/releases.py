"""What a search of Overture has from the last release that it read to the end."""

from collections.abc import Iterator, Sequence

from scrape_yp.db.engine.connection import Database
from scrape_yp.db.engine.dialect import among
from scrape_yp.db.engine.statement import Parameter, Statement, parameters
from scrape_yp.db.models import CompanyRow, Sighting, Target
from scrape_yp.db.records import Claim
from scrape_yp.leads.company import Company

_THIS = Target.id == Parameter("id")
_LISTED = (Sighting.target_id == Parameter("id")) & (Sighting.missed == 0)
_SIGHTINGS = Statement(
    Sighting.select(
        Sighting.target_id, Sighting.ypid, CompanyRow.name, CompanyRow.phone, CompanyRow.street
    )
    .join(CompanyRow, on=CompanyRow.ypid == Sighting.ypid)
    .where(among(Sighting.target_id, "ids"))
)
_RETURNED = Statement(
    Sighting.update(first_seen=Parameter("now")).where(
        Sighting.target_id == Parameter("id"),
        among(Sighting.ypid, "ypids"),
        Sighting.missed_at.is_null(False),
    )
)
_NOTE_READ = Statement(Target.update(**parameters("release_read")).where(_THIS))
_SIGHT_AGAIN = Statement(Sighting.update(**parameters("reading_number")).where(_LISTED))
_SEE_AGAIN = Statement(
    CompanyRow.update(last_seen=Parameter("now")).where(
        CompanyRow.ypid.in_(Sighting.select(Sighting.ypid).where(_LISTED))
    )
)
_FOUND = Statement(Target.update(**parameters("found")).where(_THIS))


def listed_before(database: Database, search_ids: Sequence[int]) -> Iterator[tuple[int, Company]]:
    """Each place that these searches have listed: the search's id, and enough to recognise it."""
    for search_id, ypid, name, phone, street in database.stream(_SIGHTINGS, ids=list(search_ids)):
        yield search_id, Company(ypid, name, phone=phone, street=street)


def note_returns(database: Database, claim: Claim, ypids: Sequence[str]) -> None:
    """Count places that the search had called gone as new again.

    Call it inside a write, before `companies.sight`.
    """
    database.change(_RETURNED, id=claim.id, ypids=list(ypids), now=database.now())


def note_read(database: Database, claim: Claim, release: str) -> None:
    """Record that the search has read this release to the end. Call it inside a write."""
    database.change(_NOTE_READ, id=claim.id, release_read=release)


def repeat_last_reading(database: Database, claim: Claim) -> None:
    """With no new release, let a reading list what the last one listed. Call it inside a write."""
    found = database.change(_SIGHT_AGAIN, id=claim.id, reading_number=claim.reading_number)
    database.change(_SEE_AGAIN, id=claim.id, now=database.now())
    database.change(_FOUND, id=claim.id, found=found)
