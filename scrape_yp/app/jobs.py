"""Finding a stored job, choosing its list, and listing, renaming and deleting jobs."""

import time
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Literal

from scrape_yp.app.workspace import Workspace
from scrape_yp.db.businesses import websites
from scrape_yp.db.engine.connection import Database
from scrape_yp.db.jobs import deliveries, jobs, readings, runs
from scrape_yp.db.jobs.jobs import JobRecord
from scrape_yp.db.lists import lead_queries
from scrape_yp.db.lists.choice import choose
from scrape_yp.db.queue import targets
from scrape_yp.db.reports import census
from scrape_yp.db.reports.overview import Ids
from scrape_yp.errors import InputError
from scrape_yp.leads.filters import Filter
from scrape_yp.option_names import option
from scrape_yp.report.summary import News
from scrape_yp.targets import definition as definitions
from scrape_yp.targets.definition import Definition
from scrape_yp.targets.filter_flags import with_lists_read
from scrape_yp.words import printable

State = Literal["waiting", "running", "stopped", "finished", "incomplete"]


@dataclass(frozen=True, slots=True)
class DeliveryStatus:
    number: int
    file: str
    leads: int
    written_at: str | None  # None if it was interrupted, until the next delivery finishes it


@dataclass(frozen=True, slots=True)
class JobStatus:
    """The fields are those of `jobs --json`. Counts are None if an --exclude file is unreadable."""

    name: str
    state: State
    last_read: str | None
    leads: int | None = None
    with_email: int | None = None
    new: int | None = None
    changed: int | None = None
    gone: int | None = None
    undelivered: int | None = None
    deliveries: list[DeliveryStatus] = field(default_factory=list)


def find(workspace: Workspace, database: Database, name: str) -> JobRecord:
    every = jobs.every(database)
    if job := definitions.named(name, every):
        return job
    raise definitions.no_such_job(name, every, workspace.spell("jobs"))


def searches_of(database: Database, job: JobRecord | None) -> Ids:
    """The ids of the job's searches, or None if the list covers all stored businesses."""
    return (
        jobs.search_ids(database, job.id) if job and not Definition.of(job).is_everything else None
    )


def trades_and_towns(workspace: Workspace, job: JobRecord) -> tuple[list[str], list[str], bool]:
    with workspace.open() as database:
        return jobs.trades_and_towns(database, job.id)


def filters_of(database: Database, job: JobRecord) -> Filter:
    """The job's filters, with ages such as 7d counted from now and --exclude files read anew."""
    if Definition.of(job).own_file:
        raise InputError(
            f'"{job.name}" adds to a file of your own, and has no list besides that. To write the '
            f"file again, resume the job."
        )
    filters = with_lists_read(Definition.of(job).filters.as_of(database.now()))
    # Once a job delivers, its goal is the size of a delivery, and its list grows past that.
    return replace(filters, limit=None) if deliveries.of_job(database, job.id) else filters


def as_seen_by(
    database: Database, job: JobRecord | None, filters: Filter, *, is_for_a_run: bool = False
) -> Filter:
    """The filters, with new and gone judged by this job's searches and readings."""
    if job is None:
        if filters.new or filters.changed:
            raise InputError(
                f"{option('new')} and {option('changed')} go by a job's previous reading. Give "
                f"{option('job')} too, or use {option('new_since')} or {option('changed_since')}."
            )
        return filters
    # In a refresh, only the businesses that it has seen again count toward a goal. Until that has
    # ended, the job's list is that of the reading before.
    reading = (readings.latest if is_for_a_run else readings.last_ended)(database, job.id)
    is_news = filters.new or filters.changed or filters.gone is True
    has_goal = Definition.of(job).filters.limit and filters.limit and not is_news
    seen_since = reading.began if reading and reading.is_refresh and has_goal else None
    return replace(filters, job=readings.view(database, job.id), seen_since=seen_since)


