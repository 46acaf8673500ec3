"""The one place where statuses, pages, curl codes and requests errors become failure types."""

import re
from collections.abc import Mapping
from enum import Enum, auto
from http import HTTPStatus

from scrape_yp.resilience import errors
from scrape_yp.resilience.retry_after import seconds_asked
from scrape_yp.settings import Settings

TIMED_OUT = 28
TOO_LARGE = 63

_CURL_MEANINGS = {
    5: "the proxy's name could not be looked up",
    6: "the site's name could not be looked up",
    7: "the connection was refused or could not be made",
    8: "the reply was not HTTP",
    18: "the page was cut short",
    TIMED_OUT: "the request took longer than request_timeout",
    35: "the TLS handshake failed",
    52: "the connection closed with no reply",
    56: "the connection was reset",
    60: "the site's certificate could not be verified",
    61: "the page could not be decompressed",
    TOO_LARGE: "the page is larger than max_page_bytes",
    97: "the proxy's handshake failed",
}
# With a proxy, we connect to nothing else, so a failure to connect is the proxy's.
_PROXY_CODES = (5, 7, 97)

# requests' errors take the curl code of the same meaning, so one setting governs both. They are
# matched by name, most specific first, so that a curl_cffi worker need not import requests.
_REQUESTS_CODES = {
    "NameResolutionError": 6,
    "NewConnectionError": 7,
    "ProxyError": 7,
    "Timeout": TIMED_OUT,
    "TimeoutError": TIMED_OUT,
    "SSLCertVerificationError": 60,
    "SSLError": 35,
    "ContentDecodingError": 61,
    "IncompleteRead": 18,
    "RemoteDisconnected": 52,
    "BadStatusLine": 8,
    "ChunkedEncodingError": 56,
    "ConnectionError": 56,
}

_TUNNEL_STATUS = re.compile(r"Tunnel connection failed: (\d{3})")  # given nowhere but in the text

_REFUSALS = (HTTPStatus.UNAUTHORIZED, HTTPStatus.FORBIDDEN, HTTPStatus.TOO_MANY_REQUESTS)
ORIGIN_DOWN = range(520, 531)  # Cloudflare's own error pages carry the marks of its denials


class Content(Enum):
    """What a source makes of a body."""

    GOOD = auto()  # a page of the site's own
    NOTHING_THERE = auto()  # its own way of saying so, which may come with a 404
    CHALLENGE = auto()
    CUT_SHORT = auto()
    UNKNOWN = auto()


_ANSWERS = {
    (Content.GOOD, HTTPStatus.OK),
    (Content.NOTHING_THERE, HTTPStatus.OK),
    (Content.NOTHING_THERE, HTTPStatus.NOT_FOUND),
}


class Classifier:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings

    def response(
        self, status: int, headers: Mapping[str, str], body: bytes, content: Content, now: float
    ) -> errors.FetchError | None:
        """The failure that a response amounts to, or None if it is a good page."""
        verdict = self._judge(status, content)
        if verdict is None:
            return None
        kind, message = verdict
        return kind(message, retry_after=self.wait(status, headers, now), body=body)

    def broken_response(
        self, status: int, headers: Mapping[str, str], failure: errors.FetchError, now: float
    ) -> errors.FetchError:
        """The failure of a response whose body broke off. A refusal counts even without a body."""
        refused = status in _REFUSALS or status in self._settings.retry_statuses
        verdict = self._judge(status, Content.UNKNOWN) if refused else None
        kind, message = verdict or (type(failure), str(failure))
        return kind(message, retry_after=self.wait(status, headers, now))

    def wait(self, status: int, headers: Mapping[str, str], now: float) -> float | None:
        """The seconds for which a response asks us to send nothing."""
        default = self._settings.cooldown_default
        asked = seconds_asked(headers, now, default)
        return default if asked is None and status == HTTPStatus.TOO_MANY_REQUESTS else asked

    def proxy_refusal(self, status: int, *, proxied: bool) -> errors.FetchError | None:
        if proxied and status == HTTPStatus.PROXY_AUTHENTICATION_REQUIRED:
            return errors.ProxyError("the user name or password was refused (HTTP 407)")
        return None

    def curl_code(self, code: int, *, proxied: bool, connected: bool = True) -> errors.FetchError:
        meaning = _CURL_MEANINGS.get(code, "the transfer failed")
        message = f"{meaning} (curl code {code})"
        if proxied and (code in _PROXY_CODES or not connected):
            return errors.ProxyError(message)
        if code in self._settings.retry_curl_codes:
            return errors.NetworkError(message)
        return errors.UnknownError(message)

    def requests_error(self, error: BaseException, *, proxied: bool) -> errors.FetchError:
        tunnel = _TUNNEL_STATUS.search(str(error))
        if tunnel and (refusal := self.proxy_refusal(int(tunnel[1]), proxied=proxied)):
            return refusal
        names = _names_in_chain(error)
        code = next((code for name, code in _REQUESTS_CODES.items() if name in names), None)
        if code is None:
            return errors.UnknownError(f"the request failed ({type(error).__name__})")
        connected = not names & {"ProxyError", "ConnectTimeoutError"}
        return self.curl_code(code, proxied=proxied, connected=connected)

    def _judge(self, status: int, content: Content) -> tuple[type[errors.FetchError], str] | None:
        answer = _status_text(status)
        if content is Content.CHALLENGE and status not in ORIGIN_DOWN:
            return errors.Blocked, f"the site sent a challenge or denial page ({answer})"
        if status in (HTTPStatus.UNAUTHORIZED, HTTPStatus.FORBIDDEN):
            return errors.Blocked, f"the site refused us ({answer})"
        if status == HTTPStatus.TOO_MANY_REQUESTS:
            return errors.RateLimited, f"the site asked us to slow down ({answer})"
        if (content, status) in _ANSWERS:
            return None
        if status in self._settings.retry_statuses:
            late = status == HTTPStatus.REQUEST_TIMEOUT
            return errors.NetworkError if late else errors.ServerError, f"the site gave {answer}"
        if content is Content.CUT_SHORT:
            return errors.NetworkError, "the page was cut short"
        if status in (HTTPStatus.NOT_FOUND, HTTPStatus.GONE):
            return errors.NotFound, f"the site has no such page ({answer})"
        if status == HTTPStatus.OK:
            return errors.UnknownPage, "the page is of no known kind"
        return errors.UnknownError, f"the site gave {answer}"


def _status_text(status: int) -> str:
    try:
        return f"HTTP {status} {HTTPStatus(status).phrase}"
    except ValueError:
        return f"HTTP {status}"


def _names_in_chain(error: BaseException | None) -> set[str]:
    names: set[str] = set()
    while error is not None:
        names.update(kind.__name__ for kind in type(error).__mro__)
        error = error.__cause__ or error.__context__
    return names
