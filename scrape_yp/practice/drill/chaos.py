"""The kills, freezes and site faults of a drill, and the record of them."""

import random
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial

import psutil

from scrape_yp.db.engine.connection import Database
from scrape_yp.db.engine.sqlite import Sqlite
from scrape_yp.db.reports import drill
from scrape_yp.practice import faults
from scrape_yp.practice.drill.deliveries import Deliveries
from scrape_yp.practice.drill.subject import Subject, freeze, is_running, kill, thaw
from scrape_yp.practice.site import Exchange, PracticeSite

ORPHANS_EXIT_WITHIN = 2.0
_PATIENCE = 30.0  # seconds to wait for a recovery. One that never comes is reported as this long
_RESULT_PAGE = "^/[^/]+/[^/]+$"

_FAULTS = (
    faults.status(500),
    faults.status(503),
    faults.status(429, retry_after="1"),
    faults.challenge(403),
    faults.challenge(200),
    faults.reset,
    faults.cut_short,
)


@dataclass(slots=True)
class Record:
    machines: int = 1  # how many are simulated on this one, sharing its cores
    first_start: float = 0  # seconds to the first page, before any kill
    kills: int = 0
    workers_killed: int = 0  # each may cost one page
    workers_cut_off: int = 0  # and so may each of these
    faults: int = 0
    empty_pages: int = 0  # served in place of good ones
    pages_without_pager: int = 0
    processes_watched: int = 0  # for whether they outlive their supervisor
    runs_ended: int = 0
    bad_exits: int = 0
    left_behind: int = 0
    jobs_off: list[int] = field(default_factory=list)  # rows that each job lacked, or had wrong
    deliveries_killed: int = 0
    never_delivered: int = 0  # businesses, over all jobs
    delivered_twice: int = 0  # or delivered by a job that does not have them
    events: list[str] = field(default_factory=list)
    thaws: list[float] = field(default_factory=list)  # when, on the monotonic clock
    reclaim_times: list[float] = field(default_factory=list)  # from a death to the next claim
    restart_times: list[float] = field(default_factory=list)  # from a start to its first request

    @property
    def is_complete(self) -> bool:
        """Whether every kind of trouble that the audit speaks of has been seen."""
        odd_pages = self.empty_pages and self.pages_without_pager
        return bool(odd_pages and self.reclaim_times and self.restart_times)

    def kill_run(self, subject: Subject, *, whole_pool: bool) -> None:
        self.kills += 1
        self.workers_killed += subject.kill(whole_pool=whole_pool)

    def count_strays(self, subject: Subject) -> None:
        self.processes_watched += len(subject.known_workers)
        self.left_behind += subject.end_strays(ORPHANS_EXIT_WITHIN)

    def count_exit(self, subject: Subject) -> None:
        """Note the exit code of a run that should have ended by itself."""
        self.runs_ended += 1
        self.bad_exits += subject.exit_code != 0
        if subject.exit_code is not None:
            self.count_strays(subject)


class OddPages:
    """Wrong answers that look like the end of a search.

    No page gets two of them, since the crawler rightly believes an answer that it gets twice.
    """

    def __init__(self, site: PracticeSite, record: Record) -> None:
        self._site = site
        self._record = record
        self._served: set[str] = set()

    def serve_one_of_each(self) -> None:
        for fault in (self._empty, self._without_pager):
            self._site.break_(fault, _RESULT_PAGE, times=1, spared=self._served)

    def _empty(self, exchange: Exchange) -> None:
        self._served.add(exchange.path)
        self._record.empty_pages += 1
        faults.lists_nothing(exchange)

    def _without_pager(self, exchange: Exchange) -> None:
        self._served.add(exchange.path)
        self._record.pages_without_pager += 1
        faults.without_pager(exchange)


