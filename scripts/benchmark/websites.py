"""Website visits a minute and their CPU, beside Scrapy. Meanwhile, we crawl the directory too."""

import json
import os
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

import psutil
from msgspec.structs import replace

from scrape_yp.db.engine.schema import open_file
from scrape_yp.db.reports import census
from scrape_yp.leads.company import Company
from scrape_yp.practice.directory import Directory
from scrape_yp.practice.drill.chaos import wait_until
from scrape_yp.practice.drill.subject import Subject
from scrape_yp.practice.loopback_hosts import Ports
from scrape_yp.practice.site import PracticeSite
from scrape_yp.practice.websites import Style, Websites
from scrape_yp.targets.request import Request
from scrape_yp.words import counted
from scripts.benchmark.contenders import children_cpu, environment, peer
from scripts.benchmark.crawl import LONGEST_RUN, UNLIMITED, settings_for
from scripts.benchmark.saved_websites import SavedWebsites

BUSINESSES, DELAY, RATE = 2000, 0.5, 60  # three in five have a website
MIX = {
    Style.LINK_AT_HOME: 35, Style.TEXT_ON_CONTACT_PAGE: 20, Style.ONLY_A_FORM: 30, Style.PARKED: 5,
    Style.DEAD: 5, Style.SILENT: 5,
}  # fmt: skip
SCRAPY_AT_ONCE = (200, 400, 800)  # it counts a page that waits for its robots.txt as two requests

_PLACE = "Austin, TX"
# The websites are those of the first few. The others keep the directory busy.
_TRADES = [f"trade {n}" for n in range(16)]


def measure(scratch: Path) -> Iterator[str]:
    with many_ports() as server:
        websites = Websites(server, 3 * BUSINESSES, MIX, DELAY)
        yield from _compare(scratch, Directory(_TRADES, [_PLACE], BUSINESSES, websites), 3)


def measure_saved(scratch: Path) -> Iterator[str]:
    if not (folder := os.environ.get("SAVED_WEBSITES")):
        yield "skipped: SAVED_WEBSITES names no folder of real saved websites"
        return
    with many_ports() as server:
        websites = SavedWebsites(server, BUSINESSES, Path(folder), DELAY)
        yield from _compare(scratch, Directory(_TRADES, [_PLACE], BUSINESSES, websites), 1)


def many_ports() -> Ports:
    _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    # A file for each port, and for each connection that Scrapy keeps open.
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(6 * BUSINESSES, most_files), most_files))
    return Ports()


def _compare(scratch: Path, directory: Directory, listed: int) -> Iterator[str]:
    truth = directory.truth(directory.searches(_TRADES[:listed]), Request(websites=True).lookups)
    owners = [business for business in truth.values() if business.website]
    with PracticeSite(directory) as site:
        yield from _ours(scratch, site, owners, listed)
    for at_once in SCRAPY_AT_ONCE:
        yield _scrapy(scratch, owners, at_once)


def _ours(
    scratch: Path, site: PracticeSite, owners: Sequence[Company], listed: int
) -> Iterator[str]:
    settings = settings_for(scratch, site, rate=RATE)
    with Subject(replace(settings, rate=UNLIMITED)) as lister:
        lister.start(["crawl", f"-l{_PLACE}", *(f"-c{trade}" for trade in _TRADES[:listed])])
        wait_until(lambda: lister.exit_code is not None, LONGEST_RUN)
        lister.run("add", "--websites")
    site.requests.clear()

    with Subject(settings) as subject, open_file(settings.database, None) as database:
        subject.start(["crawl", f"-l{_PLACE}", *(f"-c{trade}" for trade in _TRADES[listed:])])
        start, peak = time.monotonic(), 0
        while census.take(database).websites.unfinished and time.monotonic() < start + LONGEST_RUN:
            time.sleep(0.5)
            with suppress(psutil.Error):
                processes = [subject.supervisor(), *subject.workers()]
                peak = max(peak, sum(process.memory_info().rss for process in processes))
        seconds, times = time.monotonic() - start, [request.at for request in site.requests]
        visitors = [w for w in subject.workers() if w.cmdline()[-1].startswith("web")]
        cpu = sum(sum(process.cpu_times()[:2]) for process in (*visitors, subject.supervisor()))
        found = {row["ypid"]: (row["website_status"], row["email"]) for row in subject.export()}

    if any(found[true.ypid] != (true.website_status, true.email) for true in owners):
        sys.exit("The visits found the wrong things, so their speed means nothing.")
    yield f"scrape-yp, {counted(len(visitors), 'visitor')}: {_rates(len(owners), seconds, cpu)}"
    used = (len(times) - 1) / (times[-1] - times[0]) * 60 / RATE
    yield f"  the directory got {used:.1%} of its budget; at most {peak / 1e6:.0f} MB in all"


def _scrapy(scratch: Path, owners: Sequence[Company], at_once: int) -> str:
    folder, urls = Path(tempfile.mkdtemp(dir=scratch)), " ".join(str(c.website) for c in owners)
    start, before = time.monotonic(), children_cpu()
    subprocess.run(
        [*peer("broad_scrapy"), str(at_once)], input=urls.encode(), cwd=folder,
        env=environment(), capture_output=True, check=True, timeout=LONGEST_RUN,
    )  # fmt: skip
    rates = _rates(len(owners), time.monotonic() - start, children_cpu() - before)
    rows = map(json.loads, (folder / "rows.jsonl").read_bytes().splitlines())
    found = {(row["website"], row["email"]) for row in rows}
    true = {(business.website, business.email) for business in owners if business.email}
    errors = f"{len(true - found)} addresses missed, {len(found - true)} wrong"
    return f"Scrapy, {at_once} at once: {rates}; {errors}"


def _rates(visits: int, seconds: float, cpu: float) -> str:
    return (
        f"{visits:,} websites in {seconds:.0f} s, {visits * 60 / seconds:.0f} a minute, "
        f"{cpu * 1000 / visits:.1f} ms of CPU a visit"
    )
