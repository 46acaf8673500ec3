"""requests, under our own name."""

import threading
from collections.abc import Mapping
from dataclasses import dataclass, field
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


@dataclass(slots=True)
class _Transfer:
    reply: requests.Response | None = None
    body: bytearray = field(default_factory=bytearray)
    error: Exception | None = None


class _Session(requests.Session):
    def get_redirect_target(self, resp: requests.Response) -> None:
        """Even with redirects off, requests would read a redirect's body, without our cap."""


class RequestsTransport:
    """requests times each read, so a page that drips a byte a second would never time out.

    So each request runs on a thread, and one that is overdue has its connections cut.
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
        transfer = _Transfer()

        def run() -> None:
            try:
                with self._ask(url, proxy, headers) as transfer.reply:
                    for chunk in transfer.reply.iter_content(_CHUNK):
                        transfer.body += chunk
                        if len(transfer.body) > limit:
                            break
            except Exception as error:
                transfer.error = error

        thread = threading.Thread(target=run, name="request", daemon=True)
        thread.start()
        thread.join(self._settings.request_timeout)
        is_overdue, failure = thread.is_alive(), None
        reply, body = transfer.reply, bytes(transfer.body)
        if is_overdue:
            self._adapter.cut()
            self._connect_afresh()
            failure = self._classifier.curl_code(TIMED_OUT, proxied=bool(proxy))
        elif isinstance(transfer.error, requests.RequestException | urllib3.exceptions.HTTPError):
            failure = self._classifier.requests_error(transfer.error, proxied=bool(proxy))
        elif transfer.error:
            raise transfer.error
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
