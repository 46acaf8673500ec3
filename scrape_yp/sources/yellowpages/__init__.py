"""Yellow Pages. The rest of the program uses only the names that are exported here."""

import codecs
from http import HTTPStatus
from pathlib import Path

from msgspec.structs import replace

from scrape_yp.leads.cleaning import clean
from scrape_yp.sources.yellowpages.failure_rules import after_failure
from scrape_yp.sources.yellowpages.markup_changes import (
    ONLY_ON_CARDS,
    WARNINGS,
    WATCHED_FIELDS,
    faults,
    warnings,
)
from scrape_yp.sources.yellowpages.page import Page, PageKind, read_page
from scrape_yp.sources.yellowpages.paging import Step, next_step
from scrape_yp.sources.yellowpages.urls import (
    LAST_PAGE,
    PAGE_SIZE,
    SITE,
    identity_of,
    page_path,
    search_in,
    search_path,
    slugs_in,
)

__all__ = [
    "LAST_PAGE", "ONLY_ON_CARDS", "PAGE_SIZE", "SITE", "WARNINGS", "WATCHED_FIELDS", "Page",
    "PageKind", "Step", "after_failure", "faults", "identity_of", "is_challenge", "next_step",
    "page_path", "read", "search_in", "search_path", "slugs_in", "starter_categories", "warnings",
]  # fmt: skip


def read(body: bytes, status: int = HTTPStatus.OK) -> Page:
    """Recognise and parse a response. Never raises."""
    page = read_page(body, status)
    return replace(page, listings=tuple(map(clean, page.listings)))


def is_challenge(body: bytes) -> bool:
    """Whether a response to robots.txt is a block page.

    Only a block's definite marks count, since a site may send any HTML in place of robots.txt.
    """
    is_markup = body.removeprefix(codecs.BOM_UTF8).lstrip().startswith(b"<")
    return is_markup and read_page(body, HTTPStatus.NOT_FOUND).kind is PageKind.BLOCKED


def starter_categories() -> list[str]:
    """Some of the site's names for trades. Only a few were checked against saved pages."""
    return Path(__file__).with_name("categories.txt").read_text(encoding="utf-8").splitlines()
