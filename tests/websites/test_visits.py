"""What is asked of a website, and what is made of its answers."""

import json
import ssl
import time

import pytest

from scrape_yp.practice import faults
from scrape_yp.practice.drill.audit import over_budget
from scrape_yp.practice.pages import Reply
from scrape_yp.practice.site import PracticeSite
from tests.harness import PLUMBERS, Program
from tests.websites.conftest import RESOLVER, html, mailto, moved, robots

JOE = "joe@joes.example"
LIVE, DEAD, REFUSED = ("live", JOE), ("dead", None), ("refused", None)
LINKS = html(
    "".join(f'<a href="/{p}">{p}</a>' for p in ["faq", "team", "about", "locations", "contact"])
)


def test_a_visit_reads_at_most_three_more_pages_and_stops_at_an_address(web):
    at_home = web.site({"/": html(f'<a href="/contact">Contact</a> Write to {JOE}')})
    on_about = web.site({"/": LINKS, "/about": mailto(), "*": html("")})
    nowhere = web.site({"/": LINKS, "*": html('<a href="/contact-2">Contact</a>')})
    rows = web.crawl(at_home, on_about, nowhere)
    assert [(row["email"], row["email_source"]) for row in rows] == [
        (JOE, f"{at_home}/"), (JOE, f"{on_about}/about"), (None, None),
    ]  # fmt: skip
    assert web.asked(at_home) == ["/robots.txt", "/"]
    assert web.asked(on_about) == ["/robots.txt", "/", "/contact", "/about"]
    assert web.asked(nowhere) == ["/robots.txt", "/", "/contact", "/about", "/locations"]
    assert "Websites: 3 live; 2 gave an e-mail address." in web.result.out


def test_only_the_same_url_shares_a_visit_and_only_own_sites_get_one(web):
    site = web.site({"/a": mailto(), "/b": mailto("bob@bobs.example")})
    web.program.inject(RESOLVER, cold=False)
    others = ["https://www.facebook.com/joes", "https://yelp.com/biz/j", "http://j.localsearch.com"]
    rows = web.crawl(f"{site}/a", f"{site}/b", f"{site}/a", *others)
    assert [row["email"] for row in rows[:3]] == [JOE, "bob@bobs.example", JOE]
    assert sorted(web.asked(site)) == ["/a", "/b", "/robots.txt"]
    assert [(row["website_kind"], row["website_status"]) for row in rows[3:]] == [
        ("social", None), ("platform", None), ("directory", None),
    ]  # fmt: skip
    assert not (web.program.folder / "looked-up").exists()


def test_robots_txt_is_obeyed_on_every_page_and_every_host(web):
    closed = web.site({"/robots.txt": robots("Disallow: /"), "*": mailto()})
    partly = web.site({"/robots.txt": robots("Disallow: /contact"), "/": LINKS, "*": mailto()})
    forwards = web.site({"/": moved(f"{closed}/new")})
    broken = web.site({"/robots.txt": faults.status(500), "*": mailto()})
    assert web.found(closed, partly, forwards, broken) == [REFUSED, LIVE, REFUSED, REFUSED]
    assert set(web.asked(closed) + web.asked(broken)) == {"/robots.txt"}
    assert web.asked(partly) == ["/robots.txt", "/", "/about"]


def test_a_move_is_followed_but_other_pages_stay_on_their_site(web):
    new = web.site({"/": LINKS, "/contact": mailto()})
    old = web.site({"/robots.txt": moved(f"{new}/robots.txt"), "/": moved(new)})
    stranger = web.site({"*": mailto("stranger@else.example")})
    wanders = web.site({"/": html('<a href="/contact">Contact</a>'), "/contact": moved(stranger)})
    to_facebook = web.site({"*": moved("https://www.facebook.com/joes")})
    to_directory = web.site({"/": moved(f"{web.program.site.url}/elsewhere")})
    web.program.inject(RESOLVER, cold=False)
    rows = web.crawl(old, wanders, to_facebook, to_directory, web.site({"*": moved("/again")}))
    assert [row["website_status"] for row in rows] == ["live", "live", "live", "refused", "dead"]
    assert rows[0]["email_source"] == f"{new}/contact"
    assert "has moved" in rows[0]["website_note"]
    assert web.asked(new) == ["/robots.txt", "/", "/contact"]
    assert (rows[1]["email"], web.asked(stranger)) == (None, [])
    assert rows[2]["social_links"] == ["https://www.facebook.com/joes"]
    assert "/elsewhere" not in web.program.asked()
    assert not (web.program.folder / "looked-up").exists()


