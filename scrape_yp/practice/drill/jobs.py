"""What a drill's crawl is asked to do, and what it must then end up with."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from scrape_yp.db.engine.connection import Database
from scrape_yp.db.records import FollowUp, Outcome
from scrape_yp.db.reports import overview
from scrape_yp.db.reports.overview import Group
from scrape_yp.leads.company import Company
from scrape_yp.places import area_names, zips
from scrape_yp.places.areas import zips_in
from scrape_yp.practice.directory import Directory
from scrape_yp.practice.overture import Places
from scrape_yp.practice.region import Region
from scrape_yp.practice.websites import Websites
from scrape_yp.sources.yellowpages.urls import PAGE_SIZE
from scrape_yp.targets.searches import search_for

_PLACES = ("Austin, TX", "Round Rock, TX", "Waco, TX", "Temple, TX")
_RESULTS, _RESULTS_WITH_DETAILS = 290, 35  # a search
_NEAR, _MILES = "Plano, TX", 8


@dataclass(frozen=True, slots=True)
class Due:
    businesses: Mapping[str, Company]
    in_the_list: Mapping[str, Company]  # those of them that the job's filters keep
    searches: int
    list_pages: int
    detail_pages: int


class TownsJob:
    """A job of four towns, whose searches are read to their ends."""

    def __init__(
        self, categories: Sequence[str], lookups: Sequence[FollowUp], websites: Websites | None
    ) -> None:
        size = _RESULTS_WITH_DETAILS if lookups else _RESULTS
        self.directory = Directory(categories, _PLACES, size, websites)
        self._lookups = lookups
        self.flags = [f"-l{place}" for place in _PLACES]

    def due(self, categories: Sequence[str], database: Database) -> Due:
        searches = self.directory.searches(categories)
        truth = self.directory.truth(searches, self._lookups)
        pages = len(searches) * math.ceil(self.directory.size / PAGE_SIZE)
        details = sum(self.directory.needs_its_page(ypid, self._lookups) for ypid in truth)
        return Due(truth, truth, len(searches), pages, details)


class TwoSourceJob(TownsJob):
    """The four towns from both sources. Overture's e-mail addresses spare some business pages."""

    def __init__(
        self, categories: Sequence[str], lookups: Sequence[FollowUp], websites: Websites | None
    ) -> None:
        super().__init__(categories, lookups, websites)
        self.places = Places(self.directory)
        self.flags += ["--source=yellowpages,overture"]

    def due(self, categories: Sequence[str], database: Database) -> Due:
        usual, directory = super().due(categories, database), self.directory
        searches, lookups = directory.searches(categories), self._lookups
        truth, details = dict(usual.businesses), usual.detail_pages
        if FollowUp.DETAILS not in lookups:
            for ypid in self.places.twins_with_an_email(searches) & truth.keys():
                details -= directory.needs_its_page(ypid, lookups)
                truth[ypid] = directory.crawled(ypid, set(lookups) - {FollowUp.EMAILS})
        truth |= self.places.truth(searches, lookups)
        return Due(truth, truth, 2 * usual.searches, usual.list_pages, details)


class RadiusJob:
    """A radius job. Its searches stop at the town's edge, and it follows up only those in range."""

    def __init__(
        self, categories: Sequence[str], lookups: Sequence[FollowUp], websites: Websites | None
    ) -> None:
        self.directory = Region(categories, "TX", websites=websites)
        self._lookups = lookups
        self.flags = [f"--near={_NEAR}", f"--miles={_MILES}"]

    def due(self, categories: Sequence[str], database: Database) -> Due:
        """Everyone who really is in range, and whoever else is on the pages that were to be read.

        Which searches are read past the edge is down to timing, so that comes from the database.
        """
        region, area = self.directory, area_names.area_of(_NEAR, _MILES, ())
        assert area is not None
        inside, towns = zips_in(area), area_names.towns_in(area)
        stopped = {
            search.path: search.page_current * PAGE_SIZE
            for search in overview.members(database, Group.SEARCHES)
            if search.outcome == Outcome.TOWN_COMPLETE
        }
        paths = [search_for(category, town).path for category in categories for town in towns]
        lists = [region.results(path)[: stopped.get(path)] for path in paths]
        ypids = {ypid for listed in lists for ypid in listed}
        ypids.update(ypid for category in categories for ypid in region.located(category, inside))

        def is_in_range(ypid: str) -> bool:
            card = region.listed(ypid)
            if card.zip:
                return card.zip in {entry.code for entry in inside}
            town = zips.letters(card.city or (card.service_area or "").removesuffix(" Area"))
            return town in {zips.letters(entry.town) for entry in inside}

        lookups = {ypid: self._lookups if is_in_range(ypid) else () for ypid in ypids}
        truth = {ypid: region.crawled(ypid, lookups[ypid]) for ypid in ypids}
        return Due(
            truth,
            {ypid: truth[ypid] for ypid in filter(is_in_range, ypids)},
            len(paths),
            sum(math.ceil(len(listed) / PAGE_SIZE) for listed in lists),
            sum(region.needs_its_page(ypid, lookups[ypid]) for ypid in ypids),
        )
