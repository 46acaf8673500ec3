"""The directory's URLs.

Searches use the category form, /austin-tx/plumbers?page=2, because robots.txt is reported to
disallow /search.
"""

import re
from typing import NamedTuple
from urllib.parse import parse_qs, quote, unquote, urlsplit

from scrape_yp.errors import InputError
from scrape_yp.places.zips import letters
from scrape_yp.words import slug, tidy

SITE = "https://www.yellowpages.com"
PAGE_SIZE = 30
LAST_PAGE = 100

_HOSTS = re.compile(r"((www|m)\.)?(yellowpages|yp)\.com")
_LONGEST_PATH = 500
_NEEDS_QUOTING = re.compile("[^a-z0-9/-]")
_YPID = re.compile(r"\w{1,40}", re.ASCII)
_DETAIL_LINK = re.compile(
    r"\s*(?i:https?:)?(?://[^/?#]*)?"
    r"(?P<path>/[^/?#]+/mip/(?:[^/?#]*-)?(?P<ypid>\d{1,20})/?)\s*(?:[?#]|$)",
    re.ASCII,
)


class PastedSearch(NamedTuple):
    category: str
    place: str
    had_more: bool  # such as a page number, a sorting or a filter


def search_path(category: str, city: str, state: str) -> str:
    return f"/{slug(city)}-{slug(state)}/{slug(category)}"


def slugs_in(search: str) -> tuple[str, str, str]:
    """The category, the place and the state in a search's path."""
    _, place, category = search.split("/")
    return category, place, place[-2:]


def identity_of(search: str) -> str:
    """A search's path, without what differs between spellings of its town."""
    category, place, state = slugs_in(search)
    return f"{letters(place[:-3])}-{state}/{category}"


def search_in(address: str, base_url: str) -> PastedSearch:
    """The search in a URL that was copied from a browser, of a search or of a category page."""
    try:
        url = urlsplit(address if "://" in address else f"https://{address}")
    except ValueError:
        url = urlsplit("")
    host, query = url.hostname or "", parse_qs(url.query)
    shown = (tidy(address.rpartition("@")[2]) or "")[:100]
    if not (_HOSTS.fullmatch(host) or host == urlsplit(base_url).hostname):
        raise InputError(f'"{shown}" is not a link to yellowpages.com.')
    terms, where = (query.pop(key, [""])[0] for key in ("search_terms", "geo_location_terms"))
    if path := re.fullmatch(r"/([^/]+)-([a-zA-Z]{2})/([^/]+)/?", unquote(url.path)):
        terms, where = path[3].replace("-", " "), f"{slug(path[1])}-{path[2].lower()}"
    if not (terms and where):
        raise InputError(
            f'"{shown}" is not a list of results. Search on the site, then copy the address of '
            "the page that it gives."
        )
    return PastedSearch(terms, where, bool(query))


def page_path(search: str, page: int) -> str:
    return search if page == 1 else f"{search}?page={page}"


def detail_path(link: str | None) -> str | None:
    """The path of a business's own page, from any link to it."""
    match = _DETAIL_LINK.match(link or "")
    if match is None:
        return None
    path = match["path"]
    if _NEEDS_QUOTING.search(path):
        path = quote(path, safe="/%", errors="replace")
    return path if len(path) <= _LONGEST_PATH else None


def is_ypid(text: str) -> bool:
    return _YPID.fullmatch(text) is not None


def ypid_of(link: str | None) -> str | None:
    match = _DETAIL_LINK.match(link or "")
    return match["ypid"] if match else None


def public_url(link: str | None) -> str | None:
    path = detail_path(link)
    return SITE + path if path else None
