"""No request goes to the user's own network. The "private" hosts here are the test's own."""

import json
import re
from ipaddress import ip_address

import pytest
from hypothesis import given
from hypothesis import strategies as st

from scrape_yp.fetch.guard import Guard, OffLimits, is_public, spelled_out
from scrape_yp.fetch.website_client import PLATFORM_SHARE, WebsiteClient
from scrape_yp.practice.drill.audit import over_budget
from scrape_yp.practice.pages import respond
from scrape_yp.resilience.website_pace import WebsitePace
from scrape_yp.settings import Settings
from tests.harness import PLUMBERS, closed_port
from tests.websites.conftest import RESOLVER, mailto, moved


@pytest.fixture
def names(web):
    web.program.inject(RESOLVER, cold=False)
    return lambda hosts: (web.program.folder / "hosts.json").write_text(json.dumps(hosts))


def port_of(url):
    return url.rpartition(":")[2]


def test_by_default_loopback_is_refused_by_number_and_by_name(web, names):
    port = port_of(site := web.site({"*": mailto()}))
    names({"inside.example": ["127.0.0.1"]})
    hosts = ("127.0.0.1", "127.1", "0x7f.0.0.1", "0177.0.0.1", "inside.example")
    rows = web.crawl(*(f"http://{host}:{port}" for host in hosts), allowed_networks="")
    assert {row["website_status"] for row in rows} == {"refused"}
    assert all("allowed_networks" in row["website_note"] for row in rows)
    assert web.asked(site) == []


def test_a_redirect_and_every_answer_for_a_name_are_checked(web, names):
    port = port_of(site := web.site({"*": mailto()}))
    names({"mixed.example": ["127.0.0.1", "127.0.0.2"]})
    onward = (
        f"http://127.0.0.2:{port}/", f"http://[::ffff:127.0.0.1]:{port}/", "file:///dev/null",
        f"http://joe:secret@127.0.0.1:{port}/", f"http://mixed.example:{port}/", "http://[oops/",
    )  # fmt: skip
    rows = web.crawl(*(web.site({"/": moved(url)}) for url in onward))
    assert [row["website_status"] for row in rows] == ["refused"] * len(onward)
    assert web.asked(site) == []
    assert "secret" not in json.dumps(rows)


def test_the_request_goes_to_the_address_that_was_checked(web, names):
    """curl would take any name under .localhost for 127.0.0.1, without a look-up."""
    port = port_of(site := web.site({"*": mailto()}))
    names({"here.localhost": ["127.0.0.1"], "there.localhost": ["127.0.0.2"]})
    urls = (f"http://{name}.localhost:{port}/{name}" for name in ("here", "there", "unknown"))
    found = web.found(*urls, allowed_networks="127.0.0.0/8")
    assert [status for status, _ in found] == ["live", "dead", "dead"]
    assert "/there" not in web.asked(site)


def test_sites_on_one_platform_share_a_limit(web, names):
    port = port_of(site := web.site({"*": mailto()}))
    hosts = [f"shop{n}.platform.localhost" for n in range(15)]
    names({host: ["127.0.0.1"] for host in hosts})
    web.crawl(*(f"http://{host}:{port}" for host in hosts), website_rate=120)
    times = [hit.at for hit in web.hits(site)]
    assert (len(times), over_budget(times, gap=0.5 / PLATFORM_SHARE, burst=2)) == (30, 0)


def test_sites_at_one_public_address_share_a_limit(tmp_path):
    with WebsiteClient(Settings(), WebsitePace(tmp_path), None) as client:
        one, other = (client.gaps(f"http://{n}.example", [ip_address("1.2.3.4")]) for n in "ab")
    assert [one[name] for name in one.keys() & other.keys()] == [1 / PLATFORM_SHARE]


def test_with_proxies_visits_use_the_one_that_works_and_look_nothing_up(web, names):
    def forward(exchange):
        is_directory = exchange.path.startswith(directory.url)
        exchange.send(respond(directory.directory, exchange.path) if is_directory else mailto())

    directory = web.program.site
    proxy = web.site({"*": forward})
    proxies = f"http://127.0.0.1:{closed_port()},{proxy}"
    found = web.found("http://joes.localhost.example", "http://127.0.0.2:9", proxies=proxies)
    assert found == [("live", "joe@joes.example"), ("refused", None)]
    assert "http://joes.localhost.example/" in web.asked(proxy)
    assert not (web.program.folder / "looked-up").exists()


def test_a_bad_range_is_named(program):
    assert "10.0.0.0/8" in program.run(*PLUMBERS, allowed_networks="lan", expect=2).err


@pytest.mark.parametrize(
    "number",
    [
        "10.1.2.3", "172.16.0.1", "192.168.0.1", "169.254.1.1", "100.64.0.1", "0.0.0.0",
        "224.0.0.1", "192.0.0.192", "255.255.255.255", "::1", "::", "fe80::1", "fd00::1", "ff0e::1",
        "fec0::1", "::ffff:10.0.0.1", "::10.0.0.1", "64:ff9b::10.0.0.1", "2002:a00:1::",
        "2001::1",
    ],
)  # fmt: skip
def test_what_is_not_public(number):
    assert not is_public(ip_address(number))


@pytest.mark.parametrize("number", ["1.2.3.4", "2606:1::1", "64:ff9b::1.2.3.4"])
def test_what_is_public(number):
    assert is_public(ip_address(number))


@pytest.mark.parametrize("host", ["2130706433", "0x7f000001", "127.1.", "LOCALHOST", "a.localhost"])
def test_behind_a_proxy_loopback_is_still_known_in_every_spelling(host):
    with pytest.raises(OffLimits):
        Guard([]).addresses(spelled_out(f"http://{host}/"), proxied=True)


@given(st.lists(st.sampled_from([*"/\\@:#?%[]. \t\n\0é。1a", "http://", "0x", "::"]), max_size=12))
def test_a_spelled_out_url_is_plain_and_stays_as_it_is(parts):
    try:
        url = spelled_out("http://" + "".join(parts))
    except OffLimits:
        return
    assert re.fullmatch("[!-~]+", url)
    assert not set(url.split("/")[2]) & set("@\\%#?")
    assert spelled_out(url) == url
