"""Requests to hosts that we know nothing of: each is guarded, paced, and bounded."""

import re
import time
from collections.abc import Callable, Mapping
from typing import Self
from urllib.parse import urlsplit

from scrape_yp.fetch import redirects
from scrape_yp.fetch.guard import Address, Guard, is_public
from scrape_yp.fetch.transport import Response
from scrape_yp.fetch.website_transport import Undecodable, WebsiteTransport
from scrape_yp.leads.websites import platform_of, site_of
from scrape_yp.resilience.classifier import Classifier
from scrape_yp.resilience.errors import FetchError, NetworkError
from scrape_yp.resilience.website_pace import WebsitePace
from scrape_yp.settings import Settings

LONGEST_WAIT = 120.0  # seconds: a website that wants more would hold up the run
PLATFORM_SHARE = 5  # all sites on one domain or IP address share this many times the rate

_NOTICEABLE_DELAY = 0.02  # seconds between booking a request and sending it
_COMPRESSED = re.compile(r"\b(?:gzip|deflate|br|zstd)\b", re.IGNORECASE)


class AskedToWait(Exception):
    """The website asks for a longer wait than we are willing to make."""

    def __init__(self, seconds: float) -> None:
        self.seconds = seconds


class WebsiteClient:
    """The client of one visit, so that no cookie or looked-up IP address outlives the visit.

    As an answer comes in, `arriving` is called with the seconds since its request and its size so
    far. The size is None if the request has ended with no answer.
    """

    def __init__(
        self,
        settings: Settings,
        pace: WebsitePace,
        proxy: str | None,
        arriving: Callable[[float, int | None], None] = lambda seconds, size: None,
    ) -> None:
        self.has_broken_off = False  # whether any answer has broken off part-way
        self._pace = pace
        self._arriving = arriving
        # With socks4: or socks5:, curl would look the name up itself, instead of the proxy.
        self._proxy = proxy and re.sub(
            "^socks4:", "socks4a:", re.sub("^socks5:", "socks5h:", proxy)
        )
        self._guard = Guard(settings.allowed_networks)
        self._classifier = Classifier(settings)
        self._transport = WebsiteTransport(settings)
        self._usual_gap = 60 / settings.website_rate
        self._crawl_delays: dict[str, float] = {}
        self._quiet_until: dict[str, float] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._transport.close()

    def get(
        self, url: str, limit: int, *, only_html: bool = False, patience: float = LONGEST_WAIT
    ) -> Response:
        """`url` must be `spelled_out`. Raises `OffLimits`, `AskedToWait` or `FetchError`.

        Browsers ignore a Content-Encoding that is no compression, such as UTF-8. curl can only
        be told so before the request, so such a page costs a second one.
        """
        response = self._send(url, limit, only_html, patience, compressed=True)
        if isinstance(response.failure, Undecodable) and not redirects.leads_on(response):
            plain = self._send(url, limit, only_html, patience, compressed=False)
            if not _COMPRESSED.search(plain.headers.get("content-encoding", "")):
                return plain
        return response

    def _send(
        self, url: str, limit: int, only_html: bool, patience: float, *, compressed: bool
    ) -> Response:
        addresses = self._guard.addresses(url, proxied=bool(self._proxy))
        gaps = self.gaps(url, addresses)
        booked_at = self._wait_for_turn(gaps, patience)
        site = site_of(url)
        self._quiet_until[site] = time.monotonic() + gaps[site]
        pins, wanted = _pins(url, addresses), is_html if only_html else None
        headers = {} if compressed else {"Accept-Encoding": "identity"}
        self._transport.set_decompression(on=compressed)
        sent = time.monotonic()

        def arriving(size: int | None) -> None:
            self._arriving(time.monotonic() - sent, size)

        try:
            response = self._transport.get(
                url, self._proxy, headers, limit, pins=pins, wanted=wanted, arriving=arriving
            )
        except FetchError:
            arriving(None)
            raise
        finally:
            # A busy machine or a slow handshake can hold a request up after it is booked. The gap
            # then counts from when it really left, or the next one would follow it too closely.
            if (left_at := self._transport.sent_at) - booked_at > _NOTICEABLE_DELAY:
                self.hold(url, max(left_at + gaps[site] - time.monotonic(), 0))
        arriving(len(response.body))  # it may have had no body, or have stalled
        self.has_broken_off |= isinstance(response.failure, NetworkError)
        if asked := self._classifier.wait(response.status, response.headers, time.time()):
            self.hold(url, asked)
        return response

    def _wait_for_turn(self, gaps: Mapping[str, float], patience: float) -> float:
        """Book a request under each budget. Returns the time from just before the booking."""
        while True:
            now = time.monotonic()
            if not (wait := self._pace.take(gaps)):
                return now
            if wait > patience:
                raise AskedToWait(wait)
            time.sleep(wait)

    def gaps(self, url: str, addresses: list[Address]) -> dict[str, float]:
        """The budgets that a request draws on, each with its seconds between two requests."""
        shared = [platform_of(url), *sorted(map(str, filter(is_public, addresses)))[:1]]
        site = site_of(url)
        return {
            site: max(self._usual_gap, self._crawl_delays.get(site, 0)),
            **{f"all at {name}": self._usual_gap / PLATFORM_SHARE for name in shared if name},
        }

    def obey_crawl_delay(self, url: str, seconds: float) -> None:
        """Apply a Crawl-delay. If this visit has asked the site before, the wait starts now."""
        site = site_of(url)
        if seconds > self._crawl_delays.get(site, self._usual_gap):
            self._crawl_delays[site] = seconds
            if site in self._quiet_until:
                self.hold(url, seconds)

    def hold(self, url: str, seconds: float) -> None:
        site = site_of(url)
        self._quiet_until[site] = max(time.monotonic() + seconds, self._quiet_until.get(site, 0))
        self._pace.hold(site, seconds)

    def rest(self, url: str) -> float:
        """For how many seconds the site is now to be left alone."""
        return max(self._quiet_until.get(site_of(url), 0) - time.monotonic(), 0)


def is_html(headers: Mapping[str, str]) -> bool:
    return "html" in (headers.get("content-type") or "html").lower()


def _pins(url: str, addresses: list[Address]) -> list[str]:
    """curl must go to the addresses that were checked: a second look-up could give others."""
    parts = urlsplit(url)
    if not addresses or parts.hostname == str(addresses[0]):
        return []
    port = parts.port or (443 if parts.scheme == "https" else 80)
    numbers = (f"[{address}]" if address.version == 6 else str(address) for address in addresses)
    return [f"{parts.hostname}:{port}:{','.join(numbers)}"]
