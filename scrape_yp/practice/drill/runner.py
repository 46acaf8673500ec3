"""Running a drill: rounds of work in one database, under chaos until enough kills have landed."""

import math
import time
from collections.abc import Callable
from pathlib import Path

from db import counters, overview
from db.connection import Database
from db.records import Status
from scrape_yp.pool import storage
from scrape_yp.practice.directory import Directory
from scrape_yp.practice.drill.audit import Evidence
from scrape_yp.practice.drill.chaos import ORPHANS_EXIT_WITHIN, Chaos, Record
from scrape_yp.practice.drill.subject import Subject
from scrape_yp.practice.site import PracticeSite
from scrape_yp.settings import Settings
from scrape_yp.yellowpages.urls import PAGE_SIZE

_PLACES = ("Austin, TX", "Round Rock, TX", "Waco, TX", "Temple, TX")
_CATEGORIES_A_ROUND = 2
_RESULTS, _RESULTS_WITH_DETAILS = 290, 35  # a search
_ROUND_TIMEOUT = 120.0


def settings_for(user: Settings, folder: Path, base_url: str) -> Settings:
    """The default behaviour, with every wait cut short."""
    return Settings(
        workers=user.workers,
        transport=user.transport,
        data_dir=str(folder),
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


class Drill:
    def __init__(self, user: Settings, folder: Path, kills: int, seed: int, details: bool) -> None:
        self._user = user
        self._folder = folder
        self._kills = kills
        self._seed = seed
        self._details = details
        most_rounds = kills + 10
        names = [f"trade {n + 1}" for n in range(most_rounds * _CATEGORIES_A_ROUND)]
        self._directory = Directory(names, _PLACES, _RESULTS_WITH_DETAILS if details else _RESULTS)

    def run(self, after_round: Callable[[Record], None]) -> Evidence:
        with PracticeSite(self._directory) as site:
            settings = settings_for(self._user, self._folder, site.url)
            subject = Subject(settings)
            with storage.connect(settings, settings.hang_timeout) as database:
                chaos = Chaos(self._seed, subject, site, database)
                try:
                    crawled = self._rounds(subject, chaos, database, after_round)
                finally:
                    subject.kill(whole_pool=True)
                    subject.end_strays(0)
                searches = self._directory.searches(crawled)
                truth = self._directory.truth(searches, details=self._details)
                lists = len(searches) * math.ceil(self._directory.size / PAGE_SIZE)
                details = len(truth) if self._details else 0
                done = overview.statuses(database)[Status.DONE]
                return Evidence(
                    truth=truth,
                    true_pages=lists + details,
                    exported=subject.export(),
                    pages_saved=_pages_saved(database),
                    targets_not_done=len(searches) + details - done,
                    integrity=database.integrity(),
                    requests=site.requests,
                    gap=60 / settings.rate,
                    burst=settings.burst,
                    record=chaos.record,
                )

    def _rounds(
        self, subject: Subject, chaos: Chaos, database: Database, tell: Callable[[Record], None]
    ) -> list[str]:
        """Returns the categories that were asked for."""
        categories = self._directory.categories
        for end in range(_CATEGORIES_A_ROUND, len(categories) + 1, _CATEGORIES_A_ROUND):
            names = [f"--category={name}" for name in categories[end - _CATEGORIES_A_ROUND : end]]
            pages_before = _pages_saved(database)
            places = [f"--location={place}" for place in _PLACES]
            subject.start([*names, *places, *(["--details"] if self._details else [])])
            deadline = time.monotonic() + _ROUND_TIMEOUT
            while subject.exit_code is None and time.monotonic() < deadline:
                subject.workers()  # so that it knows them all, should any be left behind
                under_way = _pages_saved(database) > pages_before
                if under_way and chaos.record.kills < self._kills:
                    chaos.strike()
                else:
                    time.sleep(0.02)
            if subject.exit_code is not None:
                chaos.record.left_behind += subject.end_strays(ORPHANS_EXIT_WITHIN)
            tell(chaos.record)
            if subject.exit_code != 0 or chaos.record.kills >= self._kills:
                break
        return categories[:end]


def _pages_saved(database: Database) -> int:
    return sum(totals[counters.PAGES] for totals in counters.by_host(database).values())
