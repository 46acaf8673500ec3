"""How fast the dashboard answers, on the large database."""

import statistics
import time
from collections.abc import Iterator
from pathlib import Path

import msgspec
import requests

from scrape_yp.app.workspace import Workspace, ignore
from scrape_yp.dashboard.server import serving
from scrape_yp.settings.layers import Choices
from scripts.benchmark import big_database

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
_CACHE_LIFE = 3.0  # waited out before each try, so that every answer is worked out afresh


def measure(scratch: Path) -> Iterator[str]:
    choices = Choices(given=msgspec.structs.asdict(big_database.settings_for(scratch)))
    with serving(Workspace(choices, str, ignore, ignore), 0) as url, requests.Session() as http:
        http.trust_env = False
        for path in PATHS:
            times = [_milliseconds(http, url + path) for _ in range(_TRIES)]
            yield f"{path}: median {statistics.median(times):.0f} ms, worst {max(times):.0f} ms"


def _milliseconds(http: requests.Session, url: str) -> float:
    time.sleep(_CACHE_LIFE)
    start = time.monotonic()
    http.get(url).raise_for_status()
    return (time.monotonic() - start) * 1000
