"""The site's addresses.

Searches use the category form, /austin-tx/plumbers?page=2, because robots.txt is reported to
disallow /search.
"""

import re
import unicodedata
from functools import lru_cache
from urllib.parse import quote

SITE = "https://www.yellowpages.com"
PAGE_SIZE = 30
LAST_PAGE = 100

_LONGEST_PATH = 500
_NEEDS_QUOTING = re.compile("[^a-z0-9/-]")
_YPID = re.compile(r"\w{1,40}", re.ASCII)
_DETAIL_LINK = re.compile(
    r"\s*(?i:https?:)?(?://[^/?#]*)?"
    r"(?P<path>/[^/?#]+/mip/(?:[^/?#]*-)?(?P<ypid>\d{1,20})/?)\s*(?:[?#]|$)",
    re.ASCII,
)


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
