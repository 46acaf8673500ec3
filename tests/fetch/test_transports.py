"""Both transports over real sockets; then the requests transport alone, under `responses`."""

import pytest
import requests
import responses

from scrape_yp import __version__
from scrape_yp.errors import InputError
from scrape_yp.fetch.client import open_transport
from scrape_yp.practice import faults
from scrape_yp.resilience import FetchError
from scrape_yp.settings import Settings
from tests import misbehaviours
from tests.harness import FIRST_PAGE, closed_port

LIMIT = 1_000_000


def get(transport, url, **settings):
    return open_transport(Settings(transport=transport, **settings)).get(url, None, {}, LIMIT)


def test_requests_sends_our_own_name_and_nothing_of_a_browser(site):
    get("requests", site.url + FIRST_PAGE)
    headers = site.requests[0].headers
    assert headers["user-agent"] == f"scrape-yp/{__version__}"
    assert set(headers) == {"host", "user-agent", "accept", "accept-encoding", "connection"}


def test_curl_cffi_sends_one_browsers_own_headers_every_time(site):
    for _ in range(3):
        get("curl_cffi", site.url + FIRST_PAGE)
    first, *others = (request.headers for request in site.requests)
    version = first["user-agent"].partition("Chrome/")[2].partition(".")[0]
    assert f'"Google Chrome";v="{version}"' in first["sec-ch-ua"]
    assert others == [first, first]


def test_an_unknown_browser_profile_is_refused():
    with pytest.raises(InputError, match=r"impersonate cannot be 'mosaic'.*firefox"):
        open_transport(Settings(impersonate="mosaic"))


def test_cookies_are_kept_and_redirects_are_not_followed(site, transport):
    site.break_(misbehaviours.serve(b"", 302, Location="/b", **{"Set-Cookie": "a=1"}), times=1)
    client = open_transport(Settings(transport=transport))
    assert client.get(site.url + "/a", None, {}, LIMIT).headers["location"] == "/b"
    client.get(site.url + "/c", None, {}, LIMIT)
    assert [(r.path, r.headers.get("cookie")) for r in site.requests] == [
        ("/a", None),
        ("/c", "a=1"),
    ]


def test_one_call_is_one_request_even_when_the_second_is_reset(site, transport):
    site.break_(faults.reset, "^/bad")
    client = open_transport(Settings(transport=transport))
    client.get(site.url + "/good", None, {}, LIMIT)
    with pytest.raises(FetchError):
        client.get(site.url + "/bad", None, {}, LIMIT)
    assert [request.path for request in site.requests] == ["/good", "/bad"]


def test_proxies_in_the_environment_are_ignored(site, transport, monkeypatch):
    for name in ("http_proxy", "HTTP_PROXY", "all_proxy"):
        monkeypatch.setenv(name, f"http://127.0.0.1:{closed_port()}")
    for name in ("no_proxy", "NO_PROXY"):
        monkeypatch.delenv(name, raising=False)
    assert get(transport, site.url + FIRST_PAGE).status == 200


@pytest.mark.parametrize(
    ("fault", "kind", "says"),
    [
        (misbehaviours.drip, "NETWORK", "request_timeout"),
        (misbehaviours.drip_headers, "NETWORK", "request_timeout"),
        (misbehaviours.silence, "NETWORK", "request_timeout"),
        (misbehaviours.short_body, "NETWORK", "cut short"),
        (misbehaviours.hang_up, "NETWORK", "no reply"),
        (faults.reset, "NETWORK", "reset"),
        (misbehaviours.serve(b"not gzip", **{"Content-Encoding": "gzip"}), "NETWORK", "decompress"),
        (misbehaviours.gzip_bomb, "UNKNOWN", "max_page_bytes"),
        (misbehaviours.serve(b"x" * (LIMIT + 1)), "UNKNOWN", "max_page_bytes"),
        (misbehaviours.serve(b"x" * (LIMIT + 1), 302, Location="/"), "UNKNOWN", "max_page_bytes"),
    ],
)
def test_a_bad_transfer_is_cut_off_and_named_and_the_next_one_works(
    site, transport, fault, kind, says
):
    site.break_(fault, "^/bad")
    timeout = 0.5 if says == "request_timeout" else 30
    settings = Settings(transport=transport, request_timeout=timeout)
    client = open_transport(settings)
    with pytest.raises(FetchError, match=says) as caught:
        raise client.get(site.url + "/bad", None, {}, LIMIT).failure
    assert caught.value.type == kind
    assert client.get(site.url + "/robots.txt", None, {}, LIMIT).status == 200


def test_a_refused_connection_and_a_failed_handshake_are_network_errors(site, transport):
    plain_http = site.url.replace("http:", "https:")
    for url, says in [
        (f"http://127.0.0.1:{closed_port()}/", "refused"),
        (plain_http, "TLS|longer"),
    ]:
        with pytest.raises(FetchError, match=says) as caught:
            get(transport, url, request_timeout=2)
        assert caught.value.type == "NETWORK"


@responses.activate
def test_requests_gives_the_status_the_headers_and_the_raw_bytes():
    responses.get("http://127.0.0.1/a", b"Pe\xf1a", status=429, headers={"Retry-After": "7"})
    reply = get("requests", "http://127.0.0.1/a")
    assert (reply.status, reply.headers["retry-after"], reply.body) == (429, "7", b"Pe\xf1a")


@responses.activate
@pytest.mark.parametrize(
    ("error", "proxy", "kind"),
    [
        (requests.ConnectionError(), None, "NETWORK"),
        (requests.ReadTimeout(), None, "NETWORK"),
        (requests.exceptions.SSLError(), None, "NETWORK"),
        (requests.exceptions.ChunkedEncodingError(), "http://127.0.0.1:1", "NETWORK"),
        (requests.exceptions.ProxyError("http://me:secret@p"), "http://127.0.0.1:1", "PROXY"),
        (requests.exceptions.InvalidURL("http://me:secret@p"), None, "UNKNOWN"),
    ],
)
def test_the_errors_of_requests_are_classified(error, proxy, kind):
    responses.get("http://127.0.0.1/a", error)
    with pytest.raises(FetchError) as caught:
        open_transport(Settings(transport="requests")).get("http://127.0.0.1/a", proxy, {}, LIMIT)
    assert caught.value.type == kind
    assert "secret" not in str(caught.value)
