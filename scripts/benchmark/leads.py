"""Leads with an e-mail address for each 100 requests to the directory, three ways."""

import random
import sys
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from msgspec.structs import replace

from scrape_yp.leads.company import Company
from scrape_yp.leads.websites import WebsiteKind
from scrape_yp.places import area_names
from scrape_yp.places.areas import zips_in
from scrape_yp.practice.loopback_hosts import Ports
from scrape_yp.practice.region import Region
from scrape_yp.practice.site import PracticeSite
from scrape_yp.practice.websites import USUAL_MIX, Style, Websites
from scripts.benchmark.crawl import UNLIMITED, crawled

# From real crawls.
OWN_WEBSITE = 0.52
ADDRESS_ON_ITS_PAGE = {True: 0.5, False: 0.225}  # with a website of its own, and without
# Assumed: how many websites give an address.
MIXES = {
    "54%": USUAL_MIX,
    "30%": USUAL_MIX | {
        Style.LINK_AT_HOME: 13, Style.TEXT_ON_CONTACT_PAGE: 10, Style.CLOAKED: 3,
        Style.ONLY_A_FORM: 54,
    },
}  # fmt: skip

TRADE, NEAR, MILES = "roofers", "Dallas, TX", 30
_HOSTS = 200


class RegionWithRealShares(Region):
    """Its businesses have websites and e-mail addresses as often as the real directory's do."""

    def __init__(self, trades: Sequence[str], websites: Websites) -> None:
        super().__init__(trades, "TX")
        self._websites = websites

    def business(self, ypid: str) -> Company | None:
        if (business := super().business(ypid)) is None:
            return None
        dice = random.Random(f"shares {ypid}")
        is_own = dice.random() < OWN_WEBSITE
        has_address = dice.random() < ADDRESS_ON_ITS_PAGE[is_own]
        business = replace(
            business,
            website="to be hosted" if is_own else None,
            website_kind=WebsiteKind.OWN if is_own else None,
            domain=None,
            emails=(f"hello@{ypid}.example",) if has_address else (),
        )
        return self._websites.hosting(business)


def measure(scratch: Path) -> Iterator[str]:
    area = area_names.area_of(NEAR, MILES, ())
    assert area is not None
    radius = [f"--near={NEAR}", f"--miles={MILES}"]
    by_town = [*(f"-l{town}" for town in area_names.towns_in(area)), "--details"]
    inside = set(Region([TRADE], "TX").located(TRADE, zips_in(area)))
    yield f"{len(inside):,} businesses in {len(by_town) - 1} towns"

    def yield_of(name: str, flags: list[str], mix: Mapping[Style, int]) -> str:
        with Ports() as server:
            region = RegionWithRealShares([TRADE], Websites(server, _HOSTS, mix))
            with PracticeSite(region) as site:
                rows = crawled(scratch, site, [f"-c{TRADE}", *flags], website_rate=UNLIMITED)
        if lost := inside - {row["ypid"] for row in rows}:
            sys.exit(f"{name} lost {len(lost)} businesses in the area.")
        leads = sum(bool(row["email"]) for row in rows if row["ypid"] in inside)
        requests = len(site.requests)
        return f"{name}: {leads} leads in {requests:,} requests, {leads * 100 / requests:.1f} a 100"

    yield yield_of("each town by -l, with --details", by_town, USUAL_MIX)
    for share, mix in MIXES.items():
        for flag in ("--emails", "--websites"):
            yield yield_of(f"{flag}, if {share} of websites give one", [*radius, flag], mix)
