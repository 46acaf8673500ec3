"""Businesses that the site no longer lists.

One is gone when each search that listed it has been read again, as far as before, without it.
"""

from peewee import Case, fn

from scrape_yp.db import whereabouts
from scrape_yp.db.connection import Database
from scrape_yp.db.dialect import among
from scrape_yp.db.models import CompanyRow, Sighting, Target
from scrape_yp.db.records import Claim, Outcome, Status
from scrape_yp.db.statement import Parameter, Statement
from scrape_yp.db.transitions import FINISHED
from scrape_yp.leads.areas import Area

# `Sighting.missed`. A search that stops at its town's edge shows a neighbour's business only by
# chance, so there a miss stands in nobody's way, and proves nothing by itself.
_BY_CHANCE, _FOR_CERTAIN = 1, 2
_FEW = 5  # a list of more than these that is suddenly empty is more likely the site's fault

_EARLIER = (Sighting.target_id == Parameter("id")) & (
    Sighting.reading_number != Parameter("reading_number")
)
_NOT_LISTED = Statement(Sighting.select(Sighting.ypid, Sighting.rank).where(_EARLIER))
_MISS = Statement(
    Sighting.update(
        missed=Case(None, [(among(Sighting.ypid, "certain"), _FOR_CERTAIN)], _BY_CHANCE)
    ).where(_EARLIER, among(Sighting.ypid, "ypids"), Sighting.missed != _FOR_CERTAIN)
)
_MISSED_BY_ALL = (
    Sighting.select(Sighting.ypid)
    .where(among(Sighting.ypid, "ypids"))
    .group_by(Sighting.ypid)
    .having((fn.MIN(Sighting.missed) > 0) & (fn.MAX(Sighting.missed) == _FOR_CERTAIN))
)
_MARK = Statement(
    CompanyRow.update(gone_at=Parameter("now"))
    .where(CompanyRow.ypid.in_(_MISSED_BY_ALL), CompanyRow.gone_at.is_null())
    .returning(CompanyRow.ypid)
)
_SPARE_PAGES = Statement(
    Target.update(**FINISHED).where(
        among(Target.ypid, "ypids"), Target.status == Status.PLANNED, Target.reading_number > 0
    )
)


def after_end(database: Database, claim: Claim, outcome: Outcome) -> None:
    """Part of the checkpoint of a search's last page."""
    if not claim.reading_number:
        return
    reading = {"id": claim.id, "reading_number": claim.reading_number}
    ranks: dict[str, int | None] = dict(database.rows(_NOT_LISTED, **reading))
    if outcome is Outcome.TOWN_COMPLETE:
        missed = [ypid for ypid, rank in ranks.items() if rank and rank <= claim.listed]
        certain = _in_town(database, missed, claim.place) if missed else []
    elif outcome is Outcome.COMPLETE or (outcome is Outcome.EMPTY and len(ranks) <= _FEW):
        missed = certain = list(ranks)
    else:
        return
    if missed:
        now = database.now()
        database.change(_MISS, ypids=missed, certain=certain, **reading)
        gone = [ypid for (ypid,) in database.rows(_MARK, ypids=missed, now=now)]
        done = {"status": Status.DONE, "outcome": Outcome.COMPLETE}
        database.change(_SPARE_PAGES, ypids=gone, now=now, **done)


def _in_town(database: Database, ypids: list[str], place: str) -> list[str]:
    name, _, state = place.rpartition(", ")
    is_there = whereabouts.is_in(Area(place, towns=((name, state),)))
    query = CompanyRow.select(CompanyRow.ypid).where(
        among(CompanyRow.ypid, "ypids"), CompanyRow.city.is_null(False), is_there
    )
    return [ypid for (ypid,) in database.rows(Statement(query), ypids=ypids)]
