"""How the crawl stands."""

from dataclasses import dataclass

from scrape_yp.app.jobs import find
from scrape_yp.app.workspace import Workspace
from scrape_yp.db.engine.connection import Database
from scrape_yp.db.jobs import jobs
from scrape_yp.db.jobs.jobs import JobRecord
from scrape_yp.db.queue import dead_letters
from scrape_yp.db.records import Outcome, Status
from scrape_yp.db.reports import overview
from scrape_yp.db.reports.overview import Ids
from scrape_yp.errors import StorageError
from scrape_yp.report import dashboard_status as status_report
from scrape_yp.report import hints, progress
from scrape_yp.report.dashboard_status import Document
from scrape_yp.report.snapshot import Snapshot
from scrape_yp.report.summary import suggester


@dataclass(frozen=True, slots=True)
class SearchPage:
    searches: list[Document]
    next: int | None  # the `after` that goes on from here


def as_json(workspace: Workspace, name: str | None = None, *, everything: bool) -> Document:
    """The `progress --json` document of the job with this name, or of the whole database."""
    if name is None and not workspace.exists():
        return progress.as_json(None, Snapshot(), everything=everything)
    with workspace.open() as database:
        job, ids = _job(workspace, database, name)
        snapshot = Snapshot.take(workspace.settings, database, job)
        return progress.as_json(database, snapshot, ids, everything=everything)


def lines(workspace: Workspace, name: str | None = None, *, everything: bool) -> list[str]:
    if name is None and not workspace.exists():
        where = workspace.settings.database_name
        return [f"There is no crawl in {where} yet. {hints.how_to_start(workspace.spell)}"]
    with workspace.open() as database:
        job, ids = _job(workspace, database, name)
        snapshot = Snapshot.take(workspace.settings, database, job)
        carry_on = hints.resume(job) if job else hints.command_that_carries_on(database)
        steps = hints.next_steps(
            database,
            workspace.spell,
            snapshot.census,
            job or jobs.get(database, snapshot.run.job_id if snapshot.run else None),
            carry_on=None if snapshot.is_running else carry_on,
            offer_export=snapshot.companies > 0,
        )
        report = progress.lines(workspace.host, database, snapshot, job, ids, everything=everything)
        return [*report, *steps]


def _job(
    workspace: Workspace, database: Database, name: str | None
) -> tuple[JobRecord | None, Ids]:
    """The job with this name, if one is given, and the ids of its targets."""
    job = None if name is None else find(workspace, database, name)
    return job, jobs.target_ids(database, job.id) if job else None


def status(workspace: Workspace) -> Document:
    """All that the dashboard shows. If the database cannot be read, it has only `error`."""
    settings, spell = workspace.settings, workspace.spell
    try:
        if not workspace.exists():
            return status_report.as_json(settings, None, Snapshot(), spell)
        with workspace.open() as database:
            snapshot = Snapshot.take(settings, database)
            return status_report.as_json(settings, database, snapshot, spell)
    except StorageError as error:
        return {"error": str(error)}


def browse(
    workspace: Workspace,
    words: str | None,
    wanted: Status | None,
    outcome: str | None,
    job_id: int | None,
    after: int,
    limit: int,
) -> SearchPage:
    if not workspace.exists():
        return SearchPage([], None)
    with workspace.open() as database:
        found = overview.browse(database, words, wanted, outcome, job_id, after, limit + 1)
        searches, nearest = list(map(progress.target_json, found[:limit])), suggester(database)
        for search, target in zip(searches, found, strict=False):
            if target.outcome == Outcome.EMPTY:
                search["advice"] = nearest(target.category) or search["advice"]
    resume = found[limit - 1].id if len(found) > limit else None
    return SearchPage(searches, resume)


def kept_page(workspace: Workspace, target_id: int) -> bytes | None:
    """The last page that a failed target received."""
    with workspace.open() as database:
        return dead_letters.page(database, target_id)
