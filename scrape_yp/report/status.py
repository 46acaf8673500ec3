"""The document that the page is drawn from: `progress --json`, and what only the page shows."""

import math
from typing import Any

from scrape_yp.db import lead_queries, overview, timeline
from scrape_yp.db.connection import Database
from scrape_yp.db.records import Kind
from scrape_yp.report import progress, summary
from scrape_yp.report.hints import Speller, command_that_carries_on
from scrape_yp.report.snapshot import Snapshot
from scrape_yp.resilience import advice
from scrape_yp.settings import Settings
from scrape_yp.sources import directory_host
from scrape_yp.words import counted

Document = dict[str, Any]

_BARS = 48
_CHART_SPAN = 86400
_FILL_SAMPLE = 2000
_RETRIES_SHOWN = 8


def as_json(
    settings: Settings, database: Database | None, snapshot: Snapshot, spell: Speller
) -> Document:
    rate = snapshot.rate or directory_host(settings).rate
    document: Document = {
        **progress.as_json(database, snapshot, everything=False),
        "database": settings.database_name,
        "health": _health(
            snapshot, spell(command_that_carries_on(database) if database else "crawl")
        ),
        "rate": rate,
        "time_left": snapshot.time_left(rate) if snapshot.census.targets.unfinished else None,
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


def _target(target: overview.TargetRecord) -> str:
    if target.kind == Kind.WEBSITE:
        return "businesses' own websites"
    page = f", page {target.page_current + 1}" if target.kind == Kind.SEARCH else ""
    return summary.name(target) + page


def _health(snapshot: Snapshot, crawl_command: str) -> Document:
    """`level` is ok, idle or attention; `needs` lists what only a person can put right."""
    needs = [warning for host in snapshot.hosts for warning in host.warnings()]
    if failed := snapshot.census.targets.given_up:
        needs.append(f"{counted(failed, 'target')} failed. The overview lists the dead letters.")
    paused = next(
        (host for host in snapshot.hosts if host.breaker != "closed" or host.paused_for), None
    )
    level, command = "idle", None
    if snapshot.workers and paused:
        level, title = "attention", "Paused"
        cure = advice.cure(paused.last_failure_type)
        text = f"{paused.pause() or 'Testing whether the site is back.'} {cure}"
    elif snapshot.workers:
        level, title, text = "ok", "Crawling", f"{snapshot.headline()}."
    elif snapshot.census.targets.unfinished:
        level, title, command = "attention", "No crawl is running", crawl_command
        text = f"{counted(snapshot.census.targets.unfinished, 'target')} to go. To start it, run:"
    elif snapshot.census.targets.total:
        title, text = "Finished", f"No crawl is running. {snapshot.headline()}."
    else:
        title, command = "No crawl is running", crawl_command
        text = "Nothing is queued yet. Add some searches, then run:"
    return {"level": level, "title": title, "text": text, "command": command, "needs": needs}


def _chart(database: Database, rate: float, *, running: bool) -> Document | None:
    """Up to a day, ending now or where the last crawl ended. Bars are rates a minute."""
    last = timeline.last(database)
    if last is None:
        return None
    end = database.now() if running else last + timeline.STEP
    first = timeline.first(database, end - _CHART_SPAN) or end
    # A bar spans several gaps, or a steady crawl would be drawn as a comb.
    wanted = max((end - first) / (_BARS - 1), 5 * 60 / rate, 1)
    step = math.ceil(wanted / timeline.STEP) * timeline.STEP
    start = int(first // step * step)
    totals = timeline.totals(database, start, step)
    bars = [totals.get(n, (0, 0)) for n in range(max(math.ceil((end - start) / step), 1))]
    return {
        "start": start,
        "step": step,
        "pages": [pages * 60 / step for pages, _ in bars],
        "companies": [new * 60 / step for _, new in bars],
    }
