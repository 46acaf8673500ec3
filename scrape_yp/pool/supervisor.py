"""The supervisor: keeps N workers going until the queue is empty, or the run has to stop."""

import os
import signal
from collections.abc import Collection
from dataclasses import dataclass
from typing import Protocol

from loguru import logger

from db import counters, overview
from db.connection import Database
from db.errors import StorageError
from scrape_yp.errors import ExitCode, RunStopped, exit_code_of
from scrape_yp.pool import files, messages, restarts, storage
from scrape_yp.pool.child import Child
from scrape_yp.pool.clock import WakingClock, read_clocks
from scrape_yp.pool.lock_watch import LockWatch
from scrape_yp.pool.logs import log_to_file
from scrape_yp.pool.reaper import Reaper
from scrape_yp.pool.signals import Signals
from scrape_yp.resilience import advice
from scrape_yp.resilience.token_store import TokenStore
from scrape_yp.settings import Settings
from scrape_yp.words import duration

_CORES = os.cpu_count() or 1
_TICK = 0.05
_PATIENCE = 0.05  # for the write lock: the loop must stay free to deal with whoever holds it
_TIME_TO_START = 30.0  # on a busy machine, imports alone can outlast a short hang_timeout
_IDLE_GRACE = 1.0  # with the queue empty, no worker has a page to finish
_PRUNE_EVERY = 60.0


class Observer(Protocol):
    def notice(self, message: str) -> None: ...

    def refresh(self, workers: Collection[Child]) -> None:
        """Called many times a second."""


@dataclass(frozen=True, slots=True)
class EarlyStop:
    reason: str
    exit_code: int


def supervise(settings: Settings, observer: Observer) -> EarlyStop | None:
    """Work the queue. Returns None once it is empty, or else why the run stopped first."""
    log_to_file(settings, f"supervisor-{os.getpid()}")
    with storage.connect(settings, _PATIENCE) as database, Signals(signal.SIGCHLD) as signals:
        return _Supervisor(settings, database, signals, observer).run()


