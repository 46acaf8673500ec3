"""Picking out stored searches by category, place or state."""

from collections.abc import Sequence
from dataclasses import dataclass

from db import targets
from db.connection import Database
from scrape_yp.errors import InputError
from scrape_yp.leads.places import Place
from scrape_yp.yellowpages.urls import slug


@dataclass(frozen=True, slots=True)
class Selection:
    """Searches for any of the categories, in any of the places or states. Empty means any."""

    categories: Sequence[str] = ()
    places: Sequence[Place] = ()
    states: Sequence[str] = ()

    def ids(self, database: Database) -> list[int] | None:
        """None if nothing is narrowed. Matching no search is an error, and never an empty list."""
        if not (self.categories or self.places or self.states):
            return None
        categories = set(map(slug, self.categories))
        where = {slug(str(place)) for place in self.places} | set(map(slug, self.states))
        ids = []
        for id_, path in targets.search_paths(database):
            _, place, category = path.split("/")
            if (not categories or category in categories) and (
                not where or {place, place[-2:]} & where
            ):
                ids.append(id_)
        if not ids:
            raise InputError(
                "No search in the database has that category and place. Name them as you did "
                "for the crawl; `progress --all` lists every search."
            )
        return ids