def test_a_failure_is_tried_twice_and_a_refusal_once(web):
    answers = {
        "passing": [faults.reset, mailto()],
        "error": faults.status(500),
        "gone": faults.status(404),
        "silent": faults.silence,
        "forbidden": faults.status(403),
        "challenge": faults.challenge(200),
        "parked": html("This domain is for sale. Write to sales@broker.example"),
    }
    sites = [web.site({"/": answer}) for answer in answers.values()]
    found = web.found(*sites, web.closed(), request_timeout=2)
    assert found == [LIVE, DEAD, DEAD, DEAD, REFUSED, REFUSED, ("parked", None), DEAD]
    assert [web.asked(site).count("/") for site in sites] == [2, 2, 2, 2, 1, 1, 1]
    progress = web.program.progress()
    assert (progress["websites"]["DONE"], progress["dead_letters"]) == (8, [])
    assert [host["host"] for host in progress["hosts"]] == [web.program.site.url[7:]]


def test_a_contact_page_that_fails_is_asked_again_and_then_named(web):
    home = html('<a href="/contact">Contact</a>')
    passing = web.site({"/": home, "/contact": [faults.status(503), mailto()]})
    lasting = web.site({"/": home, "/contact": faults.reset})
    rows = web.crawl(passing, lasting)
    assert [(row["website_status"], row["email"]) for row in rows] == [LIVE, ("live", None)]
    assert "not all of it was read" in rows[1]["website_note"]


def test_only_html_is_read_and_only_so_much_of_it(web):
    def endless(exchange):
        exchange.wfile.write(b"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\n\r\n" + mailto().body)
        for _ in range(10_000):
            exchange.wfile.write(b"<!--" + b" " * 100_000 + b"-->")
            sent.append(1)

    sent = []
    document = web.site({"/": Reply(200, mailto().body, {"Content-Type": "application/pdf"})})
    halved = Reply(200, b"<html><p>Write to joe@joes.exa", {"Content-Length": "999"})
    cut = web.site({"/": lambda exchange: (exchange.send(halved), exchange.reset())})
    found = web.found(document, web.site({"/": endless}), cut)
    assert found[:2] == [("live", None), LIVE]
    assert found[2][1] is None
    assert len(sent) < 1000


def test_one_host_has_one_rate_across_its_websites_and_across_folders(web, tmp_path):
    site = web.site({"/robots.txt": robots(""), "*": mailto()})
    web.list(*(f"{site}/{n}" for n in range(4)))
    (tmp_path / "other").mkdir()
    other = Program(tmp_path / "other", web.program.site)
    other.settings = web.program.settings
    runs = [p.start(*PLUMBERS, "--websites", website_rate=200) for p in (web.program, other)]
    assert [run.wait().code for run in runs] == [0, 0]
    assert len(web.hits(site)) == 10
    assert over_budget([hit.at for hit in web.hits(site)], gap=0.3, burst=1) == 0


def test_a_sites_own_waits_are_obeyed_and_a_long_one_holds_nobody_up(web):
    brief = web.site({"/": [faults.status(429, "2"), mailto()]})
    delayed = web.site({"/robots.txt": robots("Crawl-delay: 2"), "/": mailto()})
    for_a_day = web.site({"/robots.txt": robots(""), "*": faults.status(503, "86400")})
    glacial = web.site({"/robots.txt": robots("Crawl-delay: 3600"), "/": mailto()})
    found = web.found(brief, delayed, f"{for_a_day}/a", f"{for_a_day}/b", glacial)
    assert found == [LIVE, LIVE, REFUSED, REFUSED, REFUSED]
    assert web.hits(brief)[2].at - web.hits(brief)[1].at >= 2
    assert web.hits(delayed)[1].at - web.hits(delayed)[0].at >= 2
    assert (web.asked(for_a_day), web.asked(glacial)) == (["/robots.txt", "/a"], ["/robots.txt"])


def test_a_long_wait_is_kept_by_another_machine(web, postgres_url):
    site = web.site({"/robots.txt": robots(""), "*": faults.status(429, "86400")})
    web.program.settings["db"] = postgres_url
    assert web.found(f"{site}/a") == [REFUSED]
    web.list(f"{site}/a", f"{site}/b")
    web.program.run(*PLUMBERS, "--refresh", budget_dir="another-machine")
    assert [row["website_status"] for row in web.program.exported()] == ["refused"] * 2
    assert web.asked(site) == ["/robots.txt", "/a"]


def test_no_more_are_visited_at_once_than_the_setting_says(web):
    def slowly(exchange):
        busy.append(exchange)
        most.append(len(busy))
        time.sleep(0.3)
        busy.remove(exchange)
        exchange.send(mailto())

    busy, most = [], []
    web.list(*(web.site({"/": slowly}) for _ in range(18)))
    runs = [web.program.start(*PLUMBERS, "--websites", website_concurrency=3) for _ in range(2)]
    assert [run.wait().code for run in runs] == [0, 0]
    assert (max(most), len(most)) == (3, 18)


