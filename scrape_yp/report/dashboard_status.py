"""The document that the page is drawn from: `progress --json`, and what only the page shows."""

import json
import math
from dataclasses import asdict
from typing import Any

from scrape_yp.db.engine.connection import Database
from scrape_yp.db.lists import lead_queries
from scrape_yp.db.queue import hosts
from scrape_yp.db.records import Kind
from scrape_yp.db.reports import overview, timeline
from scrape_yp.errors import ExitCode
from scrape_yp.report import health, progress, summary
from scrape_yp.report.hints import Speller, command_that_carries_on
from scrape_yp.report.snapshot import Snapshot
from scrape_yp.resilience.gate_state import Reason
from scrape_yp.settings import Settings
from scrape_yp.sources import directory_host

Document = dict[str, Any]

_BARS = 48
_CHART_SPAN = 86400
_FILL_SAMPLE = 2000
_RETRIES_SHOWN = 8


def as_json(
    settings: Settings, database: Database | None, snapshot: Snapshot, spell: Speller
) -> Document:
    rate = snapshot.rate or directory_host(settings).rate
    document: Document = progress.as_json(database, snapshot, everything=False)
    can_start = not snapshot.is_running and (snapshot.census.targets.unfinished or not database)
    command = command_that_carries_on(database) if database else "crawl"
    document |= {
        "database": settings.database_name,
        "health": document["health"] | {"command": spell(command) if can_start else None},
        "is_running": snapshot.is_running,
        "checkup": json.loads(snapshot.run.checkup or "null") if snapshot.run else None,
        "rate": rate,
        "time_left": snapshot.time_left(rate) if snapshot.job.has_work else None,
        "retries": [],
        "fill": {},
        "chart": None,
    }
    if database is None:
        return document
    now, held = database.now(), {by: _target(t) for by, t in overview.claimed(database).items()}
    for worker in document["workers"]:
        worker |= {"target": held.get(worker["id"]), "silent_for": now - worker["heartbeat_at"]}
    return document | {
        "retries": [
            {"path": path, "due_in": max(due - now, 0), "error": error}
            for path, due, error in overview.retries(database, _RETRIES_SHOWN)
        ],
        "fill": lead_queries.fill_of_newest(database, _FILL_SAMPLE),
        "chart": _chart(database, rate, running=bool(snapshot.workers)),
    }


def of_job(snapshot: Snapshot, may_add_overture: bool) -> Document:
    """What the page shows of one job's state, from a snapshot of that job."""
    job, run, site, state = snapshot.job, snapshot.run, snapshot.site, health.of(snapshot)
    failure = site.last_failure_type if site and job.pages_left else None
    is_held_up = (
        snapshot.is_running and failure and not (site and site.pause_reason is Reason.COOLDOWN)
    )
    rate = snapshot.rate or directory_host(snapshot.settings).rate
    has_ended_badly = bool(run and run.was_cut_short and run.exit_code != ExitCode.OK)
    return {
        "health": asdict(state),
        "is_running": snapshot.is_running,
        "is_stopping": bool(snapshot.is_running and run and run.is_asked_to_stop),
        "has_run": run is not None,
        "can_resume": not snapshot.is_running and (job.has_work or has_ended_badly),
        "share_done": min(job.reached / job.goal, 1)
        if job.goal and job.has_work
        else job.share_done,
        "goal": job.goal and [job.reached, job.goal],
        "time_left": snapshot.time_left(rate) if job.has_work and not is_held_up else None,
        "offers_overture": bool(may_add_overture and failure and site and site.is_refusing),
        "reason": run.reason if run and run.exit_code and run.exit_code < 128 else None,
        "checkup": json.loads(run.checkup or "null") if run else None,
    }


def _target(target: overview.TargetRecord) -> str:
    if target.kind == Kind.WEBSITE:
        return "businesses' own websites"
    page = f", page {target.page_current + 1}" if target.kind == Kind.SEARCH else ""
    return summary.name(target) + page


def _chart(database: Database, rate: float, *, running: bool) -> Document | None:
    """Pages and businesses a minute, for up to the last day that was crawled at this rate."""
    last = timeline.last(database)
    if last is None:
        return None
    end = database.now() if running else last + timeline.STEP
    since = max(end - _CHART_SPAN, hosts.rates_since(database) - timeline.STEP)
    first = timeline.first(database, since) or end
    # A bar spans several gaps, or a steady crawl would be drawn as a comb.
    wanted = max((end - first) / (_BARS - 1), 5 * 60 / rate, 1)
    step = math.ceil(wanted / timeline.STEP) * timeline.STEP
    start = int(first)
    totals = timeline.totals(database, start, step)
    bars = [totals.get(n, (0, 0)) for n in range(max(math.ceil((end - start) / step), 1))]
    saved = _levelled([pages for pages, _ in bars], rate * step / 60)
    return {
        "start": start,
        "step": step,
        "pages": [min(pages * 60 / step, rate) for pages in saved],
        "companies": [new * 60 / step for _, new in bars],
    }


def _levelled(counts: list[int], most: float) -> list[float]:
    """Cap each bar at `most`, and move the excess to the bar before.

    Pages are counted when they are saved, so they can bunch up though their requests never did.
    """
    levelled, over = list[float](), 0.0
    for count in reversed(counts):
        levelled.append(min(count + over, most))
        over += count - levelled[-1]
    return levelled[::-1]
