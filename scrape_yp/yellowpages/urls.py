"""The site's addresses.

Searches use the category form, /austin-tx/plumbers?page=2, because robots.txt is reported to
disallow /search.
"""

import re
import unicodedata
from functools import lru_cache
from urllib.parse import quote, urlsplit

SITE = "https://www.yellowpages.com"
PAGE_SIZE = 30
LAST_PAGE = 100

_LONGEST_PATH = 500
_DETAIL_PATH = re.compile(r"/[^/]+/mip/(?:[^/]*-)?(\d{1,20})/?")


@lru_cache(maxsize=100_000)
def slug(text: str) -> str:
    """Lower case, accents and apostrophes dropped, every other run of punctuation one hyphen."""
    plain = re.sub("['`\u2018\u2019\u02bb\u0300-\u036f]", "", unicodedata.normalize("NFKD", text))
    return re.sub("[^a-z0-9]+", "-", plain.lower()).strip("-")


def search_path(category: str, city: str, state: str) -> str:
    return f"/{slug(city)}-{slug(state)}/{slug(category)}"


def page_path(search: str, page: int) -> str:
    return search if page == 1 else f"{search}?page={page}"


def detail_path(link: str | None) -> str | None:
    """The path of a business's own page, from any link to it."""
    try:
        path = urlsplit(link or "").path
    except ValueError:
        return None
    path = quote(path, safe="/%", errors="replace")
    return path if len(path) <= _LONGEST_PATH and _DETAIL_PATH.fullmatch(path) else None


def is_ypid(text: str) -> bool:
    return re.fullmatch(r"\w{1,40}", text, re.ASCII) is not None


def ypid_of(link: str | None) -> str | None:
    match = _DETAIL_PATH.fullmatch(detail_path(link) or "")
    return match[1] if match else None


def public_url(link: str | None) -> str | None:
    path = detail_path(link)
    return SITE + path if path else None
