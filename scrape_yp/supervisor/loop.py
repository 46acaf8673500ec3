"""The supervisor: keeps the workers going until the queue is empty, or the run has to stop."""

import os
import signal
import time
from collections.abc import Callable, Collection
from dataclasses import dataclass
from datetime import datetime
from typing import Protocol

from scrape_yp import storage
from scrape_yp.db.engine.connection import Database
from scrape_yp.db.jobs import runs
from scrape_yp.db.queue import counters
from scrape_yp.db.queue.claim_order import ClaimOrder
from scrape_yp.db.records import Source
from scrape_yp.db.reports import overview
from scrape_yp.errors import DatabaseAway, ExitCode, RunStopped, StorageError, exit_code_of
from scrape_yp.resilience import advice
from scrape_yp.resilience.gate import open_gate
from scrape_yp.resilience.gate_stores import TokenStore
from scrape_yp.settings import Settings
from scrape_yp.sources import directory_host, overture_host
from scrape_yp.supervisor.child import Child
from scrape_yp.supervisor.clock import WakingClock
from scrape_yp.supervisor.lock_watch import LockWatch
from scrape_yp.supervisor.reaper import Reaper
from scrape_yp.supervisor.roster import OTHER_SOURCES, Roster
from scrape_yp.supervisor.scaling import Scaler
from scrape_yp.system.signals import Stop
from scrape_yp.words import counted, duration
from scrape_yp.worker import files, messages

_QUICK_TICK, _SLOW_TICK = 0.05, 0.5  # a signal or a child's exit cuts either short
_PATIENCE = 0.05  # for the write lock: the loop must stay free to deal with whoever holds it
_IDLE_GRACE = 1.0  # with the queue empty, no worker has a page to finish
_PRUNE_EVERY = 60.0
_RECONNECT_EVERY = 0.5


class Observer(Protocol):
    def notice(self, message: str) -> None: ...

    def refresh(self, workers: Collection[Child]) -> None:
        """Called at least twice a second."""


@dataclass(frozen=True, slots=True)
class EarlyStop:
    reason: str
    exit_code: int

    @classmethod
    def by_signal(cls, number: int) -> "EarlyStop":
        name = "Ctrl-C (SIGINT)" if number == signal.SIGINT else signal.Signals(number).name
        return cls(f"Stopped by {name}.", 128 + number)


FROM_DASHBOARD = EarlyStop("Stopped from the dashboard.", 128 + signal.SIGINT)


def supervise(
    settings: Settings,
    assignment: messages.Assignment,
    stop: Stop,
    observer: Observer,
    on_pause: Callable[[str], None],
) -> EarlyStop | None:
    """Work the queue. Returns None at the end, or why it stopped.

    `on_pause` is called once each time that no page has been saved for `notify_after`.
    """
    with storage.attach(settings, _PATIENCE) as database:
        return _Supervisor(settings, assignment, database, stop, observer, on_pause).run()


