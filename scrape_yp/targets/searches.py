"""Turning categories, places and pasted URLs into searches."""

from collections.abc import Sequence
from functools import lru_cache

from scrape_yp.db.records import Search
from scrape_yp.errors import InputError
from scrape_yp.option_names import phrase
from scrape_yp.places.place_names import Place, place_of
from scrape_yp.sources import yellowpages
from scrape_yp.words import checked_text, counted, slug

MAX_TARGETS = 1_000_000  # for one command

_INFERENCES_SHOWN = 5


class SearchList:
    """Collects searches. The same search spelled two ways is one, under its first spelling."""

    def __init__(self, base_url: str) -> None:
        self._base_url = base_url
        self._by_spelling: dict[str, Search] = {}
        self._inferred: dict[str, Place] = {}
        self._doubtful: dict[Place, None] = {}
        self._notes: dict[str, None] = {}
        self._skipped: dict[str, None] = {}

    @property
    def searches(self) -> list[Search]:
        return list(self._by_spelling.values())

    @property
    def notes(self) -> list[str]:
        """Whatever was read in a way that the user might not expect."""
        inferred = [f"{text} is searched as {place}." for text, place in self._inferred.items()]
        if (more := len(inferred) - _INFERENCES_SHOWN) > 0:
            inferred[_INFERENCES_SHOWN:] = [
                f"So with {counted(more, 'more place')}"
                + phrase("; `add --dry-run` lists every search.", page=".")
            ]
        return [*self._notes, *inferred]

    @property
    def warnings(self) -> list[str]:
        """Warnings about skipped rows, and about unknown places, which may be neighbourhoods."""
        shown = list(self._doubtful)[:_INFERENCES_SHOWN]
        lines = [f"Warning: {place.warning} It is used as you typed it." for place in shown]
        if more := len(self._doubtful) - len(shown):
            lines.append(f"Warning: so with {counted(more, 'more place')}.")
        return [*self._skipped, *lines]

    def skip(self, reason: str) -> None:
        self._skipped[f"Warning: {reason}"] = None

    def note(self, text: str) -> None:
        self._notes[text] = None

    def cross(self, categories: Sequence[str], places: Sequence[Place]) -> None:
        refuse_too_many(len(categories) * len(places))
        for category in categories:
            for place in places:
                self._add(search_for(category, place))
        self._inferred |= {place.inferred_from: place for place in places if place.inferred_from}
        self._doubtful |= {p: None for p in places if p.disputed_by or not p.is_known}

    def cover(self, categories: Sequence[str], towns: Sequence[Place], *, to_the_end: bool) -> None:
        """Add the searches of an area, town by town. They stop at the town's edge by default.

        Call this last, so that a search that was also named in another way is read to its end.
        """
        refuse_too_many(len(categories) * len(towns))
        for town in towns:
            for category in categories:
                self._add(search_for(category, town, stops_at_edge=not to_the_end))

    def _add(self, search: Search) -> None:
        self._by_spelling.setdefault(yellowpages.identity_of(search.path), search)

    def __len__(self) -> int:
        return len(self._by_spelling)

    def add_url(self, text: str) -> None:
        pasted = yellowpages.search_in(text, self._base_url)
        if pasted.had_more:
            self.note("Each link is crawled from page 1, without its sorting or filters.")
        self.cross([category_of(pasted.category)], [place_of(pasted.place)])


def refuse_too_many(count: int) -> None:
    if count > MAX_TARGETS:
        raise InputError(f"That is over {MAX_TARGETS:,} searches, the limit. Add them in parts.")


@lru_cache(maxsize=100_000)
def category_of(text: str) -> str:
    return checked_text(text, "category")


def search_for(category: str, place: Place, *, stops_at_edge: bool = False) -> Search:
    path = yellowpages.search_path(category, place.city, place.state)
    return Search(path, category, str(place), slug(category) if stops_at_edge else None)
