"""How long a user waits, at the default rates, for a workbook of leads with an e-mail address."""

import random
import sys
import time
import uuid
from collections.abc import Iterator
from pathlib import Path

import openpyxl
from msgspec.structs import replace

from scrape_yp.leads.company import Company
from scrape_yp.leads.websites import WebsiteKind
from scrape_yp.places import area_names
from scrape_yp.places.areas import zips_in
from scrape_yp.practice.drill.chaos import wait_until
from scrape_yp.practice.drill.subject import Subject
from scrape_yp.practice.overture import PracticeStore, Row, row_of, table_of
from scrape_yp.practice.site import PracticeSite
from scrape_yp.practice.websites import USUAL_MIX, Style, Websites
from scripts.benchmark.crawl import settings_for
from scripts.benchmark.leads import MILES, NEAR, OWN_WEBSITE, RegionWithRealShares
from scripts.benchmark.overture import PLACES, ROWS_A_GROUP, metro_area
from scripts.benchmark.websites import many_ports

LEADS, TRADES = 500, ("roofers", "plumbers")
SOURCES = ("overture", "yellowpages,overture", "yellowpages")
# Of the home trades in a real extract of Overture, the shares with a website and an e-mail address.
WEBSITE, EMAIL = 0.94, 0.49
# Assumed.
ALSO_ON_OVERTURE = 0.6  # of the directory's businesses. It has as many others as it lacks
MIX = USUAL_MIX | {Style.DEAD: 4, Style.SILENT: 4}
WEBSITE_DELAY, STORE_DELAY = 0.5, 0.15  # seconds for each answer

_HOSTS = 4000
_LONGEST_RUN = 2 * 3600


def measure(scratch: Path) -> Iterator[str]:
    with many_ports() as server, PracticeStore(STORE_DELAY) as store:
        websites = Websites(server, _HOSTS, MIX, WEBSITE_DELAY)
        region = RegionWithRealShares(TRADES, websites)
        places = list(_places(region, websites))
        others = metro_area(PLACES - len(places), TRADES, share=0)
        store.publish(table_of([*places, *others]), rows_a_group=ROWS_A_GROUP)
        yield f"{len(places):,} businesses of {len(TRADES)} trades in each source"
        for sources in SOURCES:
            with PracticeSite(region) as site:
                before = len(store.requests), len(server.hits)
                minutes = _minutes(scratch, site, store, sources)
            yield (
                f"{sources}: {LEADS} leads in {minutes:.1f} minutes, with {len(site.requests):,} "
                f"requests to the directory, {len(store.requests) - before[0]:,} to Overture and "
                f"{len(server.hits) - before[1]:,} to websites"
            )


def _places(region: RegionWithRealShares, websites: Websites) -> Iterator[Row]:
    """One place for each business of the directory: that business, or another in its street."""
    area = area_names.area_of(NEAR, MILES, ())
    assert area is not None
    for trade in TRADES:
        for entry in zips_in(area):
            for ypid in region.located(trade, [entry]):
                business, dice = region.business(ypid), random.Random(f"overture {ypid}")
                assert business is not None
                business = replace(business, city=entry.town, state=entry.state, zip=entry.code)
                yield row_of(_as_a_place(business, dice, websites), trade)


def _as_a_place(business: Company, dice: random.Random, websites: Websites) -> Company:
    if dice.random() > ALSO_ON_OVERTURE:
        number = dice.randrange(2_000_000, 9_999_999)
        other = {"name": f"Only {business.name}", "phone": f"+1214{number}"}
        website = "to be hosted" if business.website else None
        business = replace(business, ypid=f"9{business.ypid}", website=website, **other)
    if not business.website and dice.random() < (WEBSITE - OWN_WEBSITE) / (1 - OWN_WEBSITE):
        business = replace(business, website="to be hosted", website_kind=WebsiteKind.OWN)
    emails = (f"hello@{business.ypid}.example",) if dice.random() < EMAIL else ()
    place_id = str(uuid.UUID(int=dice.getrandbits(128)))
    return replace(websites.hosting(business), ypid=place_id, emails=emails)


def _minutes(scratch: Path, site: PracticeSite, store: PracticeStore, sources: str) -> float:
    """From the start of the command until it has written the workbook and ended."""
    settings = settings_for(scratch, site, overture_url=store.catalogue)
    file = settings.folder / "leads.xlsx"
    job = [*(f"-c{trade}" for trade in TRADES), f"--near={NEAR}", f"--miles={MILES}", "--emails"]
    goal = ["--has-email", f"--limit={LEADS}", "--columns=email", f"--output={file}"]
    with Subject(settings) as subject:
        start = time.monotonic()
        subject.start(["crawl", *job, f"--source={sources}", *goal])
        wait_until(lambda: subject.exit_code is not None, _LONGEST_RUN)
        minutes, exit_code = (time.monotonic() - start) / 60, subject.exit_code
    if exit_code != 0:
        sys.exit(f"The crawl of {sources} did not finish.")
    _, *rows = openpyxl.load_workbook(file).worksheets[0].values
    if len({email for (email,) in rows if email}) != LEADS:
        sys.exit(f"The workbook from {sources} does not have {LEADS} different e-mail addresses.")
    return minutes
