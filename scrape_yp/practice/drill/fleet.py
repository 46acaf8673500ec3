"""The drill on PostgreSQL: three supervisors, as if on three machines, that share one crawl."""

import random
import time
from collections.abc import Callable
from contextlib import ExitStack
from itertools import chain, takewhile

from msgspec.structs import replace

from scrape_yp import storage
from scrape_yp.db.engine.connection import Database
from scrape_yp.db.queue import leases
from scrape_yp.db.reports import overview
from scrape_yp.practice.cluster import PrivateCluster
from scrape_yp.practice.drill import stage
from scrape_yp.practice.drill.audit import Evidence
from scrape_yp.practice.drill.chaos import OddPages, Record, kill_worker, wait_until
from scrape_yp.practice.drill.subject import Subject
from scrape_yp.practice.relay import Relay
from scrape_yp.practice.scratch_database import scratch_database
from scrape_yp.practice.site import PracticeSite
from scrape_yp.targets.enqueue import enqueue
from scrape_yp.targets.plan import Plan

PRIVATE = "private"

_MACHINES, _WORKERS_EACH = 3, 2
_LEASE = 2.0
_OUTAGE = 1.5 * _LEASE
_EXTRA_KILLS = 20  # at most, until one has caught a worker with a claim
_FINISH_WITHIN = 300.0


def run_fleet(drill: stage.Drill, server_url: str, tell: Callable[[Record], None]) -> Evidence:
    """`server_url` may be `PRIVATE`. Only then is the server really crashed."""
    with ExitStack() as stack:
        cluster = stack.enter_context(PrivateCluster()) if server_url == PRIVATE else None
        url = stack.enter_context(scratch_database(cluster.url if cluster else server_url))
        staged = stack.enter_context(drill.staged())
        usual = drill.settings(staged.site.url)
        settings = replace(usual, db=url, workers=_WORKERS_EACH, rate=600, lease_timeout=_LEASE)
        database = stack.enter_context(storage.connect(settings, settings.hang_timeout))
        machines = []
        for number in range(1, _MACHINES + 1):
            relay = stack.enter_context(Relay(url))
            folder = drill.folder / f"machine-{number}"
            folder.mkdir()
            own = {"db": relay.url, "data_dir": str(folder), "budget_dir": str(folder / "budget")}
            subject = stack.enter_context(Subject(replace(settings, **own)))
            machines.append((subject, relay))
        fleet = _Fleet(drill, staged.site, database, machines, cluster)
        fleet.run(tell)
        return staged.gather(settings, database, fleet.categories, fleet.record)


class _Fleet:
    def __init__(
        self,
        drill: stage.Drill,
        site: PracticeSite,
        database: Database,
        machines: list[tuple[Subject, Relay]],
        cluster: PrivateCluster | None,
    ) -> None:
        self.record = Record(_MACHINES)
        self.categories: list[str] = []  # those that are queued so far
        self._drill = drill
        self._site = site
        self._directory = site.directory
        self._odd_pages = OddPages(site, self.record)
        self._database = database
        self._machines = machines
        self._cluster = cluster
        self._dice = random.Random(drill.seed)

    def run(self, tell: Callable[[Record], None]) -> None:
        blows = [
            self._cut_one_off,
            self._crash_server,
            self._restart_every_machine,
            *[self._odd_pages.serve_one_of_each] * (1 + self._drill.kills // 5),
            *[self._kill_worker] * (self._drill.kills - 1),
        ]
        self._dice.shuffle(blows)
        blows.insert(max(blows.index(self._cut_one_off), len(blows) // 2) + 1, self._lose_a_machine)
        self._keep_work_coming()
        for subject, _ in self._machines:
            subject.start(["crawl"])
        extra = takewhile(lambda _: not self.record.is_complete, [self._kill_worker] * _EXTRA_KILLS)
        for blow in chain(blows, extra):
            self._keep_work_coming()
            self._await_progress()
            blow()
            tell(self.record)
        survivors = [subject for subject, _ in self._machines]
        wait_until(lambda: all(s.exit_code is not None for s in survivors), _FINISH_WITHIN)
        for subject in survivors:
            self.record.count_exit(subject)

    def _keep_work_coming(self) -> None:
        """Queue more searches, so that every kill lands on a crawl that is under way."""
        while overview.due(self._database, _MACHINES * _WORKERS_EACH) < _MACHINES * _WORKERS_EACH:
            self.categories.append(category := self._directory.categories[len(self.categories)])
            more = self._directory.searches([category])
            enqueue(self._database, Plan(more, lookups=self._drill.lookups))

    def _await_progress(self) -> None:
        wait_until(
            lambda: len(leases.workers(self._database)) >= len(self._machines) * _WORKERS_EACH
        )
        before = stage.pages_saved(self._database)
        wait_until(lambda: stage.pages_saved(self._database) > before)
        time.sleep(self._dice.uniform(0, 0.15))

    def _kill_worker(self) -> None:
        subject, _ = self._dice.choice(self._machines)
        kill_worker(subject.any_worker(self._dice), self._database, self.record)

    def _restart_every_machine(self) -> None:
        for subject, _ in self._machines:
            self.record.kill_run(subject, whole_pool=False)
            self.record.count_strays(subject)
        started_at, seen = time.monotonic(), len(self._site.requests)
        for subject, _ in self._machines:
            subject.restart()
        wait_until(lambda: len(self._site.requests) > seen)
        self.record.restart_times.append(time.monotonic() - started_at)
        self.record.events.append("every supervisor was killed and started again")

    def _lose_a_machine(self) -> None:
        """It goes silent first, as one that loses power does, and it never comes back."""
        subject, relay = self._machines.pop(self._dice.randrange(len(self._machines)))
        relay.link.clear()
        self.record.kill_run(subject, whole_pool=True)
        self.record.events.append("one machine was killed for good")

    def _cut_one_off(self) -> None:
        _, relay = self._dice.choice(self._machines)
        relay.link.clear()
        time.sleep(2 * _LEASE)
        relay.link.set()
        self.record.workers_cut_off += _WORKERS_EACH
        self.record.events.append("one machine was cut off for twice its lease")

    def _crash_server(self) -> None:
        self.record.workers_cut_off += len(self._machines) * _WORKERS_EACH
        if self._cluster:
            self._cluster.crash()
            time.sleep(_OUTAGE)
            self._cluster.start()
            self._database.engine.close()  # our own connection died with it
            self.record.events.append("the server was crashed and restarted")
            return
        end = time.monotonic() + _OUTAGE
        while time.monotonic() < end:
            for _, relay in self._machines:
                relay.hang_up()
            time.sleep(0.005)
        self.record.events.append(
            "every connection was dropped, as the server is not ours to crash"
        )
