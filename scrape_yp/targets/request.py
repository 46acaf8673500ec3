"""Targets as a user names them, and the job that they come to."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from scrape_yp.db.records import FollowUp
from scrape_yp.errors import InputError
from scrape_yp.leads.filters import Filter
from scrape_yp.settings import user_path
from scrape_yp.targets import cities
from scrape_yp.targets.job import Job
from scrape_yp.targets.places import places_in
from scrape_yp.targets.searches import SearchList, refuse_too_many
from scrape_yp.targets.selection import Selection
from scrape_yp.targets.target_file import TargetFile


@dataclass(frozen=True, slots=True)
class Request:
    categories: Sequence[str] = ()
    places: Sequence[str] = ()
    states: Sequence[str] = ()
    min_population: int | None = None
    urls: Sequence[str] = ()
    files: Sequence[str] = ()
    max_pages: int | None = None
    details: bool = False
    websites: bool = False
    emails: bool = False
    refresh: bool = False

    @property
    def wishes(self) -> tuple[FollowUp, ...]:
        asked = {
            FollowUp.DETAILS: self.details,
            FollowUp.WEBSITES: self.websites or self.emails,
            FollowUp.EMAILS: self.emails,
        }
        return tuple(wish for wish, is_asked in asked.items() if is_asked)

    def job(self, base_url: str, only: Filter) -> Job:
        """Reads any files. `only` narrows the details and the visits."""
        if self.min_population is not None and not self.states:
            raise InputError(
                "--min-population needs a state, as in: --state TX --min-population 20000"
            )
        if self.max_pages is not None and self.max_pages < 1:
            raise InputError("--max-pages must be 1 or more.")
        named = Selection.of(self.categories, self.places, self.states)
        wishes = self.wishes
        only = only.known_from_cards() if wishes else Filter()
        job = Job(max_pages=self.max_pages, wishes=wishes, only=only, refresh=self.refresh)
        if (wishes or self.refresh) and not self._names_new_work():
            return replace(job, stored=named)
        found = self._searches(base_url, named)
        return replace(job, searches=found.searches, notes=found.notes)

    def _names_new_work(self) -> bool:
        is_a_search = self.categories and (self.places or self.states)
        return bool(is_a_search or self.urls or self.files) or self.min_population is not None

    def _searches(self, base_url: str, named: Selection) -> SearchList:
        floor = cities.FLOOR if self.min_population is None else self.min_population
        places = [*named.places, *(p for state in named.states for p in places_in(state, floor))]
        found = SearchList(base_url)
        reader = TargetFile(found, named.categories, places)
        for name in self.files:
            reader.read(user_path(name))
        if bool(named.categories) != bool(places) and not reader.used_flags:
            if self.files:
                raise InputError(
                    "The file's rows are complete, so -c or -l alone has no use. Drop it."
                )
            raise InputError('Give both a category and a place, as in: -c plumbers -l "Austin, TX"')
        found.cross(named.categories, places)
        for url in self.urls:
            found.add_url(url.strip())
        refuse_too_many(len(found))
        return found
