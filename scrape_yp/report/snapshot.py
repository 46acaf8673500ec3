"""The state of a crawl at one moment."""

import collections
from dataclasses import dataclass, field
from typing import Self

from db import companies, counters, hosts, leases, overview
from db.connection import Database
from db.records import GIVEN_UP, UNFINISHED, Kind, Outcome, Status
from scrape_yp.pool import liveness, storage
from scrape_yp.report.host_report import HostReport, Metrics
from scrape_yp.settings import Settings
from scrape_yp.words import counted
from scrape_yp.yellowpages.urls import PAGE_SIZE

GUESSED_PAGES = 5  # for a search that is not yet open, until some have finished


@dataclass(frozen=True, slots=True)
class Snapshot:
    """The default is that of a database that does not exist yet."""

    targets: dict[Status, int] = field(default_factory=lambda: dict.fromkeys(Status, 0))
    details: dict[Status, int] = field(default_factory=lambda: dict.fromkeys(Status, 0))
    outcomes: dict[Outcome, int] = field(default_factory=dict)
    pages: int = 0
    companies: int = 0
    pages_left: int = 0  # an estimate
    workers: tuple[leases.WorkerRecord, ...] = ()  # only the living
    hosts: tuple[HostReport, ...] = ()
    metrics: Metrics = field(default_factory=lambda: Metrics.of(collections.Counter()))
    rate: float | None = None  # of the latest crawl

    @classmethod
    def take(cls, settings: Settings, database: Database) -> Self:
        with database.snapshot():
            by_host = counters.by_host(database)
            rates = hosts.rates(database)
            totals = sum(by_host.values(), collections.Counter[str]())
            return cls(
                overview.statuses(database),
                overview.statuses(database, kind=Kind.DETAIL),
                overview.outcomes(database),
                totals[counters.PAGES],
                companies.count(database),
                overview.pages_left(database, PAGE_SIZE, GUESSED_PAGES),
                tuple(
                    worker
                    for worker in leases.workers(database)
                    if liveness.is_alive(worker, database.now(), settings.lease_timeout)
                ),
                tuple(
                    HostReport.of(
                        storage.open_gate(settings, database, 0, host).look(),
                        rates.get(host, settings.host_rate),
                        host,
                        counts,
                    )
                    for host, counts in by_host.items()
                ),
                Metrics.of(totals),
                rates.get(settings.host) or max(rates.values(), default=None),
            )

    def headline(self) -> str:
        searches = {status: self.targets[status] - self.details[status] for status in Status}
        return f"{tally(searches, self.details)}; {self.haul()}"

    def haul(self) -> str:
        businesses = counted(self.companies, "business", "businesses")
        return f"{businesses} saved from {counted(self.pages, 'page')}"


def unfinished(targets: dict[Status, int]) -> int:
    return sum(targets[status] for status in UNFINISHED)


def given_up(targets: dict[Status, int]) -> int:
    return sum(targets[status] for status in GIVEN_UP)


def tally(searches: dict[Status, int], details: dict[Status, int]) -> str:
    def done_of(statuses: dict[Status, int], singular: str, plural: str) -> str:
        failed = f" ({given_up(statuses):,} failed)" if given_up(statuses) else ""
        total = counted(sum(statuses.values()), singular, plural)
        return f"{statuses[Status.DONE]:,} of {total} done{failed}"

    pages = f", {done_of(details, 'business page', '')}" if any(details.values()) else ""
    return done_of(searches, "search", "searches") + pages
