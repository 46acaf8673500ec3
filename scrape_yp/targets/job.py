"""What a command asks for, and putting that in the queue."""

from dataclasses import dataclass, field

from scrape_yp.db import details, refresh, targets
from scrape_yp.db.connection import Database
from scrape_yp.db.records import Filter, Search
from scrape_yp.sources.yellowpages.urls import LAST_PAGE
from scrape_yp.targets.selection import Selection


@dataclass(frozen=True, slots=True)
class Order:
    searches: list[Search] = field(default_factory=list)
    stored: Selection = field(default_factory=Selection)  # with no `searches`, what it is about
    max_pages: int | None = None
    details: Filter | None = None
    refresh: bool = False

    @property
    def page_limit(self) -> int:
        return min(self.max_pages or LAST_PAGE, LAST_PAGE)

    @property
    def names_searches(self) -> bool:
        return bool(self.searches) or self.stored.narrows

    def named(self, database: Database) -> list[int] | None:
        """The ids of the stored searches that it is about, or None for all."""
        if self.searches:
            return targets.find(database, [search.path for search in self.searches])
        return self.stored.ids(database)


@dataclass(frozen=True, slots=True)
class Receipt:
    named: list[int] | None  # the ids of the searches concerned, or None for all
    new: int
    reopened: int  # capped or removed searches that can go on, and finished ones that start again
    carries_on_refresh: bool
    details: int  # pages queued for businesses that were stored already
    replaces_filter: bool


def enqueue(database: Database, order: Order) -> Receipt:
    """Harmless to repeat after a kill."""
    new = targets.add(database, order.searches, order.page_limit)
    named = order.named(database)
    ids = named or []
    if named is None and (order.max_pages or order.refresh):
        ids = targets.all_search_ids(database)

    restored = targets.restore(database, ids) if order.searches else 0
    again = refresh.refresh(database, ids) if order.refresh else refresh.Refresh(0, False)
    replaced = order.details is not None and details.wanted_otherwise(
        database, named, order.details
    )
    queued = details.want(database, named, order.details) if order.details else 0
    sets_limit = order.searches or order.max_pages
    uncapped = targets.limit(database, ids, order.page_limit) if sets_limit else 0
    return Receipt(
        named, new, restored + again.rewound + uncapped, again.carried_on, queued, replaced
    )


def preview(database: Database, order: Order) -> tuple[list[str], list[str]]:
    """The paths of the stored searches to refresh, and of the details to fetch."""
    named = order.stored.ids(database)
    chosen = None if named is None else set(named)
    paths = [
        path for id_, path in targets.search_paths(database) if chosen is None or id_ in chosen
    ]
    pages = details.unfetched_paths(database, named, order.details) if order.details else []
    return paths if order.refresh else [], pages
