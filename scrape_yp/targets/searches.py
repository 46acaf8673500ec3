"""Turning categories, places and pasted addresses into searches."""

import re
from collections.abc import Sequence
from functools import lru_cache
from urllib.parse import parse_qs, unquote, urlsplit

from scrape_yp.db.records import Search
from scrape_yp.errors import InputError
from scrape_yp.sources.yellowpages import urls
from scrape_yp.targets.places import Place, parse_place
from scrape_yp.words import counted, tidy

MAX_NAME = 200
MAX_TARGETS = 1_000_000  # for one command

_INFERENCES_SHOWN = 5
_SITE_HOSTS = re.compile(r"((www|m)\.)?(yellowpages|yp)\.com")


class SearchList:
    """Collects searches. The same search spelled two ways is one, under its first spelling."""

    def __init__(self, base_url: str) -> None:
        self._base_host = urlsplit(base_url).hostname
        self._by_path: dict[str, Search] = {}
        self._inferred: dict[str, Place] = {}
        self._notes: dict[str, None] = {}

    @property
    def searches(self) -> list[Search]:
        return list(self._by_path.values())

    @property
    def notes(self) -> list[str]:
        """Whatever was read in a way that the user might not expect."""
        inferred = [f"{text} is searched as {place}." for text, place in self._inferred.items()]
        if (more := len(inferred) - _INFERENCES_SHOWN) > 0:
            inferred[_INFERENCES_SHOWN:] = [
                f"So with {counted(more, 'more place')}; `add --dry-run` lists every search."
            ]
        return [*self._notes, *inferred]

    def note(self, text: str) -> None:
        self._notes[text] = None

    def cross(self, categories: Sequence[str], places: Sequence[Place]) -> None:
        refuse_too_many(len(categories) * len(places))
        for category in categories:
            for place in places:
                search = search_for(category, place)
                self._by_path.setdefault(search.path, search)
        self._inferred |= {place.inferred_from: place for place in places if place.inferred_from}

    def __len__(self) -> int:
        return len(self._by_path)

    def add_url(self, text: str) -> None:
        """A search or a category page of the site, as a browser's address bar shows it."""
        try:
            url = urlsplit(text if "://" in text else f"https://{text}")
        except ValueError:
            url = urlsplit("")
        host, query = url.hostname or "", parse_qs(url.query)
        if not (_SITE_HOSTS.fullmatch(host) or host == self._base_host):
            raise InputError(f'"{_shown(text)}" is not an address on yellowpages.com.')
        terms, where = (query.pop(key, [""])[0] for key in ("search_terms", "geo_location_terms"))
        if path := re.fullmatch(r"/([^/]+)-([a-zA-Z]{2})/([^/]+)/?", unquote(url.path)):
            terms, where = path[3].replace("-", " "), f"{path[1].replace('-', ' ')}, {path[2]}"
        if not (terms and where):
            raise InputError(
                f'"{_shown(text)}" is not a list of results. Search on the site, then copy the '
                "address of the page that it gives."
            )
        if query:
            self.note("Each address is crawled from page 1, without its sorting or filters.")
        self.cross([category_of(terms)], [place_of(where)])


def refuse_too_many(count: int) -> None:
    if count > MAX_TARGETS:
        raise InputError(f"That is over {MAX_TARGETS:,} targets, the limit. Add them in parts.")


@lru_cache(maxsize=100_000)
def category_of(text: str) -> str:
    return _name(text, "category")


@lru_cache(maxsize=100_000)
def place_of(text: str) -> Place:
    return parse_place(_name(text, "place"))


def search_for(category: str, place: Place) -> Search:
    return Search(urls.search_path(category, place.city, place.state), category, str(place))


def _name(text: str, what: str) -> str:
    name = tidy(text) or ""
    if "\x1b" in text:
        raise InputError(f'The {what} "{name[:40]}" has terminal codes in it. Type it again.')
    if len(name) > MAX_NAME:
        raise InputError(f'The {what} "{name[:40]}..." is over {MAX_NAME} characters. Shorten it.')
    if not urls.slug(name):
        raise InputError(
            f'The {what} "{name}" has no Latin letters or digits. Write it in English.'
        )
    return name


def _shown(text: str) -> str:
    return (tidy(text.rpartition("@")[2]) or "")[:100]
