"""What a search of Overture has from the last release that it read to the end."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from scrape_yp.db.engine.connection import Database
from scrape_yp.db.engine.dialect import among
from scrape_yp.db.engine.statement import Parameter, Statement, parameters
from scrape_yp.db.models import CompanyRow, Sighting, Target
from scrape_yp.db.records import Claim

KnownIds = Mapping[str, Sequence[int]]

_THIS = Target.id == Parameter("id")
_LISTED = (Sighting.target_id == Parameter("id")) & (Sighting.missed == 0)
_SIGHTINGS = Statement(
    Sighting.select(Sighting.ypid, Sighting.target_id).where(among(Sighting.target_id, "ids"))
)
_NOTE_READ = Statement(Target.update(**parameters("release_read")).where(_THIS))
_SIGHT_AGAIN = Statement(Sighting.update(**parameters("reading_number")).where(_LISTED))
_SEE_AGAIN = Statement(
    CompanyRow.update(last_seen=Parameter("now")).where(
        CompanyRow.ypid.in_(Sighting.select(Sighting.ypid).where(_LISTED))
    )
)
_FOUND = Statement(Target.update(**parameters("found")).where(_THIS))


def known_ids(database: Database, search_ids: Sequence[int]) -> KnownIds:
    """For Overture's id of each place that these searches have listed, the ones that have."""
    known = defaultdict(list)
    for ypid, search_id in database.stream(_SIGHTINGS, ids=list(search_ids)):
        known[ypid.partition(":")[2]].append(search_id)
    return dict(known)


def note_read(database: Database, claim: Claim, release: str) -> None:
    """Inside a write."""
    database.change(_NOTE_READ, id=claim.id, release_read=release)


def stands_as_read(database: Database, claim: Claim) -> None:
    """Inside a write. With no new release, a reading finds just what the last one found."""
    found = database.change(_SIGHT_AGAIN, id=claim.id, reading_number=claim.reading_number)
    database.change(_SEE_AGAIN, id=claim.id, now=database.now())
    database.change(_FOUND, id=claim.id, found=found)