def test_a_certificate_is_checked_and_a_bad_one_is_a_finding(web, certificate):
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate, certificate.with_suffix(".key"))
    secure = PracticeSite(web.program.site.directory)
    secure.socket = context.wrap_socket(secure.socket, server_side=True)
    secure.break_(lambda exchange: exchange.send(mailto()))
    with secure:
        url = secure.url.replace("http:", "https:")
        (row,) = web.crawl(url)
        assert (row["website_status"], secure.requests) == ("dead", [])
        assert "certificate" in row["website_note"]
        web.program.env["REQUESTS_CA_BUNDLE"] = str(certificate)
        web.program.settings["data_dir"] = "trusting"
        assert web.found(web.site({"*": moved(url)})) == [LIVE]


@pytest.mark.parametrize(
    ("transport", "name"), [("curl_cffi", "Chrome"), ("requests", "scrape-yp")]
)
def test_a_website_is_given_the_same_name_as_the_directory(web, transport, name):
    def answer(exchange):
        names.append(exchange.headers["User-Agent"])
        exchange.send(mailto())

    names = []
    assert web.found(web.site({"/": answer}), transport=transport) == [LIVE]
    assert names == [web.program.site.requests[0].headers["user-agent"]]
    assert name in names[0]


def test_parse_reads_a_saved_page_as_a_websites(program):
    (program.folder / "a.html").write_bytes(LINKS.body + mailto().body)
    seen = json.loads(program.run("parse", "a.html", "--from", "joes.example").out)
    assert list(seen) == [
        "kind", "status", "emails", "phones", "social_links", "contact_form", "builder",
        "next_pages", "contact_name", "contact_title",
    ]  # fmt: skip
    assert (seen["contact_name"], seen["contact_title"]) == (None, None)
    (program.folder / "b.html").write_text("<p>Jane Roe, Owner")
    named = json.loads(program.run("parse", "b.html", "--from", "joes.example").out)
    assert (named["contact_name"], named["contact_title"]) == ("Jane Roe", "Owner")
    assert (seen["emails"], seen["next_pages"][0]) == ([JOE], "http://joes.example/contact")
    assert "--from must be" in program.run("parse", "a.html", "--from", "a b", expect=2).err


def test_a_page_that_only_forwards_is_followed(web):
    new = web.site({"/": mailto()})
    bare = {
        '<meta http-equiv="Refresh" content="0; URL=index.php">': "/index.php",
        '<script>window.location.href="/home.html";</script>': "/home.html",
        f'<frameset><frame src="{new}"></frameset>': "/unused",
        '<a href="/home.html">Enter site</a>': "/home.html",
        '<meta http-equiv="refresh" content="9; url=/"><a href="/c.do">Contact</a>': "/c.do",
    }
    sites = [web.site({"/": Reply(200, page.encode()), to: mailto()}) for page, to in bare.items()]
    by_header = web.site({"/": Reply(200, b"<p>", {"Refresh": "0;url=/a"}), "/a": mailto()})
    assert web.found(*sites, by_header) == [LIVE] * 6


def test_a_branchs_address_comes_before_the_head_offices_and_other_branches(web):
    footer = '<footer>Corporate: corporate@chain.example</footer><a href="contact">Contact us</a>'
    store = web.site(
        {"/stores/7/": html(footer), "/stores/7/contact": mailto("store7@chain.example")}
    )
    both = "<p>Dallas</p><p>north@chain.example</p><p>Austin</p><p>south@chain.example</p>"
    hiring = html('jobs@joes.example <a href="/contact">Contact</a>')
    everywhere = web.site({"/": html(both)})
    rows = web.crawl(
        f"{store}/stores/7/", everywhere, web.site({"/": hiring, "/contact": mailto()})
    )
    assert [row["emails"] for row in rows] == [
        ["store7@chain.example", "corporate@chain.example"],
        ["south@chain.example", "north@chain.example"],
        [JOE, "jobs@joes.example"],
    ]


def test_a_page_that_is_gone_from_an_own_domain_gives_way_to_the_home_page(web):
    port = web.site({"/": mailto()}).rpartition(":")[2]
    web.program.inject(RESOLVER, cold=False)
    (web.program.folder / "hosts.json").write_text('{"joes.localhost": ["127.0.0.1"]}')
    urls = (f"http://{host}:{port}/old.html" for host in ("joes.localhost", "127.0.0.1"))
    assert web.found(*urls) == [LIVE, DEAD]


def test_a_dead_host_is_waited_out_once_for_all_its_branches(web):
    silent = web.site({"*": faults.silence})
    assert web.found(*(f"{silent}/{n}" for n in range(12)), request_timeout=0.5) == [DEAD] * 12
    assert len(web.asked(silent)) < 6
