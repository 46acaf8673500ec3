"""The state of a crawl at one moment."""

import collections
from dataclasses import dataclass, field
from typing import Self

from db import companies, counters, leases, overview
from db.connection import Database
from db.records import GIVEN_UP, UNFINISHED, Outcome, Status
from scrape_yp.pool import liveness
from scrape_yp.report.host_report import HostReport, Metrics
from scrape_yp.settings import Settings
from scrape_yp.words import counted
from scrape_yp.yellowpages.urls import PAGE_SIZE

GUESSED_PAGES = 5  # for a search that is not yet open, until some have finished


@dataclass(frozen=True, slots=True)
class Snapshot:
    """The default is that of a database that does not exist yet."""

    targets: dict[Status, int] = field(default_factory=lambda: dict.fromkeys(Status, 0))
    outcomes: dict[Outcome, int] = field(default_factory=dict)
    pages: int = 0
    companies: int = 0
    pages_left: int = 0  # an estimate
    workers: tuple[leases.WorkerRecord, ...] = ()  # only the living
    hosts: tuple[HostReport, ...] = ()
    metrics: Metrics = field(default_factory=lambda: Metrics.of(collections.Counter()))

    @classmethod
    def take(cls, settings: Settings, database: Database) -> Self:
        with database.snapshot():
            by_host = counters.by_host(database)
            totals = sum(by_host.values(), collections.Counter[str]())
            work = overview.workload(database, PAGE_SIZE)
            return cls(
                overview.statuses(database),
                overview.outcomes(database),
                totals[counters.PAGES],
                companies.count(database),
                round(work.pages_known + work.unopened * (work.usual_pages or GUESSED_PAGES)),
                tuple(
                    worker
                    for worker in leases.workers(database)
                    if liveness.is_alive(worker, database.now(), settings.lease_timeout)
                ),
                tuple(HostReport.of(settings, host, counts) for host, counts in by_host.items()),
                Metrics.of(totals),
            )

    def headline(self) -> str:
        return f"{tally(self.targets)}; {self.haul()}"

    def haul(self) -> str:
        businesses = counted(self.companies, "business", "businesses")
        return f"{businesses} saved from {counted(self.pages, 'page')}"


def unfinished(targets: dict[Status, int]) -> int:
    return sum(targets[status] for status in UNFINISHED)


def given_up(targets: dict[Status, int]) -> int:
    return sum(targets[status] for status in GIVEN_UP)


def tally(targets: dict[Status, int]) -> str:
    total = counted(sum(targets.values()), "target")
    failed = f", {given_up(targets):,} failed" if given_up(targets) else ""
    return f"{targets[Status.DONE]:,} of {total} done{failed}"
