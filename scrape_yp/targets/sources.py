"""The same searches on each source that a job names."""

from collections.abc import Collection, Sequence

from scrape_yp.db.records import Search, Source
from scrape_yp.errors import InputError
from scrape_yp.option_names import option
from scrape_yp.sources import yellowpages
from scrape_yp.sources.overture import trades
from scrape_yp.targets.categories import overture_matching
from scrape_yp.words import listed

_PREFIX = f"{Source.OVERTURE}:"  # of the path of a search of Overture
_SUGGESTED = 3


def on_sources(searches: Sequence[Search], sources: Collection[str]) -> list[Search]:
    """`searches` are the directory's, which is the only source unless others are named."""
    if Source.OVERTURE not in sources:
        return list(searches)
    for trade in dict.fromkeys(search.category for search in searches):
        check_trade(trade)
    # State by state, so that a job with too many for one pass reads each part of the map once.
    by_state = sorted(searches, key=lambda search: search.place[-2:])
    overtures = [
        Search(_PREFIX + each.path, each.category, each.place, source=Source.OVERTURE)
        for each in by_state
    ]
    return [*overtures, *(searches if Source.YELLOWPAGES in sources else ())]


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
    """The same for every spelling of a search's town, on one source."""
    return path.partition("/")[0] + yellowpages.identity_of(path)