class Chaos:
    def __init__(self, seed: int, subject: Subject, site: PracticeSite, database: Sqlite) -> None:
        self.record = Record()
        self._dice = random.Random(seed)
        self._subject = subject
        self._site = site
        self._database = database
        self._odd_pages = OddPages(site, self.record)
        self._odd_pages.serve_one_of_each()  # now, as a job reads its lists first
        self._deliveries: Deliveries  # those of the job that is being crawled
        self._deck: list[Callable[[], None]] = []

    def strike(self, deliveries: Deliveries) -> None:
        """Cause the next trouble. Kinds are shuffled in sets, so a short drill has them all."""
        self._deliveries = deliveries
        if not self._deck:
            self._deck = [
                *[self._kill_worker] * 5,
                *[self._kill_writer] * 3,
                self._kill_supervisor,
                self._kill_everything,
                self._kill_everything_twice,
                self._kill_delivery,
                *[self._freeze_worker] * 2,
                self._freeze_writer,
                *[self._break_site] * 2,
                *[self._odd_pages.serve_one_of_each] * 2,
            ]
            self._dice.shuffle(self._deck)
        time.sleep(self._dice.uniform(0, 0.15))
        self._deck.pop()()

    def _kill_worker(self) -> None:
        kill_worker(self._subject.any_worker(self._dice), self._database, self.record)

    def _kill_writer(self) -> None:
        kill_worker(self._worker_in_a_transaction(), self._database, self.record)

    def _kill_delivery(self) -> None:
        if self._deliveries.kill_one(self._dice):
            self.record.kills += 1
            self.record.deliveries_killed += 1

    def _kill_supervisor(self) -> None:
        self._kill_run(whole_pool=False)
        self._await_first_request()

    def _kill_everything(self) -> None:
        self._kill_run(whole_pool=True)
        self._await_first_request()

    def _kill_everything_twice(self) -> None:
        """The second kill comes while the program is starting up after the first."""
        self._kill_run(whole_pool=True)
        time.sleep(self._dice.uniform(0.1, 1.2))
        self._kill_run(whole_pool=self._dice.random() < 0.5)
        self._await_first_request()

    def _kill_run(self, *, whole_pool: bool) -> None:
        if self._subject.exit_code is not None:
            return
        self.record.kill_run(self._subject, whole_pool=whole_pool)
        self.record.count_strays(self._subject)
        self._subject.restart()

    def _await_first_request(self) -> None:
        started_at, seen = time.monotonic(), len(self._site.requests)
        self._until(lambda: len(self._site.requests) > seen)
        if len(self._site.requests) > seen:
            self.record.restart_times.append(self._site.requests[seen].at - started_at)
        elif self._subject.exit_code is None:  # as against having had nothing left to ask for
            self.record.restart_times.append(time.monotonic() - started_at)

    def _freeze_worker(self) -> None:
        """Freeze a worker that holds a claim, to show that a stale claim is refused."""
        self._until(lambda: bool(self._holders()))
        self._freeze(next(iter(self._holders()), None))

    def _holders(self) -> list[psutil.Process]:
        return [w for w in self._subject.workers() if drill.claim_of(self._database, w.pid)]

    def _freeze_writer(self) -> None:
        self._freeze(self._worker_in_a_transaction())

    def _freeze(self, worker: psutil.Process | None) -> None:
        """Keep it frozen until another worker has its target, so it wakes with a stale claim."""
        if worker is None:
            return
        freeze(worker)
        if held := drill.claim_of(self._database, worker.pid):
            has_moved_on = partial(drill.has_moved_on, self._database, *held, frozen=True)
            self._until(lambda: has_moved_on() or not is_running(worker))
        self.record.thaws.append(time.monotonic())
        thaw(worker)

    def _break_site(self) -> None:
        fault, spell = self._dice.choice(_FAULTS), self._dice.uniform(0.1, 0.6)
        self.record.faults += 1
        broken = self._site.break_(fault)
        time.sleep(spell)
        self._site.mend(broken)

    def _worker_in_a_transaction(self) -> psutil.Process | None:
        """Left to chance, fewer than one kill in fifty would land inside a write."""
        workers = {worker.pid: worker for worker in self._subject.workers()}
        deadline = time.monotonic() + 0.5
        while time.monotonic() < deadline:
            time.sleep(0.001)
            if (hold := self._database.lock.current_hold()) and hold.pid in workers:
                return workers[hold.pid]
        return None

    def _until(self, condition: Callable[[], bool]) -> None:
        wait_until(lambda: condition() or self._subject.exit_code is not None)


def kill_worker(worker: psutil.Process | None, database: Database, record: Record) -> None:
    """kill -9 it, and time how long its target takes to be claimed again."""
    if worker is None:
        return
    freeze(worker)  # so that its claim can be read before it is reaped
    held = drill.claim_of(database, worker.pid)
    kill(worker)
    died_at = time.monotonic()
    record.kills += 1
    record.workers_killed += 1
    if held:
        wait_until(lambda: drill.has_moved_on(database, *held))
        record.reclaim_times.append(time.monotonic() - died_at)


def wait_until(condition: Callable[[], bool], patience: float = _PATIENCE) -> None:
    """Running out of patience is no error here: it shows in the audit."""
    deadline = time.monotonic() + patience
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.005)
