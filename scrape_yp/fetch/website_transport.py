"""curl for businesses' websites, where it matters whether a browser would have failed too."""

from curl_cffi import CurlError, CurlInfo, CurlOpt
from curl_cffi import Response as Reply

from scrape_yp.fetch.curl_transport import CurlTransport, info
from scrape_yp.resilience.errors import FetchError, NetworkError, ProxyError
from scrape_yp.settings import Settings

_BAD_CERTIFICATE = 60
_BAD_ENCODING = 61
_HUNG_UP = (52, 55, 56)
# curl is stricter than browsers about a reply's head (1, 8, 100) and about HTTP/2 (16, 92).
_MALFORMED_REPLY = (1, 8, 16, 92, 100)
# TLS's results for a chain that ends too soon, unlike those for an expired or self-signed one.
_NO_ISSUER = (2, 20, 21)


class HungUp(NetworkError):
    """A server took the connection, and then closed it."""


class OnlyBrowsersCope(NetworkError):
    """The site has a fault that browsers overlook or repair, so it may well work for people."""


class Undecodable(OnlyBrowsersCope):
    """The body is not in the form that its Content-Encoding names, or that is no known form."""


class WebsiteTransport(CurlTransport):
    def __init__(self, settings: Settings) -> None:
        super().__init__(settings)
        self._session.curl_infos.append(CurlInfo.SSL_VERIFYRESULT)

    def set_decompression(self, *, on: bool) -> None:
        self._session.curl_options[CurlOpt.HTTP_CONTENT_DECODING] = int(on)

    def _failure(
        self, error: CurlError, code: int, reply: Reply | None, *, proxied: bool
    ) -> FetchError:
        failure = super()._failure(error, code, reply, proxied=proxied)
        if isinstance(failure, ProxyError):
            return failure
        if code in _HUNG_UP:
            return HungUp(str(failure))
        if code == _BAD_ENCODING:
            return Undecodable(str(failure))
        if code in _MALFORMED_REPLY:
            return OnlyBrowsersCope(f"the site's reply is malformed (curl code {code})")
        verdict = info(reply, CurlInfo.SSL_VERIFYRESULT) if reply else None
        if code == _BAD_CERTIFICATE and verdict in _NO_ISSUER:
            return OnlyBrowsersCope(
                "the site's certificate could not be verified, because the site does not send the "
                "certificate of its issuer; browsers can often find that by themselves"
            )
        return failure
