"""What `progress` prints, for people and for scripts."""

from collections.abc import Iterator
from dataclasses import asdict

from scrape_yp.db import dead_letters, overview, runs
from scrape_yp.db.connection import Database
from scrape_yp.db.overview import Group, TargetRecord
from scrape_yp.db.records import Status
from scrape_yp.report import summary
from scrape_yp.report.snapshot import Snapshot
from scrape_yp.settings import Host
from scrape_yp.settings.recipe import Recipe
from scrape_yp.words import counted, printable

_DEAD_LETTERS_SHOWN = 100


def lines(host: Host, database: Database, snapshot: Snapshot, *, everything: bool) -> Iterator[str]:
    targets = snapshot.census.targets
    yield _state(snapshot)
    if not snapshot.workers and (run := runs.last(database)) and run.reason:
        yield f"The last crawl stopped early, with exit code {run.exit_code}: {run.reason}"
    yield f"{snapshot.headline()}."
    yield ("Targets: " + ", ".join(f"{n:,} {status}" for status, n in targets.items()) + ".")
    if snapshot.census.outcomes:
        yield summary.outcome_line(snapshot.census.outcomes)
    yield from summary.websites_line(snapshot.visited)
    if targets.unfinished:
        rate, visits = snapshot.rate or host.rate, snapshot.census.websites.unfinished
        left = {"page": snapshot.pages_left, "website": visits}
        pace = f" at {rate:g} requests a minute" if snapshot.pages_left else ""
        work = " and ".join(counted(count, name) for name, count in left.items() if count)
        yield f"About {work} to go: {snapshot.time_left(rate)}{pace}."
        if error := overview.latest_error(database):
            yield f"Waiting to retry after {error}."
    for machine in sorted({worker.machine for worker in snapshot.workers}):
        yield f"On {machine}:"
        own = (worker for worker in snapshot.workers if worker.machine == machine)
        yield from (f"  {worker.id} (pid {worker.pid}): {worker.activity}" for worker in own)
    yield from summary.findings(database, limit=None if everything else summary.SHOWN)
    if everything:
        yield from summary.every_search(database)
    yield from summary.host_lines(snapshot)


def as_json(
    database: Database | None, snapshot: Snapshot, *, everything: bool
) -> dict[str, object]:
    def listed(group: Group, limit: int | None) -> list[dict[str, object]]:
        members = overview.members(database, group, limit=limit) if database else []
        return [target_json(target) for target in members]

    visited = snapshot.visited
    document: dict[str, object] = {
        "running": bool(snapshot.workers),
        "targets": snapshot.census.targets,
        "details": snapshot.census.details,
        "websites": snapshot.census.websites,
        "website_findings": {**visited.statuses, "with_email": visited.with_email},
        "outcomes": snapshot.census.outcomes,
        "pages": snapshot.pages,
        "companies": snapshot.companies,
        "pages_left": snapshot.pages_left,
        "workers": [
            {key: getattr(w, key) for key in ("id", "pid", "machine", "heartbeat_at", "activity")}
            for w in snapshot.workers
        ],
        "metrics": asdict(snapshot.metrics),
        "hosts": [asdict(host) for host in snapshot.hosts],
        "dead_letters": listed(Group.GIVEN_UP, None if everything else _DEAD_LETTERS_SHOWN),
        "last_run": _run_json(runs.last(database) if database else None),
    }
    if everything:
        document["searches"] = listed(Group.SEARCHES, None)
    return document


def _run_json(run: runs.RunRecord | None) -> dict[str, object] | None:
    if run is None:
        return None
    recipe = Recipe.decode(run.recipe)
    facts = {key: getattr(run, key) for key in ("started_at", "ended_at", "exit_code", "reason")}
    outputs = list(map(printable, recipe.outputs))
    return {**facts, "settings": recipe.choices.values, "outputs": outputs}


def _state(snapshot: Snapshot) -> str:
    if snapshot.workers:
        return f"Running, with {counted(len(snapshot.workers), 'worker')}."
    targets = snapshot.census.targets
    if targets[Status.IN_PROGRESS]:
        return "Not running: the last run was killed. The next one takes its targets back."
    return "Not running." if targets.unfinished else "Not running; nothing is left to do."


def target_json(target: TargetRecord) -> dict[str, object]:
    history = [asdict(error) for error in dead_letters.history(target.errors)]
    document = {**asdict(target), "errors": history}
    business, place = document.pop("business"), document.pop("business_place")
    return document | {"category": business, "place": place or ""} if business else document
