"""The busy part of a run: its workers, and then any look-up of e-mail domains."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass

from msgspec.structs import replace

from scrape_yp.app.email_check import EmailCheck
from scrape_yp.app.notifier import Notifier
from scrape_yp.app.workspace import Workspace
from scrape_yp.db.engine.connection import Database
from scrape_yp.db.jobs import jobs, runs
from scrape_yp.db.jobs.jobs import JobRecord
from scrape_yp.db.queue import hosts
from scrape_yp.db.queue.claim_order import ClaimOrder
from scrape_yp.db.records import Source
from scrape_yp.errors import ExitCode
from scrape_yp.report.snapshot import Snapshot
from scrape_yp.resilience.gate import open_gate, sharing_the_budget
from scrape_yp.resilience.gate_stores import Damaged
from scrape_yp.sources import overture_host
from scrape_yp.supervisor.loop import FROM_DASHBOARD, EarlyStop, Observer, supervise
from scrape_yp.system.signals import Stop
from scrape_yp.words import counted
from scrape_yp.worker.messages import Assignment

# What an interface supplies while workers run. Given a function that counts the progress, it yields
# an `Observer` that shows the progress and a `Stop` through which the user can end the run.
Watch = Callable[[Callable[[], Snapshot]], AbstractContextManager[tuple[Observer, Stop]]]


@dataclass(frozen=True, slots=True)
class Work:
    workspace: Workspace
    notifier: Notifier
    database: Database
    job: JobRecord | None
    assignment: Assignment

    def do(self, watch: Watch, check: EmailCheck | None) -> EarlyStop | None:
        """Returns None at the end of the work, or why it stopped before that."""
        order = ClaimOrder(self.database, self.assignment.scope, self.assignment.sources)
        if not (check or order.has_unfinished()):
            return None
        with watch(self._count) as (observer, stopper):
            while True:
                stop = self._supervise(observer, stopper) if order.has_unfinished() else None
                if check is None:
                    break
                found_dead = check.look_up(observer.notice, lambda: self._asked_to_stop(stopper))
                stop = self._asked_to_stop(stopper) or stop
                # A goal may have counted some whose domains are now known to be dead.
                if not (found_dead and stop and stop.exit_code == ExitCode.OK):
                    break
        if stop:
            (self.workspace.warn if stop.exit_code else self.workspace.note)(f"\n{stop.reason}")
        return stop

    def _count(self) -> Snapshot:
        """The job's progress, or the whole queue's once the run has moved on to that."""
        database, job = self.database, self.job
        is_ours = job and (self.assignment.scope or jobs.has_unfinished(database, job.id))
        return Snapshot.take(self.workspace.settings, database, job if is_ours else None)

    def _asked_to_stop(self, stopper: Stop) -> EarlyStop | None:
        if stopper.received:
            return EarlyStop.by_signal(stopper.received[0])
        return (
            FROM_DASHBOARD if runs.is_asked_to_stop(self.database, self.assignment.run_id) else None
        )

    def _supervise(self, observer: Observer, stopper: Stop) -> EarlyStop | None:
        workspace, sources = self.workspace, self.assignment.sources
        has_directory = Source.YELLOWPAGES in sources
        host = workspace.host if has_directory else overture_host(workspace.settings)
        if has_directory:
            with self.database.write():
                hosts.note_rate(self.database, host.name, host.rate)
        with sharing_the_budget(
            workspace.settings, host, observer.notice, workspace.warn
        ) as settings:
            settings = replace(settings, workers=1) if self.assignment.goal else settings
            low, high = settings.worker_bounds
            pool = counted(low, "worker") if low == high else f"{low} to {high} workers"
            if has_directory:
                doing = (
                    f"Crawling {host.name} with {pool}, at up to {host.rate:g} requests a minute"
                )
            elif Source.OVERTURE in sources:
                doing = f"Reading Overture's places from {host.name}"
            else:
                doing = "Visiting the websites"
            observer.notice(f"{doing}. Ctrl-C stops, and keeps the work.")
            stored, _ = open_gate(settings, host, self.database, 0).store.peek(host.name)
            if isinstance(stored, Damaged):
                workspace.warn(
                    "The record of recent requests (the token store) is damaged, so it starts "
                    "afresh. No business is lost."
                )
            return supervise(settings, self.assignment, stopper, observer, self._tell_of_pause)

    def _tell_of_pause(self, why: str) -> None:
        self.notifier.send("paused", [why])
