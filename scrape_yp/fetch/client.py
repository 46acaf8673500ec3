"""Fetching a page: each hop takes a turn at the gate, is judged, and is reported back to it."""

import collections
import time
from contextlib import AbstractContextManager
from typing import Generic, Protocol, TypeVar
from urllib.parse import urljoin

from msgspec import Struct
from msgspec.structs import replace

from scrape_yp.fetch import proxies, redirects, robots
from scrape_yp.fetch.transport import Response, Transport
from scrape_yp.resilience import errors, metrics
from scrape_yp.resilience.classifier import Classifier, Content
from scrape_yp.resilience.gate import HostGate
from scrape_yp.resilience.gate_state import Turn, Verdict, Wait
from scrape_yp.settings import Settings

_RELOAD = {"Cache-Control": "no-cache"}  # a cached copy would say nothing about the host


class Reading(Protocol):
    @property
    def content(self) -> Content: ...


P_co = TypeVar("P_co", bound=Reading, covariant=True)


class Reader(Protocol[P_co]):
    """The part of a source that a client needs."""

    def read(self, body: bytes, status: int) -> P_co: ...

    def is_challenge(self, body: bytes) -> bool:
        """Whether the body that came for robots.txt is a block page.

        Any other HTML counts as the file.
        """


class Listener(Protocol):
    def waiting(self, wait: Wait) -> None:
        """Sleep for some of the wait, or raise to abandon the request."""

    def sending(self, url: str) -> None: ...

    def reading(self) -> AbstractContextManager[None]:
        """Bounds what the parser may cost."""

    def notice(self, message: str) -> None: ...

    def breaker_opened(self, error: errors.FetchError) -> None: ...


class Fetched(Struct, Generic[P_co], frozen=True):
    page: P_co
    body: bytes


def open_transport(settings: Settings) -> Transport:
    """Imports only the library that is used: each costs a worker 0.2 s at start."""
    if settings.transport == "requests":
        from scrape_yp.fetch.requests_transport import RequestsTransport

        return RequestsTransport(settings)
    from scrape_yp.fetch.curl_transport import CurlTransport

    return CurlTransport(settings)


class Connection:
    """One worker's connection to a host. `tally` gets the metrics of each request."""

    def __init__(
        self,
        settings: Settings,
        gate: HostGate,
        listener: Listener,
        tally: collections.Counter[str],
    ) -> None:
        self._settings = settings
        self._gate = gate
        self._listener = listener
        self._tally = tally
        self._transport = open_transport(settings)
        self._classifier = Classifier(settings)
        self._proxies = proxies.Proxies(settings.proxies, settings.breaker_reset_timeout)

    @property
    def proxy(self) -> str | None:
        return self._proxies.current

    def wait_turn(self) -> Turn:
        """Wait for a turn. This is a step of its own, since a probe asks for a different page."""
        return self._gate.take(self._listener.waiting)

    def _follow(
        self, url: str, turn: Turn, headers: dict[str, str], limit: int, rules: robots.Robots | None
    ) -> tuple[Response, Turn]:
        for hops_left in reversed(range(redirects.MOST + 1)):
            response, turn = self._send(url, turn, headers, limit)
            if response.failure or not redirects.leads_on(response):
                return response, turn
            self._obey_retry_after(response)
            try:
                url = redirects.next_hop(url, response, rules)
            except errors.FetchError as error:
                raise self._failed(turn, error) from None
            if hops_left:
                self._gate.report(turn, Verdict.UNDECIDED)
                turn = self.wait_turn()
        raise self._failed(turn, errors.UnknownError("the site redirects in a loop"))

    def _send(
        self, url: str, turn: Turn, headers: dict[str, str], limit: int
    ) -> tuple[Response, Turn]:
        """One request, through the first proxy that works. Each try takes a turn of its own."""
        for untried in reversed(range(len(self._settings.proxies) or 1)):
            proxy = self._proxies.current
            try:
                return self._timed_get(url, proxy, headers, limit), turn
            except errors.ProxyError as error:
                message = f"proxy {proxies.label(proxy or '')}: {error}"
            except errors.FetchError as error:
                raise self._failed(turn, error) from None
            if not self._proxies.rest_current(time.monotonic()) or not untried:
                break
            self._listener.notice(f"{self._failed(turn, errors.ProxyError(message)).summary}.")
            turn = self.wait_turn()
        raise self._failed(turn, errors.NoProxyLeft(f"{message}, and no other proxy is working"))

    def _timed_get(
        self, url: str, proxy: str | None, headers: dict[str, str], limit: int
    ) -> Response:
        self._listener.sending(url)
        self._tally[metrics.REQUESTS] += 1
        start = time.monotonic()
        try:
            response = self._transport.get(url, proxy, headers, limit)
        finally:
            self._tally[metrics.LATENCY_MS] += round((time.monotonic() - start) * 1000)
        if refusal := self._classifier.proxy_refusal(response.status, proxied=bool(proxy)):
            raise refusal
        return response

    def _judge(self, response: Response, content: Content) -> errors.FetchError | None:
        status, headers, now = response.status, response.headers, time.time()
        if response.failure:
            return self._classifier.broken_response(status, headers, response.failure, now)
        return self._classifier.response(status, headers, response.body, content, now)

    def _obey_retry_after(self, response: Response) -> None:
        """Obey a Retry-After on a reply that is no failure.

        A failure's wait goes through `_failed`.
        """
        if wait := self._classifier.wait(response.status, response.headers, time.time()):
            self._gate.cool_down(wait)

    def _succeeded(self, turn: Turn, response: Response, verdict: Verdict) -> None:
        self._tally[metrics.SUCCESSES] += 1
        self._obey_retry_after(response)
        self._gate.report(turn, verdict)

    def _failed(self, turn: Turn, error: errors.FetchError) -> errors.FetchError:
        self._tally.update(metrics.of_failure(error))
        if self._gate.report(turn, error):
            self._tally[metrics.BREAKER_OPENINGS] += 1
            self._listener.breaker_opened(error)
        return error


