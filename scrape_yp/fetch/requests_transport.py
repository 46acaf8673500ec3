"""The transport that uses the requests library, with scrape-yp's own User-Agent."""

import threading
from collections.abc import Mapping
from importlib.util import find_spec

import requests
import urllib3

from scrape_yp.errors import InputError
from scrape_yp.fetch.requests_adapter import Adapter
from scrape_yp.fetch.transport import USER_AGENT, Response, ca_bundle, header_table
from scrape_yp.resilience.classifier import TIMED_OUT, TOO_LARGE, Classifier
from scrape_yp.settings import Settings

_CHUNK = 64 * 1024
_CONNECT_SHARE = 0.9  # so that a proxy that never answers is told from a site that is slow


class _Session(requests.Session):
    def get_redirect_target(self, resp: requests.Response) -> None:
        """Even with redirects off, requests would read a redirect's body, without our cap."""


class RequestsTransport:
    """Runs each request on a thread, and cuts the connections of one that is overdue.

    requests limits only each read, so a page that drips a byte a second would never time out.
    """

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
        self._session.headers["User-Agent"] = USER_AGENT
        self._connect_afresh()

    def get(self, url: str, proxy: str | None, headers: Mapping[str, str], limit: int) -> Response:
        answer: requests.Response | None = None
        received = bytearray()
        raised: Exception | None = None

        def run() -> None:
            nonlocal answer, raised
            try:
                with self._ask(url, proxy, headers) as answer:
                    for chunk in answer.iter_content(_CHUNK):
                        received.extend(chunk)
                        if len(received) > limit:
                            break
            except Exception as error:
                raised = error

        thread = threading.Thread(target=run, name="request", daemon=True)
        thread.start()
        thread.join(self._settings.request_timeout)
        is_overdue, failure = thread.is_alive(), None
        reply, body = answer, bytes(received)
        if is_overdue:
            self._adapter.cut()
            self._connect_afresh()
            failure = self._classifier.curl_code(TIMED_OUT, proxied=bool(proxy))
        elif isinstance(raised, requests.RequestException | urllib3.exceptions.HTTPError):
            failure = self._classifier.requests_error(raised, proxied=bool(proxy))
        elif raised:
            raise raised
        elif len(body) > limit:
            failure = self._classifier.curl_code(TOO_LARGE, proxied=bool(proxy))
        if reply is None:
            assert failure is not None
            raise failure
        return Response(reply.status_code, header_table(reply.raw.headers.items()), body, failure)

    def _connect_afresh(self) -> None:
        self._adapter = Adapter()
        for scheme in ("http://", "https://"):
            self._session.mount(scheme, self._adapter)

    def _ask(self, url: str, proxy: str | None, headers: Mapping[str, str]) -> requests.Response:
        """Send the request, and return as soon as the status and the headers have arrived."""
        timeout = self._settings.request_timeout
        return self._session.get(
            url,
            headers=headers,
            proxies={"all": proxy} if proxy else None,
            timeout=(timeout * _CONNECT_SHARE, timeout),
            allow_redirects=False,
            stream=True,
        )
