"""One job at a glance: how its work stands, and what its list is like."""

from dataclasses import dataclass, replace

from scrape_yp.app import jobs as stored_jobs
from scrape_yp.app.workspace import Workspace
from scrape_yp.db.businesses import websites
from scrape_yp.db.engine.connection import Database
from scrape_yp.db.jobs import deliveries, jobs, readings, runs
from scrape_yp.db.jobs.jobs import JobRecord
from scrape_yp.db.lists import breakdown
from scrape_yp.db.lists.choice import choose
from scrape_yp.db.queue import counters
from scrape_yp.db.records import Search, Source
from scrape_yp.db.reports import overview
from scrape_yp.db.reports.overview import Group
from scrape_yp.errors import InputError
from scrape_yp.report import dashboard_status, job_words, progress
from scrape_yp.report.dashboard_status import Document
from scrape_yp.report.snapshot import Snapshot
from scrape_yp.targets.definition import Definition, unused_name
from scrape_yp.targets.plan import Plan
from scrape_yp.words import printable

_TOWNS = 12
_FAILURES = 5


@dataclass(frozen=True, slots=True)
class StoredJob:
    record: JobRecord
    is_running: bool
    # Cache keys: each changes when the thing named beside it may have changed.
    run_mark: object  # the job's state
    list_mark: object  # the job's list

    @property
    def definition(self) -> Definition:
        return Definition.of(self.record)


def every(workspace: Workspace) -> list[StoredJob]:
    """All jobs, the most recently started first. This counts nothing, and so is quick."""
    if not workspace.exists():
        return []
    with workspace.open() as database:
        saved, alive = counters.work_saved(database), runs.alive(database)
        stored = []
        for job in sorted(jobs.every(database), key=lambda job: (-job.rank, -job.id)):
            run = runs.last(database, job.id)
            ids = [each.id for each in alive if each.job_id in (job.id, None)]
            mark = job, run and (run.id, run.ended_at, run.is_asked_to_stop), ids
            stored.append(StoredJob(job, bool(run and run.id in ids), mark, (mark, saved)))
    return stored


def one(workspace: Workspace, job_id: int) -> StoredJob:
    if job := next((each for each in every(workspace) if each.record.id == job_id), None):
        return job
    raise InputError("There is no such job. It may have been deleted.")


def standing(workspace: Workspace, job: JobRecord) -> Document:
    with workspace.open() as database:
        snapshot = Snapshot.take(workspace.settings, database, job)
        reading = readings.last_ended(database, job.id)
        has_overture = Source.OVERTURE in jobs.sources_of(database, job.id)
    may_add_overture = not (has_overture or Definition.of(job).is_everything)
    return dashboard_status.of_job(snapshot, may_add_overture) | {
        "last_read": reading and reading.ended
    }


def figures(workspace: Workspace, job: JobRecord) -> Document:
    """The counts of a job's list. This is slow: it passes over the businesses several times."""
    with workspace.open() as database:
        if Definition.of(job).own_file:
            visits = websites.totals(database, job.id)
            return {"leads": visits.visited, "with_email": visits.with_email}
        filters = stored_jobs.as_seen_by(database, job, stored_jobs.filters_of(database, job))
        searches = stored_jobs.searches_of(database, job)
        leads = found = breakdown.of(database, choose(database, searches, filters))
        anyone = replace(filters, limit=None, has_email=False, has_contact=False, mailable=False)
        if anyone != filters:
            found = breakdown.of(database, choose(database, searches, anyone))
        waiting = choose(database, searches, stored_jobs.undelivered(database, job, filters))
        towns = leads.towns.most_common(_TOWNS)
        return {
            "leads": leads.rows,
            "with_email": leads.with_email,
            **stored_jobs.news(database, searches, filters)._asdict(),
            "undelivered": len(waiting.ids),
            "found": [found.rows, found.with_website, found.with_email, found.mailable],
            "towns": towns,
            "elsewhere": leads.rows - sum(count for _, count in towns),
        }


def details(workspace: Workspace, job: JobRecord) -> Document:
    """What a job asks for, what has failed, and what it has delivered."""
    definition = Definition.of(job)
    with workspace.open() as database:
        failed = overview.failed_of_job(database, job.id)
        shown = overview.members(database, Group.GIVEN_UP, failed[:_FAILURES])
        return {
            "description": job_words.sentences(definition, _searches_in_words(database, job)),
            "failed": len(failed),
            "failures": list(map(progress.target_json, shown)),
            "deliveries": [
                {
                    "number": d.number,
                    "file": printable(d.path.name),
                    "leads": d.leads,
                    "at": d.written_at,
                }
                for d in deliveries.of_job(database, job.id)
            ],
        }


def automatic_name(workspace: Workspace, job_id: int) -> str:
    """The name that the job would have been given if the user had not named it."""
    job = one(workspace, job_id).record
    with workspace.open() as database:
        others = [each for each in jobs.every(database) if each.id != job_id]
        return unused_name(_searches_in_words(database, job), others)


def _searches_in_words(database: Database, job: JobRecord) -> str:
    if (definition := Definition.of(job)).is_everything:
        return "all stored businesses"
    trades, towns, _ = jobs.trades_and_towns(database, job.id)
    pairs = [*((trade, towns[0]) for trade in trades), *((trades[0], town) for town in towns)]
    return Plan([Search("", *pair) for pair in pairs], filters=definition.filters).description
