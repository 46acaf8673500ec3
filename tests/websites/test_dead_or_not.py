"""A website that a browser shows is never called dead. Most visits here are made in-process."""

import gzip
import socket
import ssl
import subprocess

import pytest

from scrape_yp.fetch.website_client import WebsiteClient
from scrape_yp.practice import faults
from scrape_yp.practice.pages import Reply
from scrape_yp.practice.site import PracticeSite
from scrape_yp.resilience.website_pace import WebsitePace
from scrape_yp.settings import Settings
from scrape_yp.sources.website.page import read_page
from scrape_yp.sources.website.visit_steps import other_spelling
from scrape_yp.worker.visitor.host_cache import Recent
from scrape_yp.worker.visitor.visit import Visit
from tests.misbehaviours import hang_up, raw, serve, short_body
from tests.websites.conftest import html, mailto, moved, robots

JOE = "joe@joes.example"
LIVE, DEAD, REFUSED = ("live", (JOE,)), ("dead", ()), ("refused", ())


@pytest.fixture
def names(monkeypatch):
    """The only names that exist. Each is this machine, and no other is ever looked up."""
    known, real = {"127.0.0.1"}, socket.getaddrinfo

    def look_up(host, *rest, **options):
        if host not in known:
            raise socket.gaierror(socket.EAI_NONAME, "unknown")
        return real("127.0.0.1", *rest, **options)

    monkeypatch.setattr(socket, "getaddrinfo", look_up)
    return known


@pytest.fixture
def visit(site, names, tmp_path):
    def make(url, **more):
        settings = Settings(
            base_url=site.url, allowed_networks=("127.0.0.1/32",), website_rate=60_000, **more
        )
        proxy = next(iter(settings.proxies), None)
        with WebsiteClient(settings, WebsitePace(tmp_path), proxy) as client:
            visit = Visit(settings, client, read_page, lambda _: None, Recent())
            found = visit.make(url, sources=(), wants_person=False).finding
        make.note = found.note
        return found.status, found.emails

    return make


@pytest.fixture(scope="module")
def chain(tmp_path_factory):
    """A folder with a root, an intermediate that it signed, and a site's certificate below that."""
    folder = tmp_path_factory.mktemp("chain")
    common = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2"
    for name, rest in {
        "root": "",
        "middle": "-CA root.pem -CAkey root.key",
        "site": "-CA middle.pem -CAkey middle.key -addext subjectAltName=IP:127.0.0.1",
    }.items():
        command = f"{common} -subj /CN={name} -keyout {name}.key -out {name}.pem {rest}"
        subprocess.run(command.split(), cwd=folder, check=True, capture_output=True)
    whole = "".join((folder / name).read_text() for name in ("site.pem", "middle.pem"))
    (folder / "whole.pem").write_text(whole)
    return folder


@pytest.mark.parametrize(
    ("sent", "host", "found"),
    [
        ("site.pem", "127.0.0.1", REFUSED),
        ("whole.pem", "127.0.0.1", LIVE),
        ("whole.pem", "another.localhost", DEAD),
    ],
)
def test_a_certificate_without_its_intermediate_is_not_trusted_but_is_not_dead(
    visit, site, names, chain, monkeypatch, transport, sent, host, found
):
    names.add(host)
    monkeypatch.setenv("REQUESTS_CA_BUNDLE", str(chain / "root.pem"))
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(chain / sent, chain / "site.key")
    secure = PracticeSite(site.directory)
    secure.socket = context.wrap_socket(secure.socket, server_side=True)
    secure.break_(lambda exchange: exchange.send(mailto()))
    with secure:
        url = secure.url.replace("http://127.0.0.1", f"https://{host}")
        assert visit(url, transport=transport) == found
    assert found == LIVE or ("certificate" in visit.note and not secure.requests)


@pytest.mark.parametrize("encoding", ["UTF-8", "none", "text/html; charset=utf-8", "binary, 8bit"])
def test_a_content_encoding_that_is_no_compression_is_ignored(web, visit, transport, encoding):
    def labelled(reply):
        return Reply(200, reply.body, {**reply.headers, "Content-Encoding": encoding})

    home = html('<a href="/contact">Contact</a><a href="/about">About</a>')
    site = web.site(
        {
            "/robots.txt": labelled(robots("Disallow: /contact")),
            "/": labelled(home),
            "/about": serve(gzip.compress(mailto().body), **{"Content-Encoding": "gzip"}),
        }
    )
    assert visit(site, transport=transport) == LIVE
    assert "/contact" not in web.asked(site)


