"""New businesses a request over a whole state, with the stop at the town's edge and without."""

import csv
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from scrape_yp.practice.drill.chaos import wait_until
from scrape_yp.practice.drill.subject import Subject
from scrape_yp.practice.region import Region
from scrape_yp.practice.site import PracticeSite
from scrape_yp.settings import Settings
from scripts.benchmark.crawl import UNLIMITED

JOBS = {
    "30 miles of Dallas": ("TX", ["--near=Dallas, TX", "--miles=30"]),
    "New Jersey": ("NJ", ["--state=NJ", "--all-towns"]),
    "Texas": ("TX", ["--state=TX", "--all-towns"]),
}
_LONGEST_RUN = 900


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
    folder = Path(tempfile.mkdtemp(dir=scratch))
    with PracticeSite(Region(["roofers"], state)) as site:
        settings = Settings(
            data_dir=str(folder), budget_dir=f"{folder}/budget", base_url=site.url, rate=UNLIMITED,
            retry_base_delay=0,
        )  # fmt: skip
        with Subject(settings) as subject:
            subject.start(["-croofers", *flags, f"-o{folder}/area.csv"])
            wait_until(lambda: subject.exit_code is not None, _LONGEST_RUN)
    with (folder / "area.csv").open(encoding="utf-8-sig", newline="") as file:
        return len(site.requests), {row["ypid"] for row in csv.DictReader(file) if row["zip"]}