class _Supervisor:
    def __init__(
        self,
        settings: Settings,
        assignment: messages.Assignment,
        database: Database,
        signals: Stop,
        observer: Observer,
        on_pause: Callable[[str], None],
    ) -> None:
        has_directory = Source.YELLOWPAGES in assignment.sources
        self._host = host = (directory_host if has_directory else overture_host)(settings)
        self._settings = settings
        self._run_id = assignment.run_id
        self._database = database
        self._signals = signals
        self._observer = observer
        self._on_pause = on_pause
        self._log_file = files.LOGS.path(settings) / f"supervisor-{os.getpid()}.log"
        self._order = ClaimOrder(database, assignment.scope, assignment.sources)
        self._has_goal = assignment.goal is not None
        self._wants_directory = False
        self._roster = Roster(settings, assignment)
        self._halted: dict[Source, EarlyStop] = {}  # while the other sources finish
        self._scaler = Scaler(*settings.worker_bounds, host.gap)
        self._reaper = Reaper(settings, database, self._notice)
        self._gate = open_gate(settings, host, database, _PATIENCE)
        stores = (self._gate.common.store, self._gate.store)
        locks = [*(store.lock for store in stores if isinstance(store, TokenStore)), database.lock]
        self._watches = [LockWatch(lock, settings.hang_timeout) for lock in locks if lock]
        spare = settings.lease_timeout - settings.heartbeat_interval
        tolerance = min(max(spare / 2, 0.25), 2)
        self._clock = WakingClock(time.monotonic(), time.time(), tolerance)
        # A slow crawl needs little tending, and may run on a laptop's battery for days.
        self._tick = min(max(min(tolerance / 4, host.gap / 4), _QUICK_TICK), _SLOW_TICK)
        self._saved, self._saved_at = -1, 0.0
        self._has_saved_nothing = True
        self._told_of_pause_at: float | None = None
        self._pruned_at = -_PRUNE_EVERY
        self._away_since: float | None = None  # the last try at a database that is out of reach
        self._stop: EarlyStop | None = None
        self._closing = False

    def run(self) -> EarlyStop | None:
        while self._tend() and not self._stop:
            self._signals.sleep(self._tick)
        self._shut_down()
        reasons = " ".join(each.reason for each in self._halted.values())
        halted = EarlyStop(reasons, ExitCode.STOPPED) if reasons else None
        is_by_signal = self._stop and self._stop.exit_code != ExitCode.STOPPED
        return self._stop if is_by_signal else halted or self._stop

    def _tend(self) -> bool:
        """Look after the pool once. Returns whether the queue may still hold work."""
        self._clock.tick(time.monotonic(), time.time())
        self._take_signals()
        try:
            self._hear_children()
            self._watch_locks()
            self._kill_hung()
            self._prune_files()
            has_work = self._tend_queue()
            if has_work and not (self._stop or self._closing):
                is_on = self._wants_directory and Source.YELLOWPAGES not in self._halted
                self._roster.resize(self._scaler.size if is_on else 0, self._clock.now)
        except (RunStopped, StorageError) as error:
            self._stop_early(str(error), exit_code_of(error))
            return True
        return has_work

    def _tend_queue(self) -> bool:
        """The part of `_tend` that needs the database, which may be out of reach for a while."""
        now = self._clock.now
        if self._away_since is not None and now - self._away_since < _RECONNECT_EVERY:
            return True
        try:
            self._reaper.reap(now, self._roster.children)
            self._check_for_stall()
            self._hear_stop_request()
            self._scale()
            self._call_workers()
            self._observer.refresh(self._roster.children)
            has_work = self._has_work(*Source)
        except DatabaseAway as error:
            if now - self._saved_at > self._settings.give_up_after:
                raise
            self._tell_of_pause(str(error))
            if self._away_since is None:
                self._notice(f"{error} No requests are sent until it is back.")
            self._away_since = now
            self._reaper.excuse(now + _RECONNECT_EVERY, clock_stepped_back=False)
            return True
        if self._away_since is not None:
            self._away_since = None
            self._notice("The database is back.")
        return has_work

    def _take_signals(self) -> None:
        if self._signals.received and not self._stop:
            stop = EarlyStop.by_signal(self._signals.received[0])
            self._stop_early(stop.reason, stop.exit_code)
            self._notice(
                "Finishing the pages that are under way. Press Ctrl-C again to quit at once."
            )

    def _hear_children(self) -> None:
        for child in self._roster.children:
            exited = child.has_exited()  # asked first, so that no last message is missed
            for message in child.listen(self._clock.now):
                if isinstance(message, messages.Halt):
                    self._halt(child, message)
                else:
                    self._observer.notice(message.text)
            if exited:
                self._roster.remove(child)
                self._reaper.note_death(child, blameless=self._closing)
                if not (child.asked_to_stop or self._stop):
                    self._roster.plan_replacement(child, self._clock.now)
                    self._notice(f"Worker {child.id} {child.cause_of_death}; starting another.")

    def _halt(self, child: Child, halt: messages.Halt) -> None:
        child.ask_to_stop()
        if not halt.is_only_this_source:
            self._stop_early(halt.text, halt.exit_code)
        elif child.source not in self._halted:
            self._log("ERROR", halt.text)
            self._halted[child.source] = EarlyStop(halt.text, halt.exit_code)

    def _has_work(self, *sources: Source) -> bool:
        going = [source for source in sources if source not in self._halted]
        return bool(going) and self._order.has_unfinished(*going)

    def _watch_locks(self) -> None:
        now = self._clock.now
        for watch in self._watches:
            if message := watch.look(now, self._roster.children):
                self._notice(message)
        stalled = any(watch.stalled for watch in self._watches)
        if stalled or self._clock.disturbed:
            self._reaper.excuse(now, clock_stepped_back=self._clock.stepped_back)
        if stalled:
            for child in self._roster.children:
                child.heard_at = now  # waiting for a lock is no hang

    def _kill_hung(self) -> None:
        for child in self._roster.children:
            if self._clock.now - child.heard_at > child.longest_silence:
                child.kill(f"hung for {duration(child.longest_silence)} (hang_timeout)")

    def _check_for_stall(self) -> None:
        if (saved := counters.work_saved(self._database)) != self._saved:
            self._has_saved_nothing = self._saved < 0  # the first look finds what was there
            self._saved, self._saved_at = saved, self._clock.now
        stalled_for = self._clock.now - self._saved_at
        if stalled_for > min(self._settings.give_up_after, self._settings.notify_after):
            gate = self._gate.look()
            cause = gate.cause or overview.latest_error(self._database)
            if stalled_for > self._settings.give_up_after:
                raise RunStopped(
                    advice.no_progress(
                        self._settings,
                        cause,
                        gate.cause_type,
                        from_the_start=self._has_saved_nothing,
                    )
                )
            self._tell_of_pause(f"The last failure was {cause}." if cause else "")

    def _tell_of_pause(self, cause: str) -> None:
        is_long = self._clock.now - self._saved_at > self._settings.notify_after
        if is_long and self._told_of_pause_at != self._saved_at:
            self._told_of_pause_at = self._saved_at
            self._notice(message := advice.paused(self._settings, self._host, cause))
            self._on_pause(message)

    def _hear_stop_request(self) -> None:
        if not (self._stop or self._closing) and runs.is_asked_to_stop(
            self._database, self._run_id
        ):
            self._stop = FROM_DASHBOARD

    def _scale(self) -> None:
        workers, size = self._roster.at_work, self._scaler.size
        if self._settings.workers != "auto" or len(workers) != size:
            return
        if self._scaler.observe(self._clock.elapsed, sum(worker.is_busy for worker in workers)):
            self._scaler.decide(ready=overview.due(self._database, at_most=size))
            if self._scaler.size != size:
                self._notice(f"Going from {size} to {counted(self._scaler.size, 'worker')}.")

    def _call_workers(self) -> None:
        """Start a source's workers once it has work. They then stay until the end of the run."""
        if self._stop or self._closing:
            return
        for source in OTHER_SOURCES:
            if self._roster.could_use_another(source, self._clock.now) and self._has_work(source):
                self._roster.add(source, self._clock.now)
        if not self._wants_directory:  # its worker also counts the leads toward a goal
            must_wait = Source.OVERTURE not in self._halted and self._order.is_overture_next()
            is_needed = self._has_goal or self._has_work(Source.YELLOWPAGES)
            self._wants_directory = is_needed and not must_wait

    def _prune_files(self) -> None:
        if self._clock.now - self._pruned_at >= _PRUNE_EVERY:
            self._pruned_at = self._clock.now
            files.LOGS.prune(self._settings)
            files.JOURNAL.prune(self._settings)

    def _shut_down(self) -> None:
        """Let the workers finish their pages and release their claims, up to a deadline."""
        self._closing = True
        deadline = self._clock.now + (self._settings.shutdown_grace if self._stop else _IDLE_GRACE)
        for child in self._roster.children:
            child.ask_to_stop()
        while self._roster.children:
            hurry = self._clock.now >= deadline or len(self._signals.received) > 1
            locked_out = any(watch.overdue for watch in self._watches)
            for child in self._roster.children:
                # One that has not started has no page, and one behind a stuck lock cannot save it.
                if hurry or child.activity is None or locked_out:
                    child.kill("did not stop in time")
            self._signals.sleep(_QUICK_TICK)
            self._tend()

    def _stop_early(self, reason: str, exit_code: int) -> None:
        if not self._stop and not self._closing:
            self._log("ERROR" if exit_code else "INFO", reason)
            self._stop = EarlyStop(reason, exit_code)

    def _notice(self, message: str) -> None:
        self._log("WARNING", message)
        self._observer.notice(message)

    def _log(self, level: str, message: str) -> None:
        """Write to the log without loguru, whose logger belongs to the program that runs us."""
        now = datetime.now().isoformat(" ", "milliseconds")
        files.append_line(self._log_file, f"{now} {level:7} {message}")
