"""Which row groups a search of Overture needs, and which of their places are its own."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple, Self

from scrape_yp.leads.company import Company
from scrape_yp.sources.overture import places, trades
from scrape_yp.sources.overture.boxes import Box
from scrape_yp.sources.overture.places import Place


class Position(NamedTuple):
    """A search's cursor: the last row group that it has saved. They are read in this order."""

    release: str
    file: int
    group: int

    @classmethod
    def of(cls, cursor: str) -> Self | None:
        """None for a search that has not begun, whose cursor is its path."""
        if "/" in cursor:
            return None
        release, file, group = cursor.split()
        return cls(release, int(file), int(group))

    def __str__(self) -> str:
        return f"{self.release} {self.file} {self.group}"


class Search(NamedTuple):
    id: int
    categories: frozenset[str]
    town: str
    box: Box
    position: Position | None

    @classmethod
    def of(cls, id_: int, trade: str, place: str, box: Box, position: Position | None) -> Self:
        return cls(id_, trades.names_for(trade), places.town_key(place), box, position)

    def needs(self, position: Position, box: Box) -> bool:
        return self.box.meets(box) and (self.position is None or self.position < position)


def categories_of(searches: Sequence[Search]) -> set[str]:
    return {name for search in searches for name in search.categories}


def matches(
    rows: Sequence[Place], searches: Sequence[Search], known: Mapping[str, Collection[int]]
) -> tuple[dict[int, list[Company]], set[str]]:
    """The businesses of each search, by its id; and the ypids of those that have closed for good.

    `known` has the searches that have listed each place before. It stays theirs whatever its
    category is called now, or a release that renames a trade would make all of it gone.
    """
    by_town, closed = defaultdict(list), set()
    for search in searches:
        by_town[search.town].append(search)
    found: dict[int, dict[str, Company]] = {search.id: {} for search in searches}
    for row in rows:
        if not (where := places.location_of(row)):
            continue
        categories, listers = row.categories, known.get(row.id or "", ())
        theirs = [
            search.id
            for town in where.towns
            for search in by_town.get(town, ())
            if search.id in listers or not search.categories.isdisjoint(categories)
        ]
        if theirs and (company := places.business_of(row, where)):
            for search_id in theirs:
                found[search_id][company.ypid] = company
            closed |= {company.ypid} if row.is_closed else set()
    return {id_: list(companies.values()) for id_, companies in found.items()}, closed
