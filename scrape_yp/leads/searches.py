"""Turning categories and places into searches."""

from collections.abc import Iterable

from db.records import Search
from scrape_yp.errors import InputError
from scrape_yp.leads.places import Place
from scrape_yp.yellowpages import urls
from scrape_yp.yellowpages.text import tidy

MAX_NAME = 200


def name_of(text: str, what: str) -> str:
    """A category or a place, as one printable line."""
    name = tidy(text) or ""
    if len(name) > MAX_NAME:
        raise InputError(f'The {what} "{name[:40]}..." is over {MAX_NAME} characters. Shorten it.')
    if not urls.slug(name):
        raise InputError(
            f'The {what} "{name}" has no Latin letters or digits. Write it in English.'
        )
    return name


def search_for(category: str, place: Place) -> Search:
    return Search(urls.search_path(category, place.city, place.state), category, str(place))


def distinct(searches: Iterable[Search]) -> list[Search]:
    """The same search spelled two ways is one search, under its first spelling."""
    by_path: dict[str, Search] = {}
    for search in searches:
        by_path.setdefault(search.path, search)
    return list(by_path.values())
