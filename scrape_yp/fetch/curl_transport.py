"""curl_cffi, with one fixed browser profile and that profile's own headers."""

import re
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from io import BytesIO
from typing import Any, cast, get_args

from curl_cffi import BrowserTypeLiteral, CurlError, CurlInfo, CurlOpt, Session
from curl_cffi import Response as Reply
from curl_cffi.curl import CURL_WRITEFUNC_ERROR

from scrape_yp.errors import InputError
from scrape_yp.fetch.transport import USER_AGENT, Response, ca_bundle, header_table
from scrape_yp.resilience.classifier import TOO_LARGE, Classifier
from scrape_yp.resilience.errors import FetchError
from scrape_yp.settings import Settings

_FIELD = re.compile(r"^([^\s:]+):(.*)", re.MULTILINE)


class CurlTransport:
    def __init__(self, settings: Settings) -> None:
        profiles = get_args(BrowserTypeLiteral)
        if settings.impersonate not in profiles:
            families = ", ".join(name for name in profiles if name.isalpha())
            raise InputError(
                f"impersonate cannot be {settings.impersonate!r}. Give one of {families}, or a "
                "version that curl_cffi knows."
            )
        self.sent_at = 0.0  # when the latest request left, on the monotonic clock
        self._classifier = Classifier(settings)
        self._heads = BytesIO()
        # Websites are always visited with curl, but under the name that the directory is given.
        as_a_browser = settings.transport == "curl_cffi"
        self._session: Session[Any] = Session(
            impersonate=cast(BrowserTypeLiteral, settings.impersonate) if as_a_browser else None,
            headers=None if as_a_browser else {"User-Agent": USER_AGENT},
            timeout=max(settings.request_timeout, 0.001),  # curl takes 0 ms as no limit
            allow_redirects=False,
            trust_env=False,
            verify=cast(bool, ca_bundle() or True),  # it takes a path too
            discard_cookies=True,  # `_keep_cookies` does it instead
            curl_infos=[
                CurlInfo.COOKIECHANGES,
                CurlInfo.HTTP_CONNECTCODE,
                CurlInfo.PRETRANSFER_TIME,
                CurlInfo.TOTAL_TIME,
            ],
            curl_options={
                CurlOpt.HEADERDATA: self._heads,  # curl_cffi's own parser raises at some odd heads
                # When a reused connection is reset, curl sends the request again by itself, and
                # that second request would not have passed the gate.
                CurlOpt.FORBID_REUSE: 1,
                CurlOpt.PROTOCOLS_STR: "http,https",
            },
        )

    def close(self) -> None:
        self._session.close()

    def get(
        self,
        url: str,
        proxy: str | None,
        headers: Mapping[str, str],
        limit: int,
        *,
        pins: Sequence[str] = (),
        wanted: Callable[[Mapping[str, str]], bool] | None = None,
        arriving: Callable[[int], None] | None = None,
    ) -> Response:
        """Send one request, as `Transport.get` describes.

        `pins` give curl the host's IP addresses, so that it looks nothing up. The body is dropped
        unless `wanted` accepts the headers. `arriving` is called with its size each time it grows.
        """
        body = bytearray()

        def receive(chunk: bytes) -> int:
            """curl's own limit would refuse by Content-Length, and give us no beginning."""
            if wanted and not body and not wanted(self._final_headers()):
                return CURL_WRITEFUNC_ERROR
            body.extend(chunk)
            if arriving:
                arriving(len(body))
            return CURL_WRITEFUNC_ERROR if len(body) > limit else len(chunk)

        self._session.curl_options[CurlOpt.RESOLVE] = pins
        self._heads.seek(0)
        self._heads.truncate()
        reply, failure = None, None
        try:
            reply = self._session.get(
                url,
                headers=dict(headers),
                proxies={"all": proxy} if proxy else None,
                content_callback=receive,
            )
        except CurlError as error:
            reply = getattr(error, "response", None)
            code = TOO_LARGE if len(body) > limit else int(error.code)
            failure = self._failure(error, code, reply, proxied=bool(proxy))
            if reply is None or not reply.status_code:
                raise failure from None
        finally:
            self.sent_at = time.monotonic() - (_seconds_since_sending(reply) if reply else 0)
        self._keep_cookies(reply)
        response = Response(reply.status_code, self._final_headers(), bytes(body), failure)
        body.clear()  # curl_cffi keeps `receive` in a cycle, which may not be collected for long
        return response

    def _final_headers(self) -> dict[str, str]:
        """The headers of the last reply. A proxy's tunnel and interim replies send theirs first."""
        head = self._heads.getvalue().decode("latin-1").rpartition("\nHTTP/")[2]
        return header_table(_FIELD.findall(head))

    def _failure(
        self, error: CurlError, code: int, reply: Reply | None, *, proxied: bool
    ) -> FetchError:
        """Classify curl's error. Its own message is left out, as it can quote the proxy's URL."""
        tunnel_status = info(reply, CurlInfo.HTTP_CONNECTCODE) if reply else 0
        if refusal := self._classifier.proxy_refusal(tunnel_status, proxied=proxied):
            return refusal
        connected = bool(reply and reply.primary_ip) and "CONNECT" not in str(error)
        return self._classifier.curl_code(code, proxied=proxied, connected=connected)

    def _keep_cookies(self, reply: Reply) -> None:
        """Store cookies one at a time, so that one that is not UTF-8 does not cost the others."""
        for change in info(reply, CurlInfo.COOKIECHANGES):
            with suppress(ValueError):
                self._session.cookies.update_cookies_from_curl_changes([change])


def info(reply: Reply, name: CurlInfo) -> Any:
    return reply.infos[cast(str, name)]  # the keys are wrongly declared as strings


def _seconds_since_sending(reply: Reply) -> float:
    """How long the transfer went on once the connection was ready for the request."""
    return float(info(reply, CurlInfo.TOTAL_TIME) - info(reply, CurlInfo.PRETRANSFER_TIME))
