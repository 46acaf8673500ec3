"""How fast the dashboard answers, with a million businesses and 100,000 targets in SQLite.

Run from the checkout: python -m scripts.benchmark.dashboard
"""

import statistics
import tempfile
import time

import requests

from db import targets
from db.records import Search
from db.schema import open_database
from scrape_yp.report.dashboard.server import serving
from scrape_yp.settings import Settings
from scripts.benchmark.big_database import store_companies

TARGETS = 100_000
PATHS = (
    "/",
    "/api/status",
    "/metrics",
    "/api/leads",
    "/api/leads?q=nowhere",
    "/api/searches",
    "/api/searches?q=nowhere",
)
_TRIES = 5
_CACHE_LIFE = 1.5  # waited out before each try, so that every answer is worked out afresh


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, requests.Session() as http:
        settings = Settings(data_dir=folder, base_url="http://127.0.0.1")
        store_companies(settings.database)
        with open_database(settings.database, None) as database:
            names = (f"trade-{n}" for n in range(TARGETS))
            targets.add(database, [Search(f"/waco-tx/{n}", n, "Waco, TX") for n in names], 100)
        http.trust_env = False
        with serving(settings, 0, "") as url:
            for path in PATHS:
                times = [_milliseconds(http, url + path) for _ in range(_TRIES)]
                print(
                    f"{path}: median {statistics.median(times):.0f} ms, worst {max(times):.0f} ms"
                )


def _milliseconds(http: requests.Session, url: str) -> float:
    time.sleep(_CACHE_LIFE)
    start = time.monotonic()
    http.get(url).raise_for_status()
    return (time.monotonic() - start) * 1000


if __name__ == "__main__":
    main()
