"""What `progress` prints, for people and for scripts."""

from collections.abc import Iterator
from dataclasses import asdict

from scrape_yp.db.engine.connection import Database
from scrape_yp.db.jobs.jobs import JobRecord
from scrape_yp.db.queue import dead_letters
from scrape_yp.db.records import Status
from scrape_yp.db.reports import overview
from scrape_yp.db.reports.overview import Group, Ids, TargetRecord
from scrape_yp.report import health, outcomes, summary
from scrape_yp.report.snapshot import Snapshot
from scrape_yp.settings import Host
from scrape_yp.words import counted, printable

_DEAD_LETTERS_SHOWN = 100
_STATUSES = {
    Status.PLANNED: "waiting",
    Status.IN_PROGRESS: "in progress",
    Status.DONE: "done",
    Status.FAILED: "failed",
    Status.STUCK: "stuck",
}


def lines(
    host: Host,
    database: Database,
    snapshot: Snapshot,
    job: JobRecord | None,
    ids: Ids,
    *,
    everything: bool,
) -> Iterator[str]:
    targets = snapshot.census.targets
    if snapshot.job.name:
        yield f"{'The latest job' if ids is None else 'Job'}: {snapshot.job.name}"
    yield str(state := health.of(snapshot))
    if not snapshot.is_running and (run := snapshot.run) and run.reason and run.exit_code:
        yield f"The last crawl stopped early, with exit code {run.exit_code}: {run.reason}"
    if state.must_act or (snapshot.is_running and state.level != "ok"):  # or else it has the counts
        yield f"{snapshot.headline()}."
    statuses = ", ".join(f"{n:,} {_STATUSES[status]}" for status, n in targets.items())
    yield f"Searches, pages and websites: {statuses}."
    if snapshot.census.outcomes:
        yield summary.outcome_line(snapshot.census.outcomes)
    yield from summary.websites_line(snapshot.visited)
    if (ahead := snapshot.job).has_work:
        rate = snapshot.rate or host.rate
        left = {"page": ahead.pages_left, "website": ahead.visits_left}
        pace = f" at {rate:g} requests a minute" if ahead.pages_left else ""
        work = " and ".join(counted(count, name) for name, count in left.items() if count)
        yield f"About {work} to go: {snapshot.time_left(rate)}{pace}."
        if error := overview.latest_error(database):
            yield f"Waiting to retry after {error}."
    for machine in sorted({worker.machine for worker in snapshot.workers}):
        yield f"On {machine}:"
        own = (worker for worker in snapshot.workers if worker.machine == machine)
        yield from (f"  {worker.id} (pid {worker.pid}): {worker.activity}" for worker in own)
    yield from summary.findings(database, job, ids, limit=None if everything else summary.SHOWN)
    if everything:
        yield from summary.every_search(database, ids)
    yield from summary.host_lines(snapshot)


def as_json(
    database: Database | None, snapshot: Snapshot, ids: Ids = None, *, everything: bool
) -> dict[str, object]:
    def listed(group: Group, limit: int | None) -> list[dict[str, object]]:
        members = overview.members(database, group, ids, limit) if database else []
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
        "last_run": _run_json(snapshot),
        "health": asdict(health.of(snapshot)),
        "job": asdict(snapshot.job) | {"share_done": snapshot.job.share_done},
    }
    if everything:
        document["searches"] = listed(Group.SEARCHES, None)
    return document


def _run_json(snapshot: Snapshot) -> dict[str, object] | None:
    run, recipe = snapshot.run, snapshot.recipe
    if not (run and recipe):
        return None
    facts = {key: getattr(run, key) for key in ("started_at", "ended_at", "exit_code", "reason")}
    outputs = list(map(printable, recipe.outputs))
    return {**facts, "settings": recipe.choices.values, "outputs": outputs}


def target_json(target: TargetRecord) -> dict[str, object]:
    history = [asdict(error) for error in dead_letters.history(target.errors)]
    document = {**asdict(target), "errors": history}
    document |= {"misplaced": bool(target.misplaced)}
    document |= {"label": outcomes.label(target), "advice": outcomes.advice(target)}
    business, place = document.pop("business"), document.pop("business_place")
    return document | {"category": business, "place": place or ""} if business else document