@pytest.mark.parametrize(
    "fault",
    [hang_up, faults.reset, short_body, serve(b"\x1f\x8bno", **{"Content-Encoding": "gzip"})],
)
def test_a_site_whose_robots_txt_breaks_off_is_refused_and_not_asked(web, visit, fault):
    site = web.site({"/robots.txt": fault, "/": mailto()})
    assert visit(site) == REFUSED
    assert "robots.txt" in visit.note
    assert set(web.asked(site)) == {"/robots.txt"}


def test_a_robots_txt_that_leads_to_a_dead_host_does_not_make_the_site_dead(web, visit):
    gone = web.closed()
    assert visit(web.site({"/robots.txt": moved(f"{gone}/robots.txt"), "/": mailto()})) == REFUSED
    assert visit(web.site({"/robots.txt": moved(f"{gone}/404.html"), "/": mailto()})) == LIVE
    assert visit(web.site({"*": moved(gone)})) == visit(gone) == DEAD


@pytest.mark.parametrize(
    "reply",
    [
        moved("/a\\home"),
        moved("\\a\\.\\home"),
        Reply(301, b"Moved", {"Location": "/a/home", "Content-Encoding": "UTF-8"}),
        Reply(200, b"", {"Refresh": "0; URL='/a/home'"}),
        Reply(302, b'<meta http-equiv="refresh" content="0;url=a/home">'),
    ],
)
def test_a_page_that_leads_on_is_followed_as_a_browser_would(web, visit, reply):
    site = web.site({"/": reply, "/a/home": mailto()})
    assert visit(site) == LIVE
    assert web.asked(site) == ["/robots.txt", "/", "/a/home"]


def test_only_a_loop_of_redirects_is_dead(web, visit):
    steps = {f"/{n}": moved(f"/{n + 1}") for n in range(30)}
    assert visit(web.site({**steps, "/15": mailto()}) + "/0") == LIVE
    assert visit(web.site({"/": [moved("/"), moved("/"), mailto()]})) == LIVE
    assert visit(endless := web.site(steps) + "/0") == REFUSED
    assert len(web.asked(endless.removesuffix("/0"))) == 20
    assert visit(web.site({"/": moved("/a"), "/a": moved("/")})) == DEAD


@pytest.mark.parametrize(
    ("answer", "found"),
    [
        *((faults.status(code), REFUSED) for code in (400, 405, 412, 418, 444, 999)),
        *((faults.status(code), DEAD) for code in (404, 410, 500)),
        *((serve(b'512-555-0142 <a href="/about">Us</a>', code), REFUSED) for code in (404, 500)),
        (raw(b"\nHTTP/1.1 200 OK", mailto().body), REFUSED),
    ],
)
def test_an_answer_that_browsers_may_get_past_is_not_dead(web, visit, answer, found):
    assert visit(web.site({"/": answer})) == found


def test_a_domain_that_exists_only_with_www_is_read_there(web, visit, names):
    names.add("www.joes.localhost")
    site = web.site({"/": mailto()})
    assert visit(site.replace("127.0.0.1", "joes.localhost")) == LIVE
    assert visit(site.replace("127.0.0.1", "bobs.localhost")) == DEAD
    assert "looked up" in visit.note


def test_a_site_that_is_silent_over_http_is_tried_over_https():
    listed = ("http://joes.example/a", "https://joes.example", "http://joes.example:8080")
    others = [other_spelling(url, is_unknown_host=False) for url in listed]
    assert others == ["https://joes.example/a", None, None]


def test_a_host_with_a_sharp_s_is_not_taken_for_the_one_with_ss(web, visit, names):
    names.add("xn--strae-oqa.localhost")
    site = web.site({"/": mailto()}).replace("127.0.0.1", "stra\xdfe.localhost")
    assert visit(site) == LIVE
    assert visit(web.site({"/": moved(site.encode().decode("latin-1"))})) == LIVE


def test_a_crawl_reads_a_page_by_its_headers(web, transport):
    legacy = {"Content-Type": "text/html; charset=windows-1252"}
    sites = (
        web.site({"/": Reply(200, b'<meta charset="utf-8">Email:\xa0joe@joes.example', legacy)}),
        web.site({"*": Reply(200, mailto().body, {"Content-Encoding": "UTF-8"})}),
        web.site({"/robots.txt": hang_up, "/": mailto()}),
    )
    assert web.found(*sites, transport=transport) == [("live", JOE)] * 2 + [("refused", None)]
