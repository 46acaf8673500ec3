"""Websites written by the test, listed by a directory of as many businesses."""

import pytest
from msgspec.structs import replace

from scrape_yp.practice.directory import Directory
from scrape_yp.practice.loopback_hosts import Ports
from scrape_yp.practice.pages import Reply
from scrape_yp.practice.websites import NETWORKS
from tests.harness import PLUMBERS

# Names come from `hosts.json`, and no other is ever looked up.
RESOLVER = """
import json, pathlib, socket
real = socket.getaddrinfo
def getaddrinfo(host, *rest, **options):
    if host == "127.0.0.1":
        return real(host, *rest, **options)
    with open("looked-up", "a") as log:
        print(host, file=log)
    numbers = json.loads(pathlib.Path("hosts.json").read_text()).get(host)
    if not numbers:
        raise socket.gaierror(socket.EAI_NONAME, "unknown")
    return [answer for number in numbers for answer in real(number, *rest, **options)]
socket.getaddrinfo = getaddrinfo
"""


def html(content):
    return Reply(200, f"<html><body><h1>Joe's Plumbing</h1>{content}</body></html>".encode())


def mailto(address="joe@joes.example"):
    return html(f'<a href="mailto:{address}">Write to us</a>')


def moved(location):
    return Reply(301, b"", {"Location": location})


def robots(rules):
    return Reply(200, f"User-agent: *\n{rules}\n".encode(), {"Content-Type": "text/plain"})


class Listed(Directory):
    """Its businesses have these websites, in order, and the name that `html` shows."""

    def __init__(self, urls):
        super().__init__(["plumbers"], ["Austin, TX"], len(urls))
        self.urls = urls

    def business(self, ypid):
        business = super().business(ypid)
        number = int(ypid) % 10**7
        name = f"Joe's Plumbing {number + 1}"
        return business and replace(business, name=name, website=self.urls[number])


class Web:
    def __init__(self, program, server):
        self.program, self.server = program, server

    def site(self, answers):
        """For each path a reply or a misbehaviour, or a list of them of which the last repeats."""

        def answer(exchange):
            given = answers.get(exchange.path, answers.get("*", Reply(404, b"Not Found")))
            if isinstance(given, list):
                given = given.pop(0) if len(given) > 1 else given[0]
            return given(exchange) if callable(given) else exchange.send(given)

        return f"http://127.0.0.1:{self.server.open(answer)}"

    def closed(self):
        return f"http://127.0.0.1:{self.server.open(None)}"

    def hits(self, url):
        return [hit for hit in list(self.server.hits) if f":{hit.port}/" in f"{url}/"]

    def asked(self, url):
        return [hit.path for hit in self.hits(url)]

    def list(self, *urls):
        self.program.site.directory = Listed(urls)

    def crawl(self, *urls, flag="--websites", **settings):
        """The exported rows, in the order of `urls`."""
        self.list(*urls)
        self.result = self.program.run(*PLUMBERS, flag, **settings)
        return self.program.exported()

    def found(self, *urls, **settings):
        return [(row["website_status"], row["email"]) for row in self.crawl(*urls, **settings)]


@pytest.fixture
def server():
    with Ports() as running:
        yield running


@pytest.fixture
def web(program, server):
    program.settings |= {"allowed_networks": ",".join(NETWORKS), "website_rate": 60_000}
    return Web(program, server)