def undelivered(database: Database, job: JobRecord, filters: Filter | None = None) -> Filter:
    """The filter for all the leads that the job has yet to deliver, whatever its --limit."""
    filters = replace(filters or filters_of(database, job), limit=None)
    return replace(as_seen_by(database, job, filters), merge=True, undelivered=True)


def news(database: Database, searches: Ids, filters: Filter) -> News:
    """Count the new, changed and gone businesses. `filters` must come from `as_seen_by`."""
    usual = replace(filters, new=False, changed=False, gone=None, seen_since=None)
    kinds = replace(usual, new=True), replace(usual, changed=True), replace(usual, gone=True)
    return News(*(len(choose(database, searches, kind).ids) for kind in kinds))


def statuses(workspace: Workspace) -> Iterator[JobStatus]:
    if not workspace.exists():
        return
    with workspace.open() as database:
        for job in jobs.every(database):
            made = [
                DeliveryStatus(d.number, printable(str(d.path)), d.leads, _iso(d.written_at))
                for d in deliveries.of_job(database, job.id)
            ]
            state, last_read = _state(database, job), _last_read(database, job)
            status = JobStatus(job.name, state, last_read, deliveries=made)
            if Definition.of(job).own_file:
                found = websites.totals(database, job.id)
                yield JobStatus(
                    job.name, state, last_read, found.visited, found.with_email, 0, 0, 0, 0
                )
                continue
            try:
                filters = as_seen_by(database, job, filters_of(database, job))
            except InputError as error:
                workspace.warn(f'Warning: the leads of "{job.name}" cannot be counted. {error}')
                yield status
                continue
            filters = Definition.of(job).layout.narrowed(filters)
            searches = searches_of(database, job)
            leads = choose(database, searches, filters)
            with_email = lead_queries.count_with(database, leads, "email")
            counts = news(database, searches, filters)._asdict()
            waiting = choose(database, searches, undelivered(database, job, filters))
            yield replace(
                status, leads=len(leads.ids), with_email=with_email, undelivered=len(waiting.ids),
                **counts,
            )  # fmt: skip


def rename(workspace: Workspace, old: str, new: str) -> str:
    """Returns the new name, as it is stored."""
    name = definitions.checked_name(new)
    with workspace.open() as database, database.write():
        job = find(workspace, database, old)
        if definitions.named(name, jobs.every(database)) not in (None, job):
            raise InputError(f'There is a job called "{name}" already. Choose another name.')
        jobs.update(database, job.id, name=name)
    return name


def delete(workspace: Workspace, name: str) -> int:
    """Delete a job, and work that only it wanted. Returns how many deliveries it had."""
    with workspace.open() as database:
        job = find(workspace, database, name)
        if _state(database, job) == "running":
            raise InputError(f'"{job.name}" is running. Stop it, and then delete it.')
        its_targets = jobs.target_ids(database, job.id)
        with database.delivering():
            forgotten = len(deliveries.of_job(database, job.id))
            jobs.delete(database, job.id)
        targets.remove(database, jobs.unwanted(database, its_targets))
    return forgotten


def _last_read(database: Database, job: JobRecord) -> str | None:
    """When the last reading ended or, if it reused older pages, when the oldest was read."""
    if not (reading := readings.last_ended(database, job.id)):
        return None
    oldest = readings.oldest_read(database, job.id)
    return _iso(oldest if oldest and oldest < reading.began else reading.ended)


def _iso(at: float | None) -> str | None:
    return None if at is None else time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(at))


def _state(database: Database, job: JobRecord) -> State:
    run, reading = runs.last(database, job.id), readings.latest(database, job.id)
    if run and run.is_alive:
        return "running"
    counts = census.of_job(database, job.id).targets
    is_open = reading is not None and reading.ended is None
    if is_open or (counts.unfinished and not Definition.of(job).filters.limit):
        return "stopped" if run and run.was_cut_short else "waiting"
    return "incomplete" if counts.given_up else "finished"
