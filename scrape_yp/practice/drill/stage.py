"""What both drills share: the site, the settings, and collecting the evidence."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from scrape_yp.db import census, counters
from scrape_yp.db.connection import Database
from scrape_yp.db.records import Search, Status
from scrape_yp.practice.directory import Directory
from scrape_yp.practice.drill.audit import Evidence
from scrape_yp.practice.drill.chaos import Record
from scrape_yp.practice.drill.subject import Subject
from scrape_yp.practice.site import PracticeSite
from scrape_yp.settings import Settings
from scrape_yp.sources import directory_host
from scrape_yp.sources.yellowpages.urls import PAGE_SIZE

PLACES = ("Austin, TX", "Round Rock, TX", "Waco, TX", "Temple, TX")

_RESULTS, _RESULTS_WITH_DETAILS = 290, 35  # a search


@dataclass(frozen=True, slots=True)
class Plan:
    user: Settings
    folder: Path
    kills: int
    seed: int
    details: bool

    def directory(self) -> Directory:
        """With more categories than any drill gets through."""
        names = [f"trade {n + 1}" for n in range(2 * self.kills + 20)]
        return Directory(names, PLACES, _RESULTS_WITH_DETAILS if self.details else _RESULTS)

    def settings(self, base_url: str) -> Settings:
        """The default behaviour, with every wait cut short."""
        return Settings(
            workers=self.user.workers,
            transport=self.user.transport,
            data_dir=str(self.folder),
            budget_dir=str(self.folder / "budget"),
            base_url=base_url,
            rate=1200,
            max_slowdown=2,
            request_timeout=3,
            retry_base_delay=0.05,
            retry_max_delay=0.3,
            breaker_reset_timeout=0.2,
            heartbeat_interval=0.2,
            lease_timeout=1,
        )


def gather(
    plan: Plan,
    settings: Settings,
    site: PracticeSite,
    database: Database,
    searches: Sequence[Search],
    record: Record,
) -> Evidence:
    truth = site.directory.truth(searches, details=plan.details)
    details = len(truth) if plan.details else 0
    return Evidence(
        truth=truth,
        true_pages=len(searches) * math.ceil(site.directory.size / PAGE_SIZE) + details,
        exported=Subject(settings).export(),
        pages_saved=pages_saved(database),
        targets_not_done=len(searches) + details - census.take(database).targets[Status.DONE],
        integrity=database.integrity(),
        requests=site.requests,
        gap=directory_host(settings).gap,
        burst=settings.burst,
        record=record,
    )


def pages_saved(database: Database) -> int:
    return sum(totals[counters.PAGES] for totals in counters.by_host(database).values())