class _Supervisor:
    def __init__(
        self, settings: Settings, database: Database, signals: Signals, observer: Observer
    ) -> None:
        self._settings = settings
        self._database = database
        self._signals = signals
        self._observer = observer
        self._children: dict[int, Child] = {}
        self._slots = [restarts.Slot() for _ in range(settings.workers)]
        self._reaper = Reaper(settings, database, self._notice)
        locks = (database.lock, TokenStore(settings.token_folder, _PATIENCE).lock)
        self._watches = [LockWatch(lock, settings.hang_timeout) for lock in locks]
        spare = settings.lease_timeout - settings.heartbeat_interval
        self._clock = WakingClock(read_clocks(), tolerance=min(max(spare / 2, 0.25), 2))
        self._headway = (counters.headway(database), 0.0)  # its last value, and since when
        self._pruned_at = -_PRUNE_EVERY
        self._stop: EarlyStop | None = None
        self._closing = False

    def run(self) -> EarlyStop | None:
        while self._tend() and not self._stop:
            self._top_up()
            self._signals.sleep(_TICK)
        self._shut_down()
        return self._stop

    def _tend(self) -> bool:
        """Look after the pool once. Returns whether the queue still holds work."""
        self._clock.tick(read_clocks())
        self._take_signals()
        self._hear_children()
        try:
            self._watch_locks()
            self._kill_hung()
            self._reaper.reap(self._clock.now, self._children.values())
            self._check_headway()
            self._prune_files()
            self._observer.refresh(self._children.values())
            return overview.has_unfinished(self._database)
        except (RunStopped, StorageError) as error:
            self._stop_early(str(error), exit_code_of(error))
            return True

    def _take_signals(self) -> None:
        if self._signals.received and not self._stop:
            first = self._signals.received[0]
            self._stop_early(f"Stopped by {signal.Signals(first).name}.", 128 + first)
            self._notice("Finishing the pages in flight. Press Ctrl-C again to quit at once.")

    def _hear_children(self) -> None:
        for child in list(self._children.values()):
            exited = child.has_exited()  # asked first, so that its last words are not missed
            for message in child.listen(self._clock.now):
                if isinstance(message, messages.Halt):
                    self._stop_early(message.text, message.exit_code)
                else:
                    self._observer.notice(message.text)
            if exited:
                self._bury(child)

    def _bury(self, child: Child) -> None:
        del self._children[child.slot]
        child.close()
        self._reaper.bury(child, blameless=self._closing)
        if self._closing or self._stop:
            return
        now, slot = self._clock.now, self._slots[child.slot]
        saved = child.activity is not None and child.activity.pages_saved > 0
        settled = now - child.started_at >= restarts.SETTLED_AFTER
        slot.vacated(now, had_worked=saved or settled or child.crash is not None)
        if slot.hopeless and child.died_by_itself:
            self._stop_early(
                f"Workers cannot run: the last one {child.cause_of_death}. Their logs are in "
                f"{files.LOGS.path(self._settings)}. Reinstalling scrape-yp may help.",
                ExitCode.STOPPED,
            )
        else:
            self._notice(f"Worker {child.id} {child.cause_of_death}; starting another.")

    def _watch_locks(self) -> None:
        now = self._clock.now
        for watch in self._watches:
            if message := watch.look(now, self._children.values()):
                self._notice(message)
        stalled = any(watch.stalled for watch in self._watches)
        if stalled or self._clock.disturbed:
            self._reaper.excuse(now, clock_stepped_back=self._clock.stepped_back)
        if stalled:
            for child in self._children.values():
                child.heard_at = now  # waiting for a lock is no hang

    def _kill_hung(self) -> None:
        for child in self._children.values():
            limit = max(self._settings.hang_timeout, 0 if child.activity else _TIME_TO_START)
            if self._clock.now - child.heard_at > limit:
                child.kill(f"hung for {duration(limit)} (hang_timeout)")

    def _check_headway(self) -> None:
        headway, now = counters.headway(self._database), self._clock.now
        if headway != self._headway[0]:
            self._headway = (headway, now)
        elif now - self._headway[1] > self._settings.give_up_after:
            cause = storage.gate_state(self._settings).cause
            raise RunStopped(
                advice.no_headway(self._settings, cause or overview.latest_error(self._database))
            )

    def _prune_files(self) -> None:
        if self._clock.now - self._pruned_at >= _PRUNE_EVERY:
            self._pruned_at = self._clock.now
            files.LOGS.prune(self._settings)
            files.JOURNAL.prune(self._settings)

    def _top_up(self) -> None:
        now = self._clock.now
        due = [
            n for n, slot in enumerate(self._slots) if n not in self._children and now >= slot.due
        ]
        # Starting is all CPU. One for each core at a time gets the first request out soonest.
        starting = [c for c in self._children.values() if not c.activity and now - c.started_at < 1]
        try:
            for number in due[: max(_CORES - len(starting), 0)]:
                self._children[number] = Child(self._settings, number, now)
        except OSError as error:
            reason = f"Cannot start a worker: {error.strerror}. Try fewer --workers."
            self._stop_early(reason, ExitCode.STOPPED)

    def _shut_down(self) -> None:
        """Let the workers finish their pages and release their claims, up to a deadline."""
        self._closing = True
        grace = self._settings.shutdown_grace if self._stop else _IDLE_GRACE
        deadline = self._clock.now + grace
        for child in self._children.values():
            child.ask_to_stop()
        while self._children:
            hurry = self._clock.now >= deadline or len(self._signals.received) > 1
            locked_out = any(watch.overdue for watch in self._watches)
            for child in self._children.values():
                # One that has not started has no page, and one behind a stuck lock cannot save it.
                if hurry or child.activity is None or locked_out:
                    child.kill("did not stop in time")
            self._signals.sleep(_TICK)
            self._tend()

    def _stop_early(self, reason: str, exit_code: int) -> None:
        if not self._stop and not self._closing:
            logger.error("{}", reason)
            self._stop = EarlyStop(reason, exit_code)

    def _notice(self, message: str) -> None:
        logger.warning("{}", message)
        self._observer.notice(message)
