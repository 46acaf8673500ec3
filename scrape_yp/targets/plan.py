"""The searches and the follow-ups that a command asks for."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from scrape_yp.db.engine.connection import Database
from scrape_yp.db.jobs import follow_ups
from scrape_yp.db.queue import targets
from scrape_yp.db.records import FollowUp, Search, Source
from scrape_yp.leads.filters import Filter
from scrape_yp.sources import yellowpages
from scrape_yp.targets import sources
from scrape_yp.targets.selection import Selection
from scrape_yp.words import listed, slug


@dataclass(frozen=True, slots=True)
class Plan:
    searches: list[Search] = field(default_factory=list)
    # Which stored searches it is about, if it has no `searches`.
    stored: Selection = field(default_factory=Selection)
    max_pages: int | None = None
    lookups: tuple[FollowUp, ...] = ()
    filters: Filter = field(default_factory=Filter)  # which businesses the lookups are for
    refresh: bool = False
    older_than: float | None = None  # seconds: a refresh reads pages and websites of this age again
    to_the_end: bool = False
    towns: int = 0  # how many towns its area has
    notes: list[str] = field(default_factory=list)  # on whatever was read in an unexpected way
    warnings: list[str] = field(default_factory=list)

    @property
    def page_limit(self) -> int:
        return min(self.max_pages or yellowpages.LAST_PAGE, yellowpages.LAST_PAGE)

    @property
    def names_searches(self) -> bool:
        return bool(self.searches) or self.stored.narrows

    def searches_of(self, source: Source) -> list[Search]:
        return [search for search in self.searches if search.source == source]

    @property
    def is_a_job(self) -> bool:
        """Whether the command asks for anything. If not, it only works the queue as it is."""
        return bool(self.names_searches or self.lookups or self.refresh)

    @property
    def identity(self) -> list[str]:
        """A list that identifies the plan's searches, however they were spelt and ordered."""
        chosen = self.stored
        kinds = (chosen.categories, chosen.places, chosen.states, chosen.towns, chosen.sources)
        names = [f"{n} {slug(str(each))}" for n, kind in enumerate(kinds) for each in kind]
        return sorted([*names, *(sources.identity_of(each.path) for each in self.searches)])

    @property
    def description(self) -> str:
        """Such as "roofers within 30 miles of Dallas, TX"."""
        chosen = self.stored
        trades = _some([*(each.category for each in self.searches), *chosen.categories])
        places = [*(each.place for each in self.searches), *map(str, chosen.places), *chosen.states]
        states = {place[-2:] for place in places}
        if self.filters.area:
            where = self.filters.area.name
        elif len(set(places)) > 2 and len(states) == 1:
            where = f"in {len(set(places)):,} towns of {states.pop()}"
        else:
            where = f"in {_some(places)}" if places else ""
        what = trades if self.searches else f"all stored {trades or 'businesses'}"
        return f"{what} {where}".strip()

    def uses_all_of(self, filters: Filter) -> bool:
        """Whether `filters` do no more than narrow the follow-ups, or name the area and sources."""
        return replace(filters, ages=(), source=self.filters.source) == self.filters

    def named(self, database: Database) -> list[int] | None:
        """The ids of the stored searches that the plan is about, or None for all."""
        if self.searches:
            return list(self.stored_searches(database).values())
        return self.stored.ids(database)

    def stored_searches(self, database: Database) -> dict[Search, int]:
        """The id of each search that is stored already, even under another spelling of its town.

        Another spelling does not count if the site never found that town.
        """
        wanted = {sources.identity_of(search.path): search for search in self.searches}
        categories = {yellowpages.slugs_in(search.path)[0] for search in self.searches}
        failed, found = targets.never_found(database), {}
        for id_, path in targets.search_paths(database) if wanted else ():
            if yellowpages.slugs_in(path)[0] not in categories:
                continue
            search = wanted.get(sources.identity_of(path))
            if search and (path == search.path or not (search in found or id_ in failed)):
                found[search] = id_
        return found


def _some(names: Sequence[str]) -> str:
    return listed(list(dict.fromkeys(names)), 2)


def preview(database: Database, plan: Plan) -> tuple[list[str], list[str], list[str]]:
    """The paths of the stored searches to refresh and of the details to fetch, and the websites."""
    named = plan.stored.ids(database)
    chosen = None if named is None else set(named)
    paths = [
        path for id_, path in targets.search_paths(database) if chosen is None or id_ in chosen
    ]
    follow = follow_ups.preview(database, named, plan.lookups, plan.older_than, plan.filters)
    return paths if plan.refresh else [], *follow
