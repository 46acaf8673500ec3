"""The state of a crawl at one moment."""

import collections
import math
from dataclasses import dataclass, field
from typing import Self

from msgspec.structs import replace

from scrape_yp.db import census, companies, counters, hosts, leases, runs, timeline, websites
from scrape_yp.db.census import Census, Statuses
from scrape_yp.db.connection import Database
from scrape_yp.db.records import Status
from scrape_yp.errors import ExitCode
from scrape_yp.report.host_report import HostReport, Metrics
from scrape_yp.resilience.gate import open_gate
from scrape_yp.settings import Host, Settings
from scrape_yp.settings.recipe import Recipe
from scrape_yp.sources import directory, directory_host
from scrape_yp.words import counted, duration

GUESSED_PAGES = 5  # for a search that is not yet open, until some have finished
_SECONDS_A_VISIT = 6  # a guess, with the silent ones


@dataclass(frozen=True, slots=True)
class JobProgress:
    """The work of the last run, with those that it carried on; or what is queued since it ended."""

    pages: int = 0
    pages_left: int = 0  # an estimate
    visits_left: int = 0
    failed: int = 0
    cut: int = 0  # searches that ended before the site's list did
    goal: int | None = None
    reached: int = 0

    @classmethod
    def of(cls, counts: Census, pages_left: int) -> Self:
        return cls(0, pages_left, counts.websites.unfinished, counts.targets.given_up, counts.cut)

    @property
    def has_work(self) -> bool:
        return bool(self.pages_left or self.visits_left)

    @property
    def share_done(self) -> float:
        """A visit counts for a tenth of a page."""
        left = self.pages_left + self.visits_left / 10
        return self.pages / (self.pages + left) if left else 1


@dataclass(frozen=True, slots=True)
class Snapshot:
    """The default is that of a database that does not exist yet."""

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
    saved_at: float | None = None  # at the latest
    run: runs.RunRecord | None = None
    recipe: Recipe | None = None  # of `run`
    is_running: bool = False
    job: JobProgress = JobProgress()
    site: HostReport | None = None  # the last run's directory, if there was a run
    settings: Settings = field(default_factory=Settings)  # the last run's

    @classmethod
    def take(cls, settings: Settings, database: Database) -> Self:
        def report(host: Host) -> HostReport:
            gate = open_gate(settings, host, database, 0).look()
            counts = by_host.get(host.name, collections.Counter())
            return HostReport.of(gate, rates.get(host.name, host.rate), host.name, counts)

        with database.snapshot():
            by_host, rates, now = counters.by_host(database), hosts.rates(database), database.now()
            totals = sum(by_host.values(), collections.Counter[str]())
            everything, run = census.take(database), runs.last(database)
            usual = census.usual_pages(database, everything) or GUESSED_PAGES
            left = census.pages_left(database, everything, None, directory.PAGE_SIZE, usual)
            workers = leases.living(database, settings.lease_timeout)
            recipe = Recipe.decode(run.recipe) if run else None
            theirs = recipe.choices.settings() if recipe else settings
            ours, last = directory_host(theirs), timeline.last(database)
            job = JobProgress.of(everything, left)
            if run and recipe and not (workers and run.ended_at):  # or an earlier run goes on
                job = _job(database, run, recipe, job, totals[counters.PAGES], usual)
            return cls(
                census=everything,
                pages=totals[counters.PAGES],
                companies=companies.count(database),
                pages_left=left,
                workers=tuple(workers),
                hosts=tuple(report(replace(ours, name=host)) for host in by_host),
                metrics=Metrics.of(totals),
                rate=hosts.last_rate(database, ours.name),
                visited=websites.totals(database),
                now=now,
                saved_at=last and min(last + timeline.STEP, now),
                run=run,
                recipe=recipe,
                is_running=bool(workers or (run and run.is_alive)),
                job=job,
                site=report(ours) if run else None,
                settings=theirs,
            )

    def headline(self) -> str:
        return f"{tally(self.census)}; {self.saved()}"

    def time_left(self, pages_a_minute: float) -> str:
        """Of the job, with any pause, and never faster than a Crawl-delay allows."""
        site, job = self.site, self.job
        gap = max(60 / pages_a_minute, site.delay / site.slowdown if site else 0)
        for_pages = job.pages_left * gap + (site.paused_for if site and job.pages_left else 0)
        for_visits = seconds_to_visit(job.visits_left, self.settings.website_concurrency)
        return duration(max(for_pages, for_visits))

    def saved(self) -> str:
        businesses = counted(self.companies, "business", "businesses")
        return f"{businesses} saved from {counted(self.pages, 'page')}"


def _job(
    database: Database,
    run: runs.RunRecord,
    recipe: Recipe,
    job: JobProgress,
    pages: int,
    usual: int,
) -> JobProgress:
    """The run's own part of `job`, which is all that is left, whoever's it is."""
    if recipe.scope:
        marked = census.of_marked(database, recipe.scope)
        job = JobProgress.of(
            marked, census.pages_left(database, marked, recipe.scope, directory.PAGE_SIZE, usual)
        )
    if not run.was_cut_short and job.has_work:
        return job
    pages, goal = max(pages - run.pages_before, 0), recipe.only.limit
    left, visits = job.pages_left, job.visits_left
    if goal and run.exit_code == ExitCode.OK:
        left = visits = 0
    elif goal:  # at the pace so far, or at first one lead a request
        pace = max(pages, 1) / run.reached if run.reached else 1
        left = min(left, max(math.ceil((goal - run.reached) * pace), 1))
    return JobProgress(pages, left, visits, job.failed, job.cut, goal, run.reached)


def seconds_to_visit(count: int, at_once: int) -> float:
    return math.ceil(count / at_once) * _SECONDS_A_VISIT


def tally(queue: Census) -> str:
    def done_of(statuses: Statuses, singular: str, plural: str = "") -> str:
        failed = f" ({statuses.given_up:,} failed)" if statuses.given_up else ""
        total = counted(statuses.total, singular, plural)
        return f"{statuses[Status.DONE]:,} of {total} done{failed}"

    others = {"business page": queue.details, "website": queue.websites}
    parts = [done_of(statuses, name) for name, statuses in others.items() if statuses.total]
    return ", ".join([done_of(queue.searches, "search", "searches"), *parts])
