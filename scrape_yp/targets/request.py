"""Searches as a user names them, and the plan that they come to."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Annotated, Any

from scrape_yp.db.records import FollowUp
from scrape_yp.errors import InputError
from scrape_yp.leads.company import OVERTURE, YELLOWPAGES
from scrape_yp.leads.filters import Filter
from scrape_yp.leads.flags import MORE, PLACES, Flag
from scrape_yp.option_names import as_in, option
from scrape_yp.places import area_names, cities
from scrape_yp.places.place_names import Place, cities_in
from scrape_yp.places.states import NAMES
from scrape_yp.settings import user_path
from scrape_yp.sources import yellowpages
from scrape_yp.targets.filter_flags import age_of
from scrape_yp.targets.plan import Plan
from scrape_yp.targets.searches import SearchList, refuse_too_many
from scrape_yp.targets.selection import Selection
from scrape_yp.targets.sources import notes_on_sources, on_sources
from scrape_yp.targets.target_file import TargetFile
from scrape_yp.words import slug

_where, _more = partial(Flag, heading=PLACES), partial(Flag, heading=MORE)
_BEYOND = (
    "Warning: places outside the area are searched too, but the list and the search for e-mail "
    "addresses keep to the area. For the businesses of those places, make a job of their own."
)


@dataclass(frozen=True, slots=True)
class Request:
    categories: Annotated[
        Sequence[str],
        _where("The trade to look for, such as roofers.", list, "TEXT", options="-c --category"),
    ] = ()
    places: Annotated[
        Sequence[str],
        _where(
            'A town or ZIP code to search, such as "Austin, TX".',
            list,
            "PLACE",
            options="-l --location",
        ),
    ] = ()
    states: Annotated[
        Sequence[str],
        _where(
            "Search every city of this state, such as TX. Give all for every state.", list, "STATE"
        ),
    ] = ()
    min_population: Annotated[
        int | None,
        _where(
            "With --state, search only cities of N people or more. "
            f"The default, and the lowest allowed, is {cities.FLOOR}.",
            int,
        ),
    ] = None
    all_towns: Annotated[bool, _where("With --state, search every town, however small.")] = False
    urls: Annotated[
        Sequence[str],
        _where("The URL of a page of search results on Yellow Pages.", list, "URL"),
    ] = ()
    files: Annotated[
        Sequence[str],
        _where("Read the searches from a CSV or XLSX file, or from a list of URLs.", list, "FILE"),
    ] = ()
    encoding: Annotated[
        str | None,
        _where(
            "The text encoding of the file of searches, such as mac_roman, if its accented letters "
            "come out wrong.",
            str,
            "NAME",
        ),
    ] = None
    max_pages: Annotated[
        int | None,
        _where(
            f"Read at most N pages of each search. A page has {yellowpages.PAGE_SIZE} businesses, "
            f"and the site stops at page {yellowpages.LAST_PAGE}.", int,
        ),
    ] = None  # fmt: skip
    details: Annotated[
        bool,
        _more(
            "Also read each business's page on Yellow Pages, for e-mail addresses. This takes "
            f"about {yellowpages.PAGE_SIZE} times as long."
        ),
    ] = False
    websites: Annotated[
        bool,
        _more(
            "Also visit each business's own website, for e-mail addresses. This does not slow the "
            "searches down."
        ),
    ] = False
    emails: Annotated[
        bool,
        _more(
            "Find e-mail addresses: on each business's own website, or else on its page on "
            "Yellow Pages."
        ),
    ] = False
    contacts: Annotated[
        bool, _more("Also find the name of each business's owner, where its website gives it.")
    ] = False
    check_emails: Annotated[
        bool, _more("Check that the domain of each e-mail address can take mail. No mail is sent.")
    ] = False
    refresh: Annotated[bool, _more("Read searches again even if they have finished before.")] = (
        False
    )
    older_than: Annotated[
        str | None,
        _more(
            "With --refresh, also read again the business pages and websites that were last read "
            "longer ago than this, such as 90d.", str, "AGE",
        ),
    ] = None  # fmt: skip
    to_the_end: Annotated[
        bool,
        _where(
            "In an area, read each town's search to its end, and not only until the results are "
            "from other towns. This takes about three times as long."
        ),
    ] = False

    @classmethod
    def for_lookups(cls, lookups: Sequence[FollowUp]) -> "Request":
        flags: dict[str, Any] = dict.fromkeys(map(str, lookups), True)
        return cls(**flags)

    @property
    def lookups(self) -> tuple[FollowUp, ...]:
        asked = {
            FollowUp.DETAILS: self.details,
            FollowUp.WEBSITES: self.websites or self.emails or self.contacts,
            FollowUp.EMAILS: self.emails,
            FollowUp.CONTACTS: self.contacts,
            FollowUp.CHECK_EMAILS: self.check_emails,
        }
        return tuple(lookup for lookup, is_asked in asked.items() if is_asked)

    def plan(self, base_url: str, filters: Filter) -> Plan:
        """Make the plan, reading any files. `filters` narrow the follow-ups, and give the area."""
        self._check(filters)
        named = Selection.of(self.categories, self.places, self.states)
        towns = area_names.towns_in(filters.area) if filters.area else []
        plan = Plan(
            max_pages=self.max_pages,
            lookups=self.lookups,
            filters=filters.known_from_cards() if self.lookups or self.older_than else Filter(),
            refresh=self.refresh,
            older_than=None if self.older_than is None else age_of(self.older_than),
            to_the_end=self.to_the_end,
            notes=list(filters.area.notes) if filters.area else [],
        )
        if self._names_new_work(filters):
            towns += area_names.towns_of(named.states) if self.all_towns else []
        elif self.lookups or self.refresh or self.to_the_end:
            stored = replace(named, towns=towns, sources=filters.source)
            return replace(plan, stored=stored, filters=replace(plan.filters, area=filters.area))
        else:
            towns = []  # the area only chooses what is exported
        found = self._searches(base_url, named, towns := list(dict.fromkeys(towns)))
        beyond = len(found) > len(towns) * len({slug(each.category) for each in found.searches})
        refuse_too_many(len(searches := on_sources(found.searches, filters.source)))
        return replace(
            plan,
            searches=searches,
            filters=replace(plan.filters, area=filters.area if towns else None),
            towns=len(towns),
            notes=[*plan.notes, *found.notes, *notes_on_sources(found.searches, filters.source)],
            warnings=[*found.warnings, *([_BEYOND] if filters.area and beyond else [])],
        )

    def _check(self, filters: Filter) -> None:
        towns, floor = option("all_towns"), option("min_population")
        if self.min_population is not None and not self.states:
            raise InputError(f"{floor} needs a state{as_in(states='TX', min_population=20000)}")
        if self.all_towns and not (self.states or filters.area):
            raise InputError(f"{towns} needs a state{as_in(states='TX', all_towns=True)}")
        if self.all_towns and self.min_population is not None:
            raise InputError(f"{towns} takes towns of any size. Drop it, or {floor}.")
        has_place = self.places or self.states or self.files or self.urls or filters.area
        if (
            self.categories
            and filters.located_in
            and not (has_place or self.lookups or self.refresh)
        ):
            raise InputError(
                f"{option('located_in')} only filters. Say where to search with "
                f"{option('places')} or {option('near')}."
            )
        if self.max_pages is not None and self.max_pages < 1:
            raise InputError(f"{option('max_pages')} must be 1 or more.")
        if self.websites and filters.has_website is False and not (self.details or self.emails):
            raise InputError(
                f"With {option('no_website')} there is nothing for {option('websites')} to visit. "
                "Drop one."
            )
        if self.older_than is not None and not self.refresh:
            raise InputError(
                f"{option('older_than')} is for a refresh. Give {option('refresh')} too."
            )
        if filters.source == (OVERTURE,) and (self.details or self.max_pages):
            raise InputError(
                f"Overture has no pages, so {option('details' if self.details else 'max_pages')} "
                f"has no use. Drop it, or give {option('source', YELLOWPAGES)} too."
            )
        for name in ("min_rating", "min_reviews", "min_years"):
            if filters.source == (OVERTURE,) and getattr(filters, name):
                raise InputError(
                    f"Overture has no ratings, reviews or years in business, so {option(name)} "
                    f"would leave nobody. Drop it, or give {option('source', YELLOWPAGES)} too."
                )
        if self.encoding and not self.files:
            raise InputError(f"{option('encoding')} is for a file. Give {option('files')} too.")

    def _names_new_work(self, filters: Filter) -> bool:
        is_a_search = self.categories and (self.places or self.states or filters.area)
        return bool(is_a_search or self.urls or self.files) or self.min_population is not None

    def _searches(self, base_url: str, named: Selection, towns: list[Place]) -> SearchList:
        found = SearchList(base_url)
        places = [*named.places, *([] if self.all_towns else self._cities(named.states, found))]
        reader = TargetFile(found, named.categories, places, has_area=bool(towns))
        for name in self.files:
            reader.read(user_path(name), self.encoding)
        has_a_place = bool(places or towns or named.states)
        if bool(named.categories) != has_a_place and not reader.used_flags:
            if self.files:
                raise InputError(
                    "The file's rows are complete, so a category or a place alone has no use "
                    "beside it. Drop it."
                )
            raise InputError(
                "Give both a category and a place"
                + as_in(categories="plumbers", places="Austin, TX")
            )
        found.cross(named.categories, places)
        for url in self.urls:
            found.add_url(url.strip())
        categories = [*named.categories, *reader.categories]
        found.cover(categories, towns, to_the_end=self.to_the_end)
        refuse_too_many(len(found))
        return found

    def _cities(self, states: Sequence[str], found: SearchList) -> list[Place]:
        floor = cities.FLOOR if self.min_population is None else self.min_population
        places = []
        for state in states:
            if cities_in(state, cities.FLOOR) or self.min_population is not None:
                places += cities_in(state, floor)
            else:
                found.note(
                    f"No populations are known in {NAMES[state]}, so every town is searched."
                )
                places += area_names.towns_of([state])
        if states and not places:
            raise InputError(
                f"The table has no city of {floor:,} people there. Lower "
                f"{option('min_population')}, or give {option('all_towns')} in its place."
            )
        return places
