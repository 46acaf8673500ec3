"""The state of a crawl at one moment."""

import collections
import math
from dataclasses import dataclass, field
from typing import Self

from msgspec.structs import replace

from scrape_yp.db import census, companies, counters, hosts, leases, websites
from scrape_yp.db.census import Census, Statuses
from scrape_yp.db.connection import Database
from scrape_yp.db.records import Status
from scrape_yp.report.host_report import HostReport, Metrics
from scrape_yp.resilience.gate import open_gate
from scrape_yp.settings import Settings
from scrape_yp.sources import directory, directory_host
from scrape_yp.words import counted, duration

GUESSED_PAGES = 5  # for a search that is not yet open, until some have finished
_SECONDS_A_VISIT = 6  # a guess, with the silent ones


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
    seconds_of_visits: float = 0  # left: an estimate

    @classmethod
    def take(cls, settings: Settings, database: Database) -> Self:
        ours = directory_host(settings)
        with database.snapshot():
            by_host = counters.by_host(database)
            rates = hosts.rates(database)
            totals = sum(by_host.values(), collections.Counter[str]())
            everything = census.take(database)
            return cls(
                everything,
                totals[counters.PAGES],
                companies.count(database),
                census.pages_left(database, everything, directory.PAGE_SIZE, GUESSED_PAGES),
                tuple(
                    worker
                    for worker in leases.workers(database)
                    if worker.is_alive(database.now(), settings.lease_timeout)
                ),
                tuple(
                    HostReport.of(
                        open_gate(settings, replace(ours, name=host), database, 0).look(),
                        rates.get(host, ours.rate),
                        host,
                        counts,
                    )
                    for host, counts in by_host.items()
                ),
                Metrics.of(totals),
                rates.get(ours.name) or max(rates.values(), default=None),
                websites.totals(database),
                seconds_to_visit(everything.websites.unfinished, settings.website_concurrency),
            )

    def headline(self) -> str:
        return f"{tally(self.census)}; {self.saved()}"

    def time_left(self, pages_a_minute: float) -> str:
        return duration(max(self.pages_left * 60 / pages_a_minute, self.seconds_of_visits))

    def saved(self) -> str:
        businesses = counted(self.companies, "business", "businesses")
        return f"{businesses} saved from {counted(self.pages, 'page')}"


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
