"""Visits a minute, and memory, while the directory is crawled too."""

import resource
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import psutil
from msgspec.structs import replace

from scrape_yp.db import census
from scrape_yp.db.schema import open_file
from scrape_yp.practice.directory import Directory
from scrape_yp.practice.drill.chaos import wait_until
from scrape_yp.practice.drill.subject import Subject
from scrape_yp.practice.ports import Ports
from scrape_yp.practice.site import PracticeSite
from scrape_yp.practice.websites import NETWORKS, Style, Websites
from scrape_yp.settings import Settings
from scrape_yp.targets.request import Request
from scripts.benchmark.crawl import UNLIMITED

BUSINESSES, DELAY, RATE = 1670, 0.5, 60  # in each of two categories. Three in five have a website
MIX = {
    Style.LINK_AT_HOME: 35, Style.TEXT_ON_CONTACT_PAGE: 20, Style.ONLY_A_FORM: 30, Style.PARKED: 5,
    Style.DEAD: 5, Style.SILENT: 5,
}  # fmt: skip

_PLACE = "Austin, TX"
_LONGEST_RUN = 900


def measure(scratch: Path) -> Iterator[str]:
    hosts = 3 * BUSINESSES
    _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(hosts + 1000, most_files), most_files))
    trades = [f"trade {n}" for n in range(22)]
    with Ports() as server:
        directory = Directory(trades, [_PLACE], BUSINESSES, Websites(server, hosts, MIX, DELAY))
        with PracticeSite(directory) as site:
            yield from _measure(Path(tempfile.mkdtemp(dir=scratch)), site, trades[:2], trades[2:])


def _measure(folder: Path, site: PracticeSite, listed: list[str], more: list[str]) -> Iterator[str]:
    """The websites are of businesses that are `listed` first. `more` keeps the directory busy."""
    settings = Settings(
        data_dir=str(folder), budget_dir=f"{folder}/budget", base_url=site.url, rate=RATE,
        allowed_networks=NETWORKS,
    )  # fmt: skip
    with Subject(replace(settings, rate=UNLIMITED)) as lister:
        lister.start([f"-l{_PLACE}", *(f"-c{trade}" for trade in listed)])
        wait_until(lambda: lister.exit_code is not None, _LONGEST_RUN)
        lister.run("add", "--websites")
    site.requests.clear()

    with Subject(settings) as subject, open_file(settings.database, None) as database:
        subject.start([f"-l{_PLACE}", *(f"-c{trade}" for trade in more)])
        start, peak = time.monotonic(), 0
        while census.take(database).websites.unfinished and time.monotonic() < start + _LONGEST_RUN:
            time.sleep(1)
            with suppress(psutil.Error):
                processes = [subject.supervisor(), *subject.workers()]
                peak = max(peak, sum(process.memory_info().rss for process in processes))
        seconds, times = time.monotonic() - start, [request.at for request in site.requests]
        (visitor,) = (w for w in subject.workers() if w.cmdline()[-1].startswith("web"))
        cpu = sum(visitor.cpu_times()[:2])
        found = {row["ypid"]: (row["website_status"], row["email"]) for row in subject.export()}

    truth = site.directory.truth(site.directory.searches(listed), Request(websites=True).wishes)
    if any(found[ypid] != (true.website_status, true.email) for ypid, true in truth.items()):
        sys.exit("The visits found the wrong things, so their speed means nothing.")
    visits = sum(bool(true.website) for true in truth.values())
    yield f"{visits:,} websites in {seconds:.0f} s: {visits * 60 / seconds:.0f} a minute"
    yield f"{cpu * 1000 / visits:.0f} ms of CPU a visit; at most {peak / 1e6:.0f} MB in all"
    used = (len(times) - 1) / (times[-1] - times[0]) * 60 / RATE
    yield f"the directory got {used:.1%} of its budget"
