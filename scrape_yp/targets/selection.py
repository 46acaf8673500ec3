"""Picking out stored searches by category, place or state."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from scrape_yp.db import targets
from scrape_yp.db.connection import Database
from scrape_yp.errors import InputError
from scrape_yp.sources import directory
from scrape_yp.targets.places import Place, state_code
from scrape_yp.targets.searches import category_of, place_of
from scrape_yp.words import slug


@dataclass(frozen=True, slots=True)
class Selection:
    """Searches for any of the categories, in any of the places or states. Empty means any."""

    categories: Sequence[str] = ()
    places: Sequence[Place] = ()
    states: Sequence[str] = ()

    @classmethod
    def of(cls, categories: Sequence[str], places: Sequence[str], states: Sequence[str]) -> Self:
        return cls(
            list(map(category_of, categories)),
            list(map(place_of, places)),
            list(map(state_code, states)),
        )

    @property
    def narrows(self) -> bool:
        return bool(self.categories or self.places or self.states)

    def ids(self, database: Database) -> list[int] | None:
        """None if nothing is narrowed. A name that matches no search is an error."""
        if not self.narrows:
            return None
        categories = set(map(slug, self.categories))
        where = {slug(str(place)) for place in self.places} | set(map(slug, self.states))
        ids, matched = [], set()
        for id_, path in targets.search_paths(database):
            category, place, state = directory.slugs_in(path)
            if (not categories or category in categories) and (not where or {place, state} & where):
                ids.append(id_)
                matched |= {category, place, state}
        names = map(str, (*self.categories, *self.places, *self.states))
        if unmatched := [f'"{name}"' for name in names if slug(name) not in matched]:
            raise InputError(
                f"No search in the database matches {', '.join(unmatched)}. Name categories and "
                "places as you did for the crawl; `progress --all` lists every search."
            )
        return ids
