"""Businesses that the site no longer lists.

One is gone when each search that listed it has been read again without it. A reading counts only
if it is sound, which the source decides page by page: see `Doubt`.
"""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from peewee import fn

from scrape_yp.db.connection import Database
from scrape_yp.db.dialect import among
from scrape_yp.db.models import CompanyRow, Sighting, Target
from scrape_yp.db.records import Claim, Doubt, Outcome, Status
from scrape_yp.db.statement import Parameter, Statement, parameters
from scrape_yp.db.transitions import FINISHED
from scrape_yp.leads.towns import Location, belongs_to

# `Sighting.missed` is 0 while the search lists the business. A search that stops at its town's edge
# shows a neighbour's business only by chance, so such a miss proves nothing either way. A miss that
# waits for a later reading to agree is stored as minus the number of the reading that made it.
_BY_CHANCE, _FOR_CERTAIN = 1, 2
_READ_THROUGH = (Outcome.COMPLETE, Outcome.TOWN_COMPLETE, Outcome.EMPTY)


class _Unlisted(NamedTuple):
    """A business that an earlier reading of the search listed, and this one has not."""

    ypid: str
    rank: int | None
    missed: int
    listed_under: str | None
    location: Location


_LOCATION = [getattr(CompanyRow, name) for name in Location._fields]
_OF_SEARCH = Sighting.target_id == Parameter("id")
_WITH_COMPANY = Sighting.select().join(CompanyRow, on=CompanyRow.ypid == Sighting.ypid)
_UNLISTED = Statement(
    _WITH_COMPANY.select(
        Sighting.ypid, Sighting.rank, Sighting.missed, Sighting.listed_under, *_LOCATION
    ).where(_OF_SEARCH, Sighting.reading_number != Parameter("reading"))
)
_LISTED = Sighting.select(fn.COUNT(Sighting.ypid)).where(
    _OF_SEARCH, Sighting.reading_number == Parameter("reading")
)
_LISTED_NOW = Statement(_LISTED)
_LISTED_AGAIN = Statement(_LISTED.where(Sighting.first_reading < Parameter("reading")))
_MISS = Statement(
    Sighting.update(**parameters("missed")).where(_OF_SEARCH, among(Sighting.ypid, "ypids"))
)
_NOTE_UNPROVEN = Statement(
    Target.update(**parameters("doubt", "unproven")).where(Target.id == Parameter("id"))
)
_MISSED_BY_ALL = (
    Sighting.select(Sighting.ypid)
    .where(among(Sighting.ypid, "ypids"))
    .group_by(Sighting.ypid)
    .having((fn.MIN(Sighting.missed) > 0) & (fn.MAX(Sighting.missed) == _FOR_CERTAIN))
)
_MISSES = Statement(
    _WITH_COMPANY.select(Sighting.ypid, Sighting.missed, Target.place, *_LOCATION)
    .join(Target, on=Target.id == Sighting.target_id)
    .where(Sighting.ypid.in_(_MISSED_BY_ALL), CompanyRow.gone_at.is_null())
)
_MARK = Statement(
    CompanyRow.update(gone_at=Parameter("now")).where(among(CompanyRow.ypid, "ypids"))
)
_SPARE_PAGES = Statement(
    Target.update(**FINISHED).where(
        among(Target.ypid, "ypids"), Target.status == Status.PLANNED, Target.reading_number > 0
    )
)


def after_end(database: Database, claim: Claim, outcome: Outcome) -> None:
    """Part of the checkpoint of a search's last page."""
    if not claim.reading_number or outcome not in _READ_THROUGH:
        return
    reading = {"id": claim.id, "reading": claim.reading_number}
    rows = database.rows(_UNLISTED, **reading)
    unlisted = [_Unlisted._make((*row[:4], Location(*row[4:]))) for row in rows]
    # The list of one town says nothing of businesses that were seen in another town's.
    comparable = [each for each in unlisted if each.listed_under == claim.listed_under]
    at_edge = outcome is Outcome.TOWN_COMPLETE
    expected = _before_the_edge(claim, comparable) if at_edge else comparable
    vanished = [each for each in expected if not _was_missed_before(each, claim)]

    doubt, unproven = claim.doubt, len(vanished)
    if not doubt:
        misses = dict.fromkeys((each.ypid for each in comparable), _BY_CHANCE)
        misses |= dict.fromkeys((each.ypid for each in expected), _FOR_CERTAIN)
        # The neighbours that come before the edge may be other ones each time.
        listed = database.value(_LISTED_NOW if at_edge else _LISTED_AGAIN, **reading)
        # A reading that loses many others, instead, does not agree with the one before it.
        waiting = [each for each in expected if -claim.reading_number < each.missed < 0]
        if len(vanished) > (listed / 2 if waiting else listed):
            unproven += len(waiting)
            doubted = (each.ypid for each in (*vanished, *waiting))
            misses |= dict.fromkeys(doubted, -claim.reading_number)
        else:
            unproven = 0
        _record(database, claim, misses)
    if claim.listed_under:
        elsewhere = sum(e.listed_under != claim.listed_under and e.missed <= 0 for e in unlisted)
        doubt, unproven = Doubt.OTHER_PLACE if elsewhere else doubt, unproven + elsewhere
    database.change(_NOTE_UNPROVEN, id=claim.id, doubt=doubt, unproven=unproven)


def _before_the_edge(claim: Claim, unlisted: Sequence[_Unlisted]) -> list[_Unlisted]:
    """The town's own. One with no street address may stand anywhere, so its old place decides."""
    own = [each for each in unlisted if belongs_to(each.location, claim.place)]
    reach = claim.listed + len(own)
    return [each for each in own if each.location.is_known or 0 < (each.rank or 0) <= reach]


def _was_missed_before(business: _Unlisted, claim: Claim) -> bool:
    """By an earlier reading. One reading ends twice if it is reopened to check the edge."""
    return business.missed == _FOR_CERTAIN or -claim.reading_number < business.missed < 0


def _record(database: Database, claim: Claim, misses: dict[str, int]) -> None:
    for missed in set(misses.values()):
        ypids = [ypid for ypid, value in misses.items() if value == missed]
        database.change(_MISS, id=claim.id, ypids=ypids, missed=missed)
    if gone := _gone_among(database, list(misses)):
        now, done = database.now(), {"status": Status.DONE, "outcome": Outcome.COMPLETE}
        database.change(_MARK, ypids=gone, now=now)
        database.change(_SPARE_PAGES, ypids=gone, now=now, **done)


def _gone_among(database: Database, ypids: list[str]) -> list[str]:
    """Every search is certain of each of these, or else the search of its own town is."""
    by_all: dict[str, bool] = defaultdict(lambda: True)
    by_own_town = set()
    for ypid, missed, place, *location in database.rows(_MISSES, ypids=ypids):
        by_all[ypid] &= missed == _FOR_CERTAIN
        if missed == _FOR_CERTAIN and belongs_to(Location(*location), place):
            by_own_town.add(ypid)
    return [ypid for ypid, is_certain in by_all.items() if is_certain or ypid in by_own_town]
