"""requests, under our own name."""

import signal
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from importlib.util import find_spec
from typing import NoReturn

import requests
import urllib3

from scrape_yp.errors import InputError
from scrape_yp.fetch.requests_adapter import Adapter
from scrape_yp.fetch.transport import USER_AGENT, Response, ca_bundle, header_table
from scrape_yp.resilience.classifier import TIMED_OUT, TOO_LARGE, Classifier
from scrape_yp.settings import Settings

_CHUNK = 64 * 1024
_CONNECT_SHARE = 0.9  # so that a proxy that never answers is told from a site that is slow


class _Overdue(BaseException):
    """Not an Exception, so that no handler inside urllib3 can swallow it."""


class _Session(requests.Session):
    def get_redirect_target(self, resp: requests.Response) -> None:
        """Even with redirects off, requests would read a redirect's body, without our cap."""


class RequestsTransport:
    """For use on the main thread only."""

    def __init__(self, settings: Settings) -> None:
        if any(proxy.startswith("socks") for proxy in settings.proxies) and not find_spec("socks"):
            raise InputError(
                "The requests transport needs PySocks for a SOCKS proxy. Install it, or use "
                "--transport curl_cffi."
            )
        self._settings = settings
        self._classifier = Classifier(settings)
        self._session = _Session()
        self._session.trust_env = False
        self._session.verify = ca_bundle() or True
        for scheme in ("http://", "https://"):
            self._session.mount(scheme, Adapter())
        self._session.headers["User-Agent"] = USER_AGENT

    def get(self, url: str, proxy: str | None, headers: Mapping[str, str], limit: int) -> Response:
        reply, body, failure = None, bytearray(), None
        try:
            with _deadline(self._settings.request_timeout), self._ask(url, proxy, headers) as reply:
                for chunk in reply.iter_content(_CHUNK):
                    body += chunk
                    if len(body) > limit:
                        failure = self._classifier.curl_code(TOO_LARGE, proxied=bool(proxy))
                        break
        except _Overdue:
            self._session.close()  # a connection may have been left half read
            failure = self._classifier.curl_code(TIMED_OUT, proxied=bool(proxy))
        except (requests.RequestException, urllib3.exceptions.HTTPError) as error:
            failure = self._classifier.requests_error(error, proxied=bool(proxy))
        if reply is None:
            assert failure is not None
            raise failure
        received = header_table(reply.raw.headers.items())
        return Response(reply.status_code, received, bytes(body), failure)

    def _ask(self, url: str, proxy: str | None, headers: Mapping[str, str]) -> requests.Response:
        """Returns once the head has arrived."""
        timeout = self._settings.request_timeout
        return self._session.get(
            url,
            headers=headers,
            proxies={"all": proxy} if proxy else None,
            timeout=(timeout * _CONNECT_SHARE, timeout),
            allow_redirects=False,
            stream=True,
        )


@contextmanager
def _deadline(seconds: float) -> Iterator[None]:
    """requests times each read, so a page that drips a byte a second would never time out."""

    def expire(*_: object) -> NoReturn:
        raise _Overdue

    previous = signal.signal(signal.SIGALRM, expire)
    try:
        signal.setitimer(signal.ITIMER_REAL, seconds)
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, previous)
