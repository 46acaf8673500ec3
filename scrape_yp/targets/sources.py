"""The same searches on each source that a job names."""

from collections.abc import Collection, Sequence

from scrape_yp.db.records import Search, Source
from scrape_yp.errors import InputError
from scrape_yp.option_names import option
from scrape_yp.places import cities
from scrape_yp.places.place_names import cities_in
from scrape_yp.sources import yellowpages
from scrape_yp.sources.overture import boxes, trades
from scrape_yp.targets.categories import overture_matching
from scrape_yp.words import counted, listed

_PREFIX = f"{Source.OVERTURE}:"  # of the path of a search of Overture
_SUGGESTED = 3


def on_sources(searches: Sequence[Search], sources: Collection[str]) -> list[Search]:
    """The directory's `searches`, repeated for each source.

    By default only the directory is read.
    """
    if Source.OVERTURE not in sources:
        return list(searches)
    for trade in dict.fromkeys(search.category for search in searches):
        check_trade(trade)
    # State by state, so that a job with too many for one pass reads each part of the map once.
    by_state = sorted(searches, key=lambda search: search.place[-2:])
    skipped = suburbs_without_a_zip(searches)
    overtures = [
        Search(_PREFIX + each.path, each.category, each.place, source=Source.OVERTURE)
        for each in by_state
        if each.place not in skipped
    ]
    return [*overtures, *(searches if Source.YELLOWPAGES in sources else ())]


def suburbs_without_a_zip(searches: Sequence[Search]) -> list[str]:
    """The census's cities that no ZIP code is named for, which Overture's searches skip.

    Overture's places there belong to the town of their ZIP code. If the job has no other town, none
    is skipped, so that its searches fail and say why.
    """
    towns = dict.fromkeys(search.place for search in searches)
    unplaced = [town for town in towns if not boxes.around(town)]
    states = {town[-2:] for town in unplaced}
    known = {str(city) for state in states for city in cities_in(state, cities.FLOOR)}
    return [town for town in unplaced if town in known] if len(unplaced) < len(towns) else []


def notes_on_sources(searches: Sequence[Search], sources: Collection[str]) -> list[str]:
    if Source.OVERTURE not in sources or not (skipped := suburbs_without_a_zip(searches)):
        return []
    return [
        f"Overture is not searched in {counted(len(skipped), 'town')} that no ZIP code is named "
        f"for, such as {skipped[0]}. It has such places under the town of their ZIP code."
    ]


def check_trade(trade: str) -> None:
    if trades.names_for(trade):
        return
    nearest = [f'"{name}"' for name in overture_matching(trade)[:_SUGGESTED]]
    cure = f"Did you mean {listed(nearest, joint='or')}?" if nearest else "Try another word for it."
    raise InputError(
        f'Overture has no trade called "{trade}". {cure} The directory takes any word, in a job '
        f"without {option('source', Source.OVERTURE.value)}."
    )


def source_of(path: str) -> Source:
    return Source.OVERTURE if path.startswith(_PREFIX) else Source.YELLOWPAGES


def identity_of(path: str) -> str:
    """A key for a search on one source, which is the same for every spelling of its town."""
    return path.partition("/")[0] + yellowpages.identity_of(path)
