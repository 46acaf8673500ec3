"""New businesses a request over a whole state, with the stop at the town's edge and without."""

import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from scrape_yp.practice.drill.subject import Subject
from scrape_yp.practice.region import Region
from scrape_yp.practice.site import PracticeSite
from scrape_yp.settings import Settings
from scripts.benchmark.crawl import crawled

JOBS = {
    "30 miles of Dallas": ("TX", ["--near=Dallas, TX", "--miles=30"]),
    "New Jersey": ("NJ", ["--state=NJ", "--all-towns"]),
    "Texas": ("TX", ["--state=TX", "--all-towns"]),
}


def measure(scratch: Path) -> Iterator[str]:
    for name, (state, flags) in JOBS.items():
        (stopping, found), (to_the_end, all_found) = (
            _crawl(scratch, state, [*flags, *more]) for more in ([], ["--to-the-end"])
        )
        if found != all_found:
            sys.exit(f"Stopping at the edge lost {len(all_found - found)} businesses in {name}.")
        yield (
            f"{name}: {len(found):,} businesses in {stopping:,} requests "
            f"({len(found) / stopping:.1f} each), or {to_the_end:,} to the end "
            f"({len(found) / to_the_end:.1f} each)"
        )
    start, folder = time.monotonic(), tempfile.mkdtemp(dir=scratch)
    planner = Subject(Settings(data_dir=folder, base_url="http://127.0.0.1"))
    planner.run("add", "-ca", "-cb", "-cc", "--state=all", "--all-towns")
    yield f"planning every state's towns for three categories: {time.monotonic() - start:.1f} s"


def _crawl(scratch: Path, state: str, flags: list[str]) -> tuple[int, set[str]]:
    """The requests, and the businesses with a ZIP in the area."""
    is_radius = flags[0].startswith("--near")
    with PracticeSite(Region(["roofers"], state)) as site:
        rows = crawled(scratch, site, ["-croofers", *flags], *(flags[:2] if is_radius else ()))
    return len(site.requests), {row["ypid"] for row in rows if row["zip"]}
