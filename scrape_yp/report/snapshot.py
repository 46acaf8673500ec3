"""The state of a crawl at one moment."""

import collections
import dataclasses
import math
from dataclasses import dataclass, field
from typing import Self

from msgspec.structs import replace

from scrape_yp.db.businesses import companies, websites
from scrape_yp.db.engine.connection import Database
from scrape_yp.db.jobs import jobs, readings, runs
from scrape_yp.db.jobs.jobs import JobRecord
from scrape_yp.db.queue import counters, hosts, leases
from scrape_yp.db.records import Status
from scrape_yp.db.reports import census, timeline
from scrape_yp.db.reports.census import Census, Statuses
from scrape_yp.errors import ExitCode
from scrape_yp.option_names import phrase
from scrape_yp.report.host_report import HostReport, Metrics
from scrape_yp.resilience.gate import open_gate
from scrape_yp.settings import Host, Settings
from scrape_yp.settings.recipe import Recipe
from scrape_yp.sources import directory_host, overture_host, yellowpages
from scrape_yp.words import counted, duration

_SECONDS_A_VISIT = 6  # a guess, which allows for websites that never answer
_MOST_VISITS_A_SECOND = 20  # a guess at what a laptop and its connection can do


@dataclass(frozen=True, slots=True)
class JobProgress:
    """How far a job's latest reading is. With no job, it covers the last run or the queue."""

    pages: int = 0
    pages_left: int = 0  # an estimate
    visits_left: int = 0
    failed: int = 0
    cut: int = 0  # searches that ended before the site's list did
    goal: int | None = None
    reached: int = 0
    name: str | None = None
    visits: int = 0  # finished visits. It is 0 in a refresh, where most are from before

    @classmethod
    def of(cls, counts: Census, pages_left: int) -> Self:
        return cls(0, pages_left, counts.websites.unfinished, counts.targets.given_up, counts.cut)

    @property
    def has_work(self) -> bool:
        return bool(self.pages_left or self.visits_left)

    @property
    def share_done(self) -> float:
        """A visit counts for a tenth of a page."""
        done, left = self.pages + self.visits / 10, self.pages_left + self.visits_left / 10
        return done / (done + left) if left else 1


@dataclass(frozen=True, slots=True)
class Snapshot:
    """With no arguments, it describes a database that does not exist yet."""

    census: Census = field(default_factory=Census)
    pages: int = 0
    companies: int = 0
    pages_left: int = 0  # an estimate
    workers: tuple[leases.WorkerRecord, ...] = ()  # only the living
    hosts: tuple[HostReport, ...] = ()
    metrics: Metrics = field(default_factory=lambda: Metrics.of(collections.Counter()))
    rate: float | None = None  # of the latest crawl
    visited: websites.Totals = field(default_factory=lambda: websites.totals(None))
    now: float = 0
    saved_at: float | None = None  # when work was last saved, rounded up
    run: runs.RunRecord | None = None
    recipe: Recipe | None = None  # of `run`
    is_running: bool = False
    job: JobProgress = JobProgress()
    site: HostReport | None = None  # the last run's directory, if there was a run
    settings: Settings = field(default_factory=Settings)  # the last run's

    @classmethod
    def take(cls, settings: Settings, database: Database, of_job: JobRecord | None = None) -> Self:
        """Count the whole database and its last run, or only the job `of_job`."""

        def report(host: Host) -> HostReport:
            gate = open_gate(settings, host, database, 0).look()
            counts = by_host.get(host.name, collections.Counter())
            return HostReport.of(gate, rates.get(host.name, host.rate), host.name, counts)

        with database.snapshot():
            by_host, rates, now = counters.by_host(database), hosts.rates(database), database.now()
            totals = sum(by_host.values(), collections.Counter[str]())
            counts = census.of_job(database, of_job.id) if of_job else census.take(database)
            run = _run_of(database, of_job, counts) if of_job else runs.last(database)
            usual = census.USUAL_PAGES
            if counts.searches.unfinished:
                everything = census.take(database) if of_job else counts
                usual = census.usual_pages(database, everything) or usual
            workers = leases.living(database, settings.lease_timeout)
            recipe = Recipe.decode(run.recipe) if run else None
            theirs = recipe.choices.settings() if recipe else settings
            ours, last = directory_host(theirs), timeline.last(database)
            store = overture_host(theirs)
            if of_job:
                job = _of_job(database, of_job, counts, usual)
                searches, pages, left = (
                    jobs.search_ids(database, of_job.id),
                    job.pages,
                    job.pages_left,
                )
                is_running = bool(run and run.is_alive)
                job = _toward_goal(job, run, recipe) if run and recipe else job
            else:
                searches, pages = None, totals[counters.PAGES]
                left = census.pages_left(database, counts, None, yellowpages.PAGE_SIZE, usual)
                job = JobProgress.of(counts, left)
                is_running = bool(workers or (run and run.is_alive))
                if run and recipe and not (workers and run.ended_at):  # or an earlier run goes on
                    job = _of_run(database, run, recipe, job, pages, usual)
            return cls(
                census=counts,
                pages=pages,
                companies=companies.count(database, searches),
                pages_left=left,
                workers=tuple(workers),
                hosts=tuple(
                    report(store if host == store.name else replace(ours, name=host))
                    for host in by_host
                ),
                metrics=Metrics.of(totals),
                rate=hosts.last_rate(database, ours.name),
                visited=websites.totals(database, of_job.id if of_job else None),
                now=now,
                saved_at=last and min(last + timeline.STEP, now),
                run=run,
                recipe=recipe,
                is_running=is_running,
                job=job,
                site=report(ours) if run else None,
                settings=theirs,
            )

    def headline(self) -> str:
        has_only_visits = self.census.websites.total == self.census.targets.total > 0
        done = tally(self.census)
        # A job's page counts its leads, which are fewer than the businesses that it has saved.
        return done if has_only_visits else phrase(f"{done}; {self.saved()}", page=done)

    def time_left(self, pages_a_minute: float) -> str:
        """How long the job still needs, allowing for any pause and for robots.txt's Crawl-delay."""
        site, job = self.site, self.job
        gap = max(60 / pages_a_minute, site.delay / site.slowdown if site else 0)
        for_pages = job.pages_left * gap + (site.paused_for if site and job.pages_left else 0)
        for_visits = seconds_to_visit(job.visits_left, self.settings.website_concurrency)
        return duration(max(for_pages, for_visits))

    def saved(self) -> str:
        """Such as "45 businesses saved from 2 pages". A job on Overture alone has no pages."""
        saved = f"{counted(self.companies, 'business', 'businesses')} saved"
        return f"{saved} from {counted(self.pages, 'page')}" if self.pages else saved


