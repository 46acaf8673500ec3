"""What a command asks for, and putting that in the queue."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from scrape_yp.db import census, edges, follow_ups, refresh, targets
from scrape_yp.db.connection import Database
from scrape_yp.db.follow_ups import Queued
from scrape_yp.db.records import FollowUp, Search
from scrape_yp.db.refresh import Refresh
from scrape_yp.leads.filters import Filter
from scrape_yp.sources import directory
from scrape_yp.targets.selection import Selection


@dataclass(frozen=True, slots=True)
class Job:
    searches: list[Search] = field(default_factory=list)
    stored: Selection = field(default_factory=Selection)  # with no `searches`, what it is about
    max_pages: int | None = None
    wishes: tuple[FollowUp, ...] = ()
    only: Filter = field(default_factory=Filter)  # which businesses the wishes are for
    refresh: bool = False
    older_than: float | None = None  # seconds: the pages and websites that a refresh reads again
    to_the_end: bool = False
    towns: int = 0  # how many its area has
    notes: list[str] = field(default_factory=list)  # on whatever was read in an unexpected way
    warnings: list[str] = field(default_factory=list)

    @property
    def page_limit(self) -> int:
        return min(self.max_pages or directory.LAST_PAGE, directory.LAST_PAGE)

    @property
    def names_searches(self) -> bool:
        return bool(self.searches) or self.stored.narrows

    def named(self, database: Database) -> list[int] | None:
        """The ids of the stored searches that it is about, or None for all."""
        if self.searches:
            stored = _stored(database, self.searches)
            return [stored[search].id for search in self.searches if search in stored]
        return self.stored.ids(database)


@dataclass(frozen=True, slots=True)
class Added:
    named: list[int] | None  # the ids of the searches concerned, or None for all
    new: int
    reopened: int  # capped or removed searches that can go on, and finished ones that start again
    limited: int  # stored searches whose page limit it changed
    to_list: int  # searches whose coming businesses add to its cost
    refresh: Refresh
    queued: Queued  # for businesses that were stored already
    to_read_again: Queued
    replaces_filter: bool


def enqueue(database: Database, job: Job) -> Added:
    """Harmless to repeat after a kill."""
    unknown, respelled = [], 0
    stored = _stored(database, job.searches)
    for search in job.searches:
        if search not in stored:
            unknown.append(search)
        elif stored[search].path != search.path:
            respelled += targets.respell(database, stored[search].id, search)
    new = targets.add(database, unknown, job.page_limit)
    named = job.named(database)
    ids = named or []
    if named is None and (job.max_pages or job.refresh or job.to_the_end):
        ids = targets.all_search_ids(database)

    restored = targets.restore(database, ids) if job.searches else 0
    whole = [known.id for search, known in stored.items() if not search.edge]
    again = refresh.refresh(database, ids) if job.refresh else Refresh()
    replaced = any(follow_ups.wanted_otherwise(database, named, w, job.only) for w in job.wishes)
    queued = sum((follow_ups.want(database, named, w, job.only) for w in job.wishes), Queued())
    stale = Queued()
    if job.older_than is not None:
        stale = follow_ups.read_again(database, named, job.older_than, again.began, job.only)
    sets_limit = job.searches or job.max_pages
    limited, uncapped = targets.limit(database, ids, job.page_limit) if sets_limit else (0, 0)
    carried_on = edges.read_to_the_end(database, ids if job.to_the_end else whole)
    reopened = respelled + restored + again.rewound + uncapped + carried_on
    unlisted = census.take(database, named).searches.unfinished if job.wishes else new + reopened
    return Added(named, new, reopened, limited, unlisted, again, queued, stale, replaced)


class _Stored(NamedTuple):
    id: int
    path: str


def _stored(database: Database, searches: Sequence[Search]) -> dict[Search, _Stored]:
    """Those that are in the database, even if their town is spelled otherwise there."""
    wanted = {directory.identity_of(search.path): search for search in searches}
    categories = {directory.slugs_in(search.path)[0] for search in searches}
    found: dict[Search, _Stored] = {}
    for id_, path in targets.search_paths(database) if searches else ():
        if directory.slugs_in(path)[0] not in categories:
            continue
        search = wanted.get(directory.identity_of(path))
        if search and (search not in found or path == search.path):
            found[search] = _Stored(id_, path)
    return found


def preview(database: Database, job: Job) -> tuple[list[str], list[str], list[str]]:
    """The paths of the stored searches to refresh and of the details to fetch, and the websites."""
    named = job.stored.ids(database)
    chosen = None if named is None else set(named)
    paths = [
        path for id_, path in targets.search_paths(database) if chosen is None or id_ in chosen
    ]
    follow = follow_ups.preview(database, named, job.wishes, job.older_than, job.only)
    return paths if job.refresh else [], *follow