class Client(Connection, Generic[P_co]):
    """A connection to a site whose pages `reader` can tell from a block."""

    def __init__(
        self,
        settings: Settings,
        gate: HostGate,
        reader: Reader[P_co],
        listener: Listener,
        tally: collections.Counter[str],
    ) -> None:
        super().__init__(settings, gate, listener, tally)
        self._reader = reader

    def page(
        self, url: str, turn: Turn, rules: robots.Robots, *, reload: bool = False
    ) -> Fetched[P_co]:
        """A page that the reader recognises, or else a `FetchError`."""
        limit, headers = self._settings.max_page_bytes, _RELOAD if reload else {}
        response, turn = self._follow(url, turn, headers, limit, rules)
        with self._listener.reading():
            page = None if response.failure else self._reader.read(response.body, response.status)
        if error := self._judge(response, page.content if page else Content.UNKNOWN):
            raise self._failed(turn, error)
        assert page is not None
        self._succeeded(turn, response, Verdict.GOOD_PAGE)
        return Fetched(page, response.body)

    def robots_text(self, base_url: str, *, reload: bool = False) -> str:
        """The host's robots.txt; empty if it has none. Raises if we cannot tell which."""
        url, headers = urljoin(base_url, robots.PATH), _RELOAD if reload else {}
        response, turn = self._follow(url, self.wait_turn(), headers, robots.MAX_BYTES, None)
        if len(response.body) > robots.MAX_BYTES:
            response = replace(response, failure=None)  # its beginning is all that we want
        with self._listener.reading():
            blocked = not response.failure and self._reader.is_challenge(response.body)
        error = self._judge(response, Content.CHALLENGE if blocked else Content.UNKNOWN)
        # Any other whole 2xx is the file, and any other whole 4xx means that there is none.
        if error and (
            error.disposition in (errors.Disposition.TEMPORARY, errors.Disposition.RATE_LIMITED)
            or response.status // 100 not in (2, 4)
            or response.failure
        ):
            raise self._failed(turn, error)
        self._succeeded(turn, response, Verdict.UNDECIDED)
        return robots.decode(response.body) if response.status // 100 == 2 else ""