def _run_of(database: Database, job: JobRecord, counts: Census) -> runs.RunRecord | None:
    """The job's last run, or a live run of the whole queue if that is doing the job's work."""
    own = runs.last(database, job.id)
    if counts.targets.unfinished and not (own and own.is_alive):
        return next((run for run in runs.alive(database) if run.job_id is None), own)
    return own


def _of_job(database: Database, job: JobRecord, counts: Census, usual: int) -> JobProgress:
    reading = readings.latest(database, job.id)
    left = census.pages_left(database, counts, job.id, yellowpages.PAGE_SIZE, usual)
    since = reading.began if reading and reading.is_refresh else 0
    pages = census.pages_of_job(database, job.id, since)
    visits = 0 if since else counts.websites[Status.DONE]
    return dataclasses.replace(
        JobProgress.of(counts, left), pages=pages, visits=visits, name=job.name
    )


def _of_run(
    database: Database,
    run: runs.RunRecord,
    recipe: Recipe,
    rest: JobProgress,
    pages: int,
    usual: int,
) -> JobProgress:
    """The progress of the run's job or, once it has moved on, of the `rest` of the queue."""
    if job := jobs.get(database, run.job_id):
        own = _of_job(database, job, census.of_job(database, job.id), usual)
        if recipe.is_only or recipe.filters.limit or own.has_work or not rest.has_work:
            return _toward_goal(own, run, recipe)
    if not run.was_cut_short and rest.has_work:
        return rest
    return _toward_goal(
        dataclasses.replace(rest, pages=max(pages - run.pages_before, 0)), run, recipe
    )


def _toward_goal(job: JobProgress, run: runs.RunRecord, recipe: Recipe) -> JobProgress:
    if not (goal := recipe.filters.limit):
        return job
    job = dataclasses.replace(job, goal=goal, reached=run.reached)
    if run.exit_code in (ExitCode.OK, ExitCode.SOME_FAILED) and run.reached >= goal:
        return dataclasses.replace(job, pages_left=0, visits_left=0)
    # At the pace so far, or at first one lead a request.
    pace = max(job.pages, 1) / run.reached if run.reached else 1
    left = max(math.ceil((goal - run.reached) * pace), 1)
    return dataclasses.replace(job, pages_left=min(job.pages_left, left))


def seconds_to_visit(count: int, at_once: int) -> float:
    return max(math.ceil(count / at_once) * _SECONDS_A_VISIT, count / _MOST_VISITS_A_SECOND)


def tally(queue: Census) -> str:
    def done_of(statuses: Statuses, singular: str, plural: str = "") -> str:
        failed = f" ({statuses.given_up:,} failed)" if statuses.given_up else ""
        total = counted(statuses.total, singular, plural)
        return f"{statuses[Status.DONE]:,} of {total} done{failed}"

    others = {"business page": queue.details, "website": queue.websites}
    parts = [done_of(statuses, name) for name, statuses in others.items() if statuses.total]
    if queue.searches.total or not parts:
        parts.insert(0, done_of(queue.searches, "search", "searches"))
    return ", ".join(parts)
