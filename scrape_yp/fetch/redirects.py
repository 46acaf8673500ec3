"""Where a redirect leads, and whether we may go there."""

import string
from urllib.parse import quote, urlsplit

from scrape_yp.fetch.robots import Robots
from scrape_yp.fetch.transport import Response
from scrape_yp.leads.urls import absolute
from scrape_yp.resilience import errors
from scrape_yp.words import tidy

MOST = 5
_STATUSES = (301, 302, 303, 307, 308)


def leads_on(response: Response) -> bool:
    """Whether the response is a redirect, even if its body broke off."""
    return response.status in _STATUSES and "location" in response.headers


def destination(url: str, response: Response) -> str:
    """The URL that a redirect leads to. Raises `ValueError` if it is malformed."""
    # Byte for byte, so that the site gets back what it sent, in whatever encoding.
    return absolute(url, quote(response.headers["location"], string.punctuation, "latin-1"))


def next_hop(url: str, response: Response, rules: Robots | None) -> str:
    """The URL to ask for next. Raises a `FetchError` if the redirect may not be followed.

    A page must stay on its host and within `rules`. For robots.txt itself `rules` is None, and RFC
    9309 lets it move to any host.
    """
    try:
        here, there = urlsplit(url), urlsplit(destination(url, response))
        same_host = (there.hostname, there.port) == (here.hostname, here.port)
    except ValueError:
        raise errors.UnknownError("the site redirects to a malformed address") from None
    elsewhere = tidy(f"{there.scheme}://{there.netloc.rpartition('@')[2][:100]}")
    has_login = there.username is not None
    if rules is None:
        if has_login or not there.hostname or there.scheme not in ("http", "https"):
            raise errors.UnknownError(f"the site redirects to {elsewhere}, which is not followed")
    elif has_login or not same_host or there.scheme not in (here.scheme, "https"):
        raise errors.UnknownError(f"the site redirects to {elsewhere}, which is not base_url")
    elif not rules.allows(there.geturl()):
        raise errors.Disallowed("the site redirects to a page that its robots.txt disallows")
    return there.geturl()
