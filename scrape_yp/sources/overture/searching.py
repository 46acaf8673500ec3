"""Which row groups a search of Overture needs, and which of their places it should list."""

from collections import defaultdict
from collections.abc import Collection, Hashable, Iterable, Mapping, Sequence
from typing import NamedTuple, Self

from scrape_yp.leads import streets
from scrape_yp.leads.company import Company
from scrape_yp.sources.overture import places, trades
from scrape_yp.sources.overture.boxes import Box
from scrape_yp.sources.overture.places import Place


class Position(NamedTuple):
    """A search's cursor: the last row group that it has saved. Positions sort in reading order."""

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


class Known:
    """The places that each search has listed before.

    A search keeps such a place whatever its category is called now. Otherwise a release that
    renames a trade would mark every business in it as gone.
    """

    def __init__(self, listed: Iterable[tuple[int, Company]]) -> None:
        self.ids: dict[str, list[int]] = defaultdict(list)
        self.names: set[str] = set()
        self._alike: dict[Hashable, list[int]] = defaultdict(list)
        for search_id, company in listed:
            self.ids[company.ypid.partition(":")[2]].append(search_id)
            self.names.add(company.name)
            self._alike[_likeness(company)].append(search_id)

    def listers(self, rows: Sequence[Place]) -> dict[str, list[int]]:
        """For each row's id, the searches that have listed that place, perhaps under another id."""
        return {row.id: self.ids.get(row.id, []) + self._renamed(row) for row in rows if row.id}

    def _renamed(self, row: Place) -> list[int]:
        """The searches that listed a place like this row, if the row's category is new to us.

        In a category that we know, a look-alike is more likely another department of the same shop.
        """
        if all(map(trades.names_for, row.categories[-1:])):
            return []
        company = (where := places.location_of(row)) and places.business_of(row, where)
        return self._alike.get(_likeness(company), []) if company else []


def _likeness(company: Company) -> Hashable:
    street = streets.parse(company.street)
    return company.name, company.phone, street and (street.number, street.name)


def categories_of(searches: Sequence[Search]) -> set[str]:
    return {name for search in searches for name in search.categories}


def matches(
    rows: Sequence[Place], searches: Sequence[Search], known: Mapping[str, Collection[int]]
) -> tuple[dict[int, list[Company]], set[str]]:
    """The businesses found for each search id, and the ypids of those that have closed for good.

    `known` gives, for each place's id, the searches that have listed it before.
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
