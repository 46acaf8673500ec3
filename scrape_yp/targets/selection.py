"""Picking out stored searches by category, place or state."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from scrape_yp.db.engine.connection import Database
from scrape_yp.db.queue import targets
from scrape_yp.errors import InputError
from scrape_yp.option_names import phrase
from scrape_yp.places.place_names import Place, place_of, state_codes
from scrape_yp.places.states import EVERY_STATE
from scrape_yp.places.zips import letters
from scrape_yp.sources import yellowpages
from scrape_yp.targets.searches import category_of
from scrape_yp.targets.sources import source_of
from scrape_yp.words import slug


@dataclass(frozen=True, slots=True)
class Selection:
    """Searches for any of the categories, in any of the places or states. Empty means any."""

    categories: Sequence[str] = ()
    places: Sequence[Place] = ()
    states: Sequence[str] = ()
    towns: Sequence[Place] = ()  # of an area, which need not all have been searched
    sources: Sequence[str] = ()

    @classmethod
    def of(cls, categories: Sequence[str], places: Sequence[str], states: Sequence[str]) -> Self:
        return cls(
            list(map(category_of, categories)),
            list(map(place_of, places)),
            list(dict.fromkeys(code for state in states for code in state_codes(state))),
        )

    @property
    def narrows(self) -> bool:
        return bool(self.categories or self.places or self.states or self.towns or self.sources)

    def ids(self, database: Database) -> list[int] | None:
        """The ids of the selected searches, or None for all.

        A name that matches none is an error.
        """
        if not self.narrows:
            return None
        categories = set(map(slug, self.categories))
        where = {*map(_key, (*self.places, *self.towns)), *map(slug, self.states)}
        ids, matched = [], set()
        for id_, path in targets.search_paths(database):
            if self.sources and source_of(path) not in self.sources:
                continue
            place, _, category = yellowpages.identity_of(path).partition("/")
            keys = {place, place[-2:]}
            if (not categories or category in categories) and (not where or keys & where):
                ids.append(id_)
                matched |= {category, *keys}
        states = () if set(self.states) >= set(EVERY_STATE) else self.states
        names = {slug(name): name for name in (*self.categories, *states)}
        names |= {_key(place): str(place) for place in self.places}
        unmatched = [f'"{name}"' for key, name in names.items() if key not in matched]
        if unmatched or (self.towns and not ids):
            raise InputError(
                f"No search so far matches {', '.join(unmatched) or 'that area'}. Name categories "
                f"and places as you did for the crawl; "
                f"{phrase('`progress --all`', page='Searches')} lists them all."
            )
        return ids


def _key(place: Place) -> str:
    return f"{letters(place.city)}-{place.state.lower()}"
