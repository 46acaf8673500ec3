"""Real saved websites, each served on many loopback ports, for as many made-up businesses."""

import json
import re
import sys
import time
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from urllib.parse import urljoin, urlsplit

from msgspec.structs import replace

from scrape_yp.leads.company import Company, WebsiteStatus
from scrape_yp.practice.loopback_hosts import Ports
from scrape_yp.practice.pages import Reply
from scrape_yp.practice.site import Exchange
from scrape_yp.sources.website.page import read_page

_ROBOTS = Reply(200, b"User-agent: *\nDisallow: /private/\n", {"Content-Type": "text/plain"})


@dataclass(frozen=True, slots=True)
class _Site:
    pages: dict[str, list[bytes]]  # by path, and split wherever a link names the site itself
    status: WebsiteStatus
    emails: tuple[str, ...]


class SavedWebsites:
    """Every business has one, on a port of its own. A page that was not saved gives 404."""

    def __init__(self, server: Ports, hosts: int, folder: Path, delay: float) -> None:
        self._delay = delay
        sites = list(_load(folder))
        self._sites = [sites[n % len(sites)] for n in range(hosts)]
        self._ports = [server.open(partial(self._serve, site)) for site in self._sites]

    def hosting(self, business: Company) -> Company:
        port = self._ports[int(business.ypid) % len(self._ports)]
        return replace(business, website=f"http://127.0.0.1:{port}/", domain=None)

    def gives_address(self, business: Company) -> bool:
        return bool(self.visited(business).emails)

    def visited(self, business: Company) -> Company:
        site = self._sites[int(business.ypid) % len(self._sites)]
        return replace(business, website_status=site.status, emails=site.emails)

    def _serve(self, site: _Site, exchange: Exchange) -> None:
        time.sleep(self._delay)
        if pieces := site.pages.get(exchange.path.rstrip("/")):
            here = b"http://127.0.0.1:%d" % exchange.connection.getsockname()[1]
            return exchange.send(Reply(200, here.join(pieces)))
        return exchange.send(_ROBOTS if exchange.path == "/robots.txt" else Reply(404, b"No"))


def _load(folder: Path) -> Iterator[_Site]:
    for name, site in json.loads((folder / "expected.json").read_text()).items():
        host = urlsplit(site["url"]).netloc.removeprefix("www.")
        itself = re.compile(rf"(?:https?:)?//(?:www\.)?{re.escape(host)}".encode(), re.IGNORECASE)
        pages = {}
        for file, link in site["pages"].items():
            body, url = (folder / name / file).read_bytes(), urljoin(site["url"], link)
            if read_page(body, url).forwards_to:
                sys.exit(f"{name}/{file} forwards to another page, which could be on a real host.")
            pages[urlsplit(url).path.rstrip("/")] = itself.split(body)
        yield _Site(pages, WebsiteStatus(site["status"]), tuple(site["emails"]))
