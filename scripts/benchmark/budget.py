"""How much of the budget a crawl uses, and how soon a killed one is back, seen from the server.

Run from the checkout: python -m scripts.benchmark.budget
"""

import bisect
import statistics
import tempfile
import time

from scrape_yp.practice.directory import Directory
from scrape_yp.practice.drill.subject import Subject
from scrape_yp.practice.site import PracticeSite
from scrape_yp.settings import Settings

RATE = 600
SECONDS = 60
RESTARTS = 10
PLACES = ["Austin, TX", "Waco, TX", "Temple, TX", "Tyler, TX"]
CATEGORIES = ["plumbers", "roofers", "dentists"]


def main() -> None:
    directory = Directory(CATEGORIES, PLACES, size=3000)
    with tempfile.TemporaryDirectory() as folder, PracticeSite(directory) as site:
        subject = Subject(Settings(workers=4, data_dir=folder, base_url=site.url, rate=RATE))
        try:
            subject.start([*(f"-c{c}" for c in CATEGORIES), *(f"-l{place}" for place in PLACES)])
            time.sleep(SECONDS)
            _report_budget([request.at for request in site.requests])
            delays = [_restart(subject, site) for _ in range(RESTARTS)]
        finally:
            subject.kill(whole_pool=True)
    median, worst = statistics.median(delays), max(delays)
    print(f"Restart to first request: median {median:.2f} s, worst {worst:.2f} s")


def _report_budget(times: list[float]) -> None:
    used = (len(times) - 1) / ((times[-1] - times[0]) * RATE / 60)
    print(f"{len(times)} requests at --rate {RATE}: {used:.1%} of the budget")
    for window in (0.1, 1, 10):
        most = max(bisect.bisect(times, start + window) - n for n, start in enumerate(times))
        print(f"Most in any {window:g} s: {most} (budget plus burst: {window * RATE / 60 + 1:g})")


def _restart(subject: Subject, site: PracticeSite) -> float:
    subject.kill(whole_pool=True)
    time.sleep(0.2)
    seen, start = len(site.requests), time.monotonic()
    subject.restart()
    time.sleep(3)
    return site.requests[seen].at - start


if __name__ == "__main__":
    main()
