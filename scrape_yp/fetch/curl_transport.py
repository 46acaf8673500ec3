"""curl_cffi, with one fixed browser profile and that profile's own headers."""

from collections.abc import Mapping
from typing import Any, cast, get_args

from curl_cffi import BrowserTypeLiteral, CurlError, CurlOpt, Session

from scrape_yp.errors import InputError
from scrape_yp.fetch.transport import Response
from scrape_yp.resilience.classifier import Classifier
from scrape_yp.settings import Settings


class CurlTransport:
    def __init__(self, settings: Settings) -> None:
        profiles = get_args(BrowserTypeLiteral)
        if settings.impersonate not in profiles:
            families = ", ".join(name for name in profiles if name.isalpha())
            raise InputError(
                f"impersonate cannot be {settings.impersonate!r}. Give one of {families}, or a "
                "version that curl_cffi knows."
            )
        self._classifier = Classifier(settings)
        self._session: Session[Any] = Session(
            impersonate=cast(BrowserTypeLiteral, settings.impersonate),
            timeout=max(settings.request_timeout, 0.001),  # curl takes 0 ms as no limit
            allow_redirects=False,
            trust_env=False,
            curl_options={
                CurlOpt.MAXFILESIZE_LARGE: settings.max_page_bytes,
                # When a reused connection is reset, curl sends the request again by itself, and
                # that second request would not have passed the gate.
                CurlOpt.FORBID_REUSE: 1,
                CurlOpt.PROTOCOLS_STR: "http,https",
            },
        )

    def get(self, url: str, proxy: str | None, headers: Mapping[str, str]) -> Response:
        try:
            reply = self._session.get(
                url, headers=dict(headers), proxies={"all": proxy} if proxy else None
            )
        except CurlError as error:
            # curl's own message is left out: it can quote the proxy's address.
            partial = getattr(error, "response", None)
            connected = bool(partial and partial.primary_ip) and "CONNECT" not in str(error)
            raise self._classifier.curl_code(
                int(error.code), proxied=bool(proxy), connected=connected
            ) from None
        received = {name.lower(): value or "" for name, value in reply.headers.multi_items()}
        return Response(reply.status_code, received, reply.content)
