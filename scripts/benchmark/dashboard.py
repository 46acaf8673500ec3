"""How fast the dashboard answers, on the large database."""

import shutil
import statistics
import time
from collections.abc import Iterator
from pathlib import Path

import requests

from scrape_yp.app.workspace import Workspace, ignore
from scrape_yp.dashboard.server import serving
from scrape_yp.db.engine.connection import Database
from scrape_yp.db.engine.schema import open_file
from scrape_yp.db.jobs import jobs, readings
from scrape_yp.db.queue import targets
from scrape_yp.leads.filters import Filter
from scrape_yp.settings.layers import Choices
from scrape_yp.targets.definition import Definition
from scripts.benchmark import big_database

PATHS = (
    "/",
    "/api/jobs",
    "/api/job?job=1",
    "/api/job?job=2",
    "/api/job/figures?job=1",
    "/api/job/figures?job=2",
    "/api/list?job=1&has_phone=true&min_years=5",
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
SEARCHES, JOBS, SMALL_JOB = 100_000, 50, 1000
_SIGHT = """
INSERT INTO sightings (target_id, ypid, reading_number, first_reading, first_seen)
SELECT ?, ypid, 0, 0, first_seen FROM companies WHERE id % ? = ?
"""
_TRIES = 3
_CACHE_LIFE = 1.0  # waited out before each try, so that every answer is worked out afresh


def measure(scratch: Path) -> Iterator[str]:
    choices = Choices(given={"data_dir": _fewer_searches(scratch), "base_url": "http://127.0.0.1"})
    with serving(Workspace(choices, str, ignore, ignore), 0) as link, requests.Session() as http:
        url, key = link.split("/#key=")
        http.trust_env, http.headers["Authorization"] = False, f"Bearer {key}"
        counted = http.get(f"{url}/api/list").json()
        for path in PATHS:
            times = [_milliseconds(http, url + path.format(**counted)) for _ in range(_TRIES)]
            yield f"{path}: median {statistics.median(times):.0f} ms, worst {max(times):.0f} ms"


def _fewer_searches(scratch: Path) -> str:
    """A copy of the large database, with half of its searches still ended, and with jobs."""
    whole, folder = big_database.settings_for(scratch).database, scratch / "fewer"
    folder.mkdir()
    with open_file(Path(shutil.copy(whole, folder)), None) as database, database.write():
        middle = [SEARCHES // 2 + 1, big_database.SIZE - SEARCHES // 2]
        database.engine.execute_sql("DELETE FROM yp_targets WHERE id BETWEEN ? AND ?", middle)
        _make_jobs(database)
    return str(folder)


def _make_jobs(database: Database) -> None:
    """Share the searches and businesses among jobs. The first is small, and half are finished."""
    searches = targets.all_search_ids(database)
    size = len(searches) // JOBS
    for number in range(JOBS):
        ids = searches[number * size : (number + 1) * size]
        job_id = jobs.save(
            database, None, ids, (), name=f"Job {number}", key=None, page_limit=None,
            definition=Definition().encode(), follow_up_filter=Filter().encode(),
        )  # fmt: skip
        readings.begin(database, job_id, is_refresh=False, older_than=None)
        every = JOBS if number else big_database.SIZE // SMALL_JOB
        if number == 0:  # whose first search has found them all
            database.engine.execute_sql("DELETE FROM sightings")
        database.engine.execute_sql(_SIGHT, [ids[-1], every, number])


def _milliseconds(http: requests.Session, url: str) -> float:
    time.sleep(_CACHE_LIFE)
    start = time.monotonic()
    http.get(url).raise_for_status()
    return (time.monotonic() - start) * 1000
