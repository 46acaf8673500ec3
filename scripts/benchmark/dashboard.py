"""How fast the dashboard answers, on the large database."""

import shutil
import statistics
import time
from collections.abc import Iterator
from pathlib import Path

import requests

from scrape_yp.app.workspace import Workspace, ignore
from scrape_yp.dashboard.server import serving
from scrape_yp.db.engine.schema import open_file
from scrape_yp.settings.layers import Choices
from scripts.benchmark import big_database

PATHS = (
    "/",
    "/api/status",
    "/metrics",
    "/api/leads",
    "/api/leads?q=nowhere",
    "/api/page?list={list}&start=500000",
    "/api/list",
    "/api/list?has_phone=true&order=name",
    "/api/list?q=nowhere",
    "/api/searches",
    "/api/searches?q=nowhere",
)
SEARCHES = 100_000
_TRIES = 5
_CACHE_LIFE = 3.0  # waited out before each try, so that every answer is worked out afresh


def measure(scratch: Path) -> Iterator[str]:
    choices = Choices(given={"data_dir": _fewer_searches(scratch), "base_url": "http://127.0.0.1"})
    with serving(Workspace(choices, str, ignore, ignore), 0) as url, requests.Session() as http:
        http.trust_env = False
        counted = http.get(f"{url}/api/list").json()
        for path in PATHS:
            times = [_milliseconds(http, url + path.format(**counted)) for _ in range(_TRIES)]
            yield f"{path}: median {statistics.median(times):.0f} ms, worst {max(times):.0f} ms"


def _fewer_searches(scratch: Path) -> str:
    """A copy of the large database, with half of its searches still ended."""
    whole, folder = big_database.settings_for(scratch).database, scratch / "fewer"
    folder.mkdir()
    with open_file(Path(shutil.copy(whole, folder)), None) as database, database.write():
        middle = [SEARCHES // 2 + 1, big_database.SIZE - SEARCHES // 2]
        database.engine.execute_sql("DELETE FROM yp_targets WHERE id BETWEEN ? AND ?", middle)
    return str(folder)


def _milliseconds(http: requests.Session, url: str) -> float:
    time.sleep(_CACHE_LIFE)
    start = time.monotonic()
    http.get(url).raise_for_status()
    return (time.monotonic() - start) * 1000
