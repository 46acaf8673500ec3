"""A second practice site stands in for each proxy: it is asked for whole URLs, and answers them."""

import base64

import pytest

from scrape_yp.fetch.client import open_transport
from scrape_yp.practice import faults
from scrape_yp.practice.drill.audit import over_budget
from scrape_yp.practice.site import Exchange, PracticeSite
from scrape_yp.resilience import ProxyError
from scrape_yp.settings import Settings
from tests.harness import FIRST_PAGE, PLUMBERS, closed_port


@pytest.fixture
def proxy(site):
    with PracticeSite(site.directory) as running:
        yield running


@pytest.fixture
def spare(site):
    with PracticeSite(site.directory) as running:
        yield running


def with_password(url):
    return url.replace("//", "//me:hunter2@")


def assert_no_password(program):
    for file in program.folder.rglob("*"):
        assert file.is_dir() or b"hunter2" not in file.read_bytes(), file


def test_a_failing_proxy_is_rested_and_the_next_used_under_one_budget(
    program, proxy, spare, transport
):
    spare.break_(faults.status(407))
    dead = f"http://127.0.0.1:{closed_port()}"
    program.env |= {"no_proxy": "127.0.0.1", "NO_PROXY": "127.0.0.1"}
    proxies = ",".join(map(with_password, [dead, spare.url, proxy.url]))
    program.run(*PLUMBERS, proxies=proxies, transport=transport, workers=1, rate=300)
    assert (len(program.site.requests), len(spare.requests), len(proxy.requests)) == (0, 1, 6)
    login = base64.b64encode(b"me:hunter2").decode()
    assert proxy.requests[0].headers["proxy-authorization"] == f"Basic {login}"
    assert over_budget([r.at for r in spare.requests + proxy.requests], gap=0.2, burst=2) == 0
    assert program.progress()["metrics"]["failures"]["PROXY"] == 2
    program.assert_has_truth(FIRST_PAGE)
    assert_no_password(program)


def test_with_every_proxy_down_the_run_stops_and_never_goes_direct(program, transport):
    dead = with_password(f"http://127.0.0.1:{closed_port()}")
    result = program.run(*PLUMBERS, proxies=dead, transport=transport, expect=3)
    assert "Check the proxies setting" in result.err
    assert program.site.requests == []
    assert_no_password(program)


def test_a_block_never_changes_the_proxy(program, proxy, spare):
    proxy.break_(faults.challenge(403), "plumbers")
    program.run(*PLUMBERS, proxies=f"{proxy.url},{spare.url}", expect=3)
    assert spare.requests == []


def test_a_refused_tunnel_is_the_proxys_failure(proxy, transport):
    with pytest.raises(ProxyError):  # this stand-in answers CONNECT with 501
        open_transport(Settings(transport=transport)).get("https://127.0.0.1:1/", proxy.url, {}, 1)


@pytest.mark.parametrize("scheme", ["http", "https"])
def test_a_407_names_the_password_as_the_cause(visit, proxy, monkeypatch, scheme):
    monkeypatch.setattr(Exchange, "do_CONNECT", Exchange.do_GET, raising=False)
    proxy.break_(faults.status(407))
    visitor = visit(base_url=f"{scheme}://127.0.0.1:1", proxies=(with_password(proxy.url),))
    with pytest.raises(ProxyError, match="password was refused") as caught:
        visitor.page()
    assert "hunter2" not in str(caught.value)


@pytest.mark.parametrize("scheme", ["http", "https"])
@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("joe:p@ss", b"joe:p@ss"),
        ("joe:p%40ss", b"joe:p@ss"),
        ("joe:5€", "joe:5€".encode()),
        ("joe:a%F1o", b"joe:a\xf1o"),
        ("joe@work:a:100%", b"joe@work:a:100%"),
        ("joe:123/a?b#c", b"joe:123/a?b#c"),
        ("token", b"token:"),
    ],
)
def test_any_password_reaches_the_proxy_and_no_message(
    visit, proxy, monkeypatch, scheme, written, meant
):
    monkeypatch.setattr(Exchange, "do_CONNECT", Exchange.do_GET, raising=False)
    proxy.break_(faults.status(407))
    address = proxy.url.removeprefix("http://")
    visitor = visit(base_url=f"{scheme}://127.0.0.1:1", proxies=(f"http://{written}@{address}",))
    with pytest.raises(ProxyError, match=f"^proxy {address}: the user name"):
        visitor.page()
    login = base64.b64encode(meant).decode()
    assert proxy.requests[0].headers["proxy-authorization"] == f"Basic {login}"


def test_a_crawl_works_with_punctuation_in_the_password(program, proxy, transport):
    url = proxy.url.replace("//", "//me:€@hunter2@")
    program.run(*PLUMBERS, proxies=url, transport=transport)
    program.assert_has_truth(FIRST_PAGE)
    assert_no_password(program)
