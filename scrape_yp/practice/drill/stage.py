"""What both drills share: the site, the settings, and collecting the evidence."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from scrape_yp.db.engine.connection import Database
from scrape_yp.db.queue import counters
from scrape_yp.db.records import FollowUp, Status
from scrape_yp.db.reports import census
from scrape_yp.practice.drill.audit import Evidence
from scrape_yp.practice.drill.chaos import Record
from scrape_yp.practice.drill.jobs import RadiusJob, TownsJob, TwoSourceJob
from scrape_yp.practice.drill.subject import Subject
from scrape_yp.practice.loopback_hosts import Hit, Ports
from scrape_yp.practice.overture import PracticeStore, separate_trades
from scrape_yp.practice.site import PracticeSite
from scrape_yp.practice.websites import NETWORKS, Websites
from scrape_yp.settings import Settings
from scrape_yp.sources import directory_host

_WEBSITE_HOSTS = 100
_STORE_DELAY = 0.05  # seconds, so that its reading lasts long enough to be killed


@dataclass(frozen=True, slots=True)
class Drill:
    user: Settings
    folder: Path
    kills: int
    seed: int
    lookups: tuple[FollowUp, ...]
    area: bool
    overture: bool = False  # beside the directory

    @contextmanager
    def staged(self) -> Iterator["Stage"]:
        """Start the practice servers, with more categories than the drill can get through."""
        names = [f"trade {n + 1}" for n in range(2 * self.kills + 20)]
        names = separate_trades(len(names)) if self.overture else names
        with Ports() as server, PracticeStore(_STORE_DELAY) as store:
            websites = (
                Websites(server, _WEBSITE_HOSTS) if FollowUp.WEBSITES in self.lookups else None
            )
            kind = RadiusJob if self.area else TwoSourceJob if self.overture else TownsJob
            job = kind(names, self.lookups, websites)
            with PracticeSite(job.directory) as site:
                yield Stage(job, site, store, server.hits)

    def settings(self, base_url: str, overture_url: str | None = None) -> Settings:
        """The default behaviour, with every wait cut short."""
        return Settings(
            workers=self.user.workers,
            transport=self.user.transport,
            data_dir=str(self.folder),
            budget_dir=str(self.folder / "budget"),
            base_url=base_url,
            overture_url=overture_url,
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


@dataclass(frozen=True, slots=True)
class Stage:
    job: TownsJob | RadiusJob
    site: PracticeSite
    store: PracticeStore
    website_hits: Sequence[Hit]

    def gather(
        self, settings: Settings, database: Database, categories: Sequence[str], record: Record
    ) -> Evidence:
        due = self.job.due(categories, database)
        visits = len({each.website for each in due.businesses.values() if each.website_status})
        done = census.take(database).targets[Status.DONE]
        return Evidence(
            truth=due.businesses,
            true_pages=due.list_pages + due.detail_pages,
            exported=Subject(settings).export(),
            pages_saved=counters.by_host(database)[directory_host(settings).name][counters.PAGES],
            targets_not_done=abs(due.searches + due.detail_pages + visits - done),
            integrity=database.integrity(),
            requests=self.site.requests,
            gap=directory_host(settings).gap,
            burst=settings.burst,
            record=record,
            website_hits=self.website_hits if visits else None,
            website_gap=60 / settings.website_rate,
        )


def pages_saved(database: Database) -> int:
    return sum(totals[counters.PAGES] for totals in counters.by_host(database).values())
