"""Businesses that the site no longer lists.

One is gone when each search that listed it has been read again without it. A reading counts only
if it is sound, which the source decides page by page: see `Doubt`.

`Sighting.missed` is a `Miss`, or 0 while the search lists the business. A miss that waits for a
later reading to agree is stored as minus the number of the reading that made it.
"""

from collections.abc import Sequence
from typing import NamedTuple

from peewee import Case, fn

from scrape_yp.db.businesses.new_and_gone import PROVES_GONE
from scrape_yp.db.engine.connection import Database
from scrape_yp.db.engine.dialect import among
from scrape_yp.db.engine.statement import Parameter, Statement, parameters
from scrape_yp.db.models import CompanyRow, Sighting, Target
from scrape_yp.db.queue.state_columns import FINISHED
from scrape_yp.db.records import Claim, Doubt, Miss, Outcome, Source, Status
from scrape_yp.places.own_town import Location, belongs_to

_READ_THROUGH = (Outcome.COMPLETE, Outcome.TOWN_COMPLETE, Outcome.EMPTY)
_FEW = 3  # so many businesses may vanish from even the shortest of Overture's lists without doubt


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
_MISSED_AT = Case(None, [(Parameter("missed") >= int(Miss.CERTAIN), Parameter("now"))])
_MISS = Statement(
    Sighting.update(
        missed_at=fn.COALESCE(Sighting.missed_at, _MISSED_AT.cast("DOUBLE PRECISION")),
        **parameters("missed"),
    ).where(_OF_SEARCH, among(Sighting.ypid, "ypids"))
)
_NOTE_UNPROVEN = Statement(
    Target.update(**parameters("doubt", "unproven")).where(Target.id == Parameter("id"))
)
_MISSED_BY_ALL = (
    Sighting.select(Sighting.ypid)
    .where(among(Sighting.ypid, "ypids"))
    .group_by(Sighting.ypid)
    .having(PROVES_GONE)
)
_MARK = Statement(
    CompanyRow.update(gone_at=Parameter("now"))
    .where(CompanyRow.ypid.in_(_MISSED_BY_ALL), CompanyRow.gone_at.is_null())
    .returning(CompanyRow.ypid)
)
_CLOSE = Statement(
    CompanyRow.update(gone_at=Parameter("now")).where(
        among(CompanyRow.ypid, "ypids"), CompanyRow.gone_at.is_null()
    )
)
_SPARE_PAGES = Statement(
    Target.update(**FINISHED).where(
        among(Target.ypid, "ypids"), Target.status == Status.PLANNED, Target.reading_number > 0
    )
)


def after_end(database: Database, claim: Claim, outcome: Outcome) -> None:
    """Record the businesses that a search no longer lists, in the checkpoint of its last page."""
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
        misses: dict[str, int] = dict.fromkeys((each.ypid for each in comparable), Miss.BY_CHANCE)
        for each in expected:
            is_own = belongs_to(each.location, claim.place)
            misses[each.ypid] = Miss.IN_ITS_OWN_TOWN if is_own else Miss.CERTAIN
        # The neighbours that come before the edge may be other ones each time.
        listed = database.value(_LISTED_NOW if at_edge else _LISTED_AGAIN, **reading)
        if claim.source == Source.OVERTURE:  # its ids change, and its towns' lists are short
            listed = max(database.value(_LISTED_NOW, **reading), _FEW)
        # If this reading has lost too many, its misses wait for a later reading to agree. The bar
        # is lower if earlier misses are waiting too.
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


def mark_closed(database: Database, claim: Claim, ypids: Sequence[str]) -> None:
    """Mark businesses gone because the source says that they have closed. Part of a checkpoint."""
    if ypids:
        _record(database, claim, dict.fromkeys(ypids, Miss.IN_ITS_OWN_TOWN))
        database.change(_CLOSE, ypids=list(ypids), now=database.now())


def _before_the_edge(claim: Claim, unlisted: Sequence[_Unlisted]) -> list[_Unlisted]:
    """The businesses that the search should have listed before it stopped at its town's edge.

    They are the town's own. One with no street address may be listed anywhere, so its earlier rank
    decides.
    """
    own = [each for each in unlisted if belongs_to(each.location, claim.place)]
    reach = claim.listed + len(own)
    return [each for each in own if each.location.is_known or 0 < (each.rank or 0) <= reach]


def _was_missed_before(business: _Unlisted, claim: Claim) -> bool:
    """Whether an earlier reading missed it.

    A reading that is reopened to check the edge ends twice.
    """
    return business.missed >= Miss.CERTAIN or -claim.reading_number < business.missed < 0


def _record(database: Database, claim: Claim, misses: dict[str, int]) -> None:
    now, done = database.now(), {"status": Status.DONE, "outcome": Outcome.COMPLETE}
    for missed in set(misses.values()):
        ypids = [ypid for ypid, value in misses.items() if value == missed]
        database.change(_MISS, id=claim.id, ypids=ypids, missed=int(missed), now=now)
    if gone := database.column(_MARK, ypids=list(misses), now=now):
        database.change(_SPARE_PAGES, ypids=gone, now=now, **done)
