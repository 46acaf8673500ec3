"""What both drills share: the site, the settings, and collecting the evidence."""

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from scrape_yp.db import census, counters
from scrape_yp.db.connection import Database
from scrape_yp.db.records import FollowUp, Search, Status
from scrape_yp.practice.directory import Directory
from scrape_yp.practice.drill.audit import Evidence
from scrape_yp.practice.drill.chaos import Record
from scrape_yp.practice.drill.subject import Subject
from scrape_yp.practice.ports import Hit, Ports
from scrape_yp.practice.site import PracticeSite
from scrape_yp.practice.websites import NETWORKS, Websites
from scrape_yp.settings import Settings
from scrape_yp.sources import directory_host
from scrape_yp.sources.yellowpages.urls import PAGE_SIZE

PLACES = ("Austin, TX", "Round Rock, TX", "Waco, TX", "Temple, TX")

_RESULTS, _RESULTS_WITH_DETAILS = 290, 35  # a search
_WEBSITE_HOSTS = 100


@dataclass(frozen=True, slots=True)
class Plan:
    user: Settings
    folder: Path
    kills: int
    seed: int
    wishes: tuple[FollowUp, ...]

    @contextmanager
    def site(self) -> Iterator[tuple[PracticeSite, list[Hit]]]:
        """With more categories than any drill gets through, and the log of its websites."""
        names = [f"trade {n + 1}" for n in range(2 * self.kills + 20)]
        size = _RESULTS_WITH_DETAILS if self.wishes else _RESULTS
        with Ports() as server:
            websites = (
                Websites(server, _WEBSITE_HOSTS) if FollowUp.WEBSITES in self.wishes else None
            )
            with PracticeSite(Directory(names, PLACES, size, websites)) as site:
                yield site, server.hits

    def settings(self, base_url: str) -> Settings:
        """The default behaviour, with every wait cut short."""
        return Settings(
            workers=self.user.workers,
            transport=self.user.transport,
            data_dir=str(self.folder),
            budget_dir=str(self.folder / "budget"),
            base_url=base_url,
            rate=1200,
            website_rate=240,
            allowed_networks=NETWORKS,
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
    website_hits: Sequence[Hit],
    database: Database,
    searches: Sequence[Search],
    record: Record,
) -> Evidence:
    truth = site.directory.truth(searches, plan.wishes)
    details = sum(site.directory.needs_its_page(ypid, plan.wishes) for ypid in truth)
    visits = sum(bool(company.website_status) for company in truth.values())
    done = census.take(database).targets[Status.DONE]
    return Evidence(
        truth=truth,
        true_pages=len(searches) * math.ceil(site.directory.size / PAGE_SIZE) + details,
        exported=Subject(settings).export(),
        pages_saved=pages_saved(database),
        targets_not_done=abs(len(searches) + details + visits - done),
        integrity=database.integrity(),
        requests=site.requests,
        gap=directory_host(settings).gap,
        burst=settings.burst,
        record=record,
        website_hits=website_hits if visits else None,
        website_gap=60 / settings.website_rate,
    )


def pages_saved(database: Database) -> int:
    return sum(totals[counters.PAGES] for totals in counters.by_host(database).values())
