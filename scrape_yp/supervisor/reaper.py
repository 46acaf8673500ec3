"""Taking targets back from workers that are dead or silent. Never waits for the write lock."""

from collections.abc import Callable, Collection
from contextlib import suppress

from scrape_yp.db.engine.connection import Database
from scrape_yp.db.queue import leases
from scrape_yp.errors import LockBusy
from scrape_yp.settings import Settings
from scrape_yp.supervisor.child import Child
from scrape_yp.words import counted


class Reaper:
    def __init__(
        self, settings: Settings, database: Database, notice: Callable[[str], None]
    ) -> None:
        self._settings = settings
        self._database = database
        self._notice = notice
        self._dead: list[tuple[str, leases.Crash | None]] = []
        self._grace_until = 0.0
        self._saw_expired = False
        self._retries_are_off = True  # the clock may have stepped back since the last run

    def note_death(self, child: Child, *, blameless: bool) -> None:
        self._dead.append((child.id, None if blameless else child.crash))

    def excuse(self, now: float, *, clock_stepped_back: bool) -> None:
        """Give every lease time to be renewed, since no worker could send a heartbeat just now."""
        self._grace_until = now + self._settings.lease_timeout
        self._retries_are_off |= clock_stepped_back

    def reap(self, now: float, children: Collection[Child]) -> None:
        with suppress(LockBusy):  # what is left is done on the next call
            self._reap_own_dead()
            self._reap_other_runs({child.id for child in children}, patient=now < self._grace_until)
            self._reap_expired(patient=now < self._grace_until)
            if self._retries_are_off:
                longest = self._settings.retry_max_delay * (1 + self._settings.retry_jitter)
                leases.pull_in_retries(self._database, longest)
                self._retries_are_off = False

    def _reap_own_dead(self) -> None:
        while self._dead:
            worker_id, crash = self._dead[0]
            leases.reap_worker(self._database, worker_id, crash)
            del self._dead[0]

    def _reap_expired(self, *, patient: bool) -> None:
        """Reap expired leases, but only if the previous call saw some too.

        By then the supervisor has noticed any sleep or step of the clock that would explain them.
        """
        lease, saw_before = self._settings.lease_timeout, self._saw_expired
        self._saw_expired = not patient and leases.any_expired(self._database, lease)
        if self._saw_expired and saw_before:
            for path in leases.reap_expired(self._database, lease):
                self._notice(f"Took back {path}: its worker's heartbeat had stopped.")
            self._saw_expired = False

    def _reap_other_runs(self, own: set[str], *, patient: bool) -> None:
        """Reap the dead workers of an earlier run, or of another supervisor that was killed."""
        lease = float("inf") if patient else self._settings.lease_timeout
        reaped = [
            path
            for worker in leases.workers(self._database)
            if worker.id not in own and not worker.is_alive(self._database.now(), lease)
            for path in leases.reap_worker(self._database, worker.id)
        ]
        if reaped:
            work = counted(len(reaped), "search or page", "searches or pages")
            self._notice(f"Took back {work} from a run that was killed.")
