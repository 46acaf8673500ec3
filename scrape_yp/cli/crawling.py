"""A whole run, for `crawl`, `resume` and `demo`: add, supervise, export, sum up."""

import itertools
from contextlib import suppress
from typing import Self

import click
from msgspec.structs import replace

from scrape_yp.app.notifier import Notifier
from scrape_yp.cli import display, session, terminal
from scrape_yp.cli.hints import next_steps
from scrape_yp.cli.invocation import command_line
from scrape_yp.db import census, counters, hosts, lead_queries, overview, refresh, runs, targets
from scrape_yp.db.census import Statuses
from scrape_yp.db.connection import Database
from scrape_yp.db.overview import Ids
from scrape_yp.errors import ExitCode, ScrapeError, StorageError, exit_code_of
from scrape_yp.export.destination import Destination
from scrape_yp.fetch.client import open_transport
from scrape_yp.fetch.transport import ca_bundle
from scrape_yp.leads.filters import Filter
from scrape_yp.report import estimate, summary
from scrape_yp.report.snapshot import Snapshot
from scrape_yp.resilience import metrics
from scrape_yp.resilience.gate import open_gate, sharing_the_budget
from scrape_yp.resilience.stores import Damaged
from scrape_yp.settings import Settings
from scrape_yp.settings.recipe import Recipe
from scrape_yp.supervisor.loop import EarlyStop, supervise
from scrape_yp.targets.job import Job, enqueue
from scrape_yp.words import counted, printable

_TITLES: dict[int, str] = {ExitCode.OK: "finished", ExitCode.SOME_FAILED: "finished, with failures"}


def crawl(recipe: Recipe, job: Job, *, only_named: bool = False) -> int:
    """Returns the exit code, judged on the searches that were named, or on all if none was."""
    with _Run(recipe) as run, session.open_for(run.settings, job) as database:
        added = enqueue(database, job)
        terminal.chat(estimate.added_lines(run.settings, job, added))
        return run.carry_out(database, added.named, only_named=only_named)


def resume(recipe: Recipe, named: Ids) -> int:
    with _Run(recipe) as run, session.open_existing(run.settings) as database:
        return run.carry_out(database, named, only_named=recipe.scope is not None)


class _Run:
    """Checks all that it can when it is made, so that a crawl of days does not end on a typo."""

    def __init__(self, recipe: Recipe) -> None:
        self.settings = settings = recipe.choices.settings()
        # Files first, as stdout can block.
        self._outputs = sorted(map(Destination.parse, recipe.outputs), key=lambda o: o.path is None)
        names = [str(output.path.absolute()) if output.path else "-" for output in self._outputs]
        self._recipe = replace(recipe, outputs=tuple(names))
        self._notifier = Notifier(settings.notify, _warn)
        ca_bundle()
        if settings.proxies or settings.impersonate != Settings().impersonate:
            open_transport(settings)  # only the library can judge these, and it is slow to import

    def __enter__(self) -> Self:
        return self

    def __exit__(self, _: object, error: BaseException | None, __: object) -> None:
        if isinstance(error, ScrapeError | StorageError):
            self._notifier.send("stopped early", [str(error)])
        self._notifier.wait()

    def carry_out(self, database: Database, named: Ids, *, only_named: bool) -> int:
        if not census.take(database, named).targets.total:
            raise session.nothing_queued(self.settings)
        scope = targets.scope_of(named) if named and only_named else None
        if named:
            targets.put_first(database, named, scope)
        run_id = runs.begin(database, replace(self._recipe, scope=scope).encode(), named)

        salvaged_before = counters.total(database, metrics.SALVAGED)
        stop = self._work(database, scope) if overview.has_unfinished(database, scope) else None
        reason = stop.reason if stop else None
        ours = census.take(database, named)
        code = _verdict(ours.targets, stop)
        exported, failure = self._export(database, named, code)
        if failure:
            code, reason = exit_code_of(failure), reason or str(failure)

        snapshot = Snapshot.take(self.settings, database)
        salvaged = counters.total(database, metrics.SALVAGED) - salvaged_before
        report = [
            *summary.of_run(database, snapshot, named, ours, stopped_early=stop is not None),
            *summary.of_salvage(snapshot, salvaged),
            *exported,
            *next_steps(
                ours,
                carry_on=command_line("resume"),
                offer_export=snapshot.companies > 0 and not self._outputs,
            ),
        ]
        with suppress(StorageError):  # if that is why the run stopped, it has been said
            if not reason:
                refresh.close(database, named if scope else None)
            runs.end(database, run_id, code, reason and printable(reason))
        self._notifier.send(_TITLES.get(code, "stopped early"), [reason or "", *report])
        warned = salvaged or any(host.warnings() for host in snapshot.hosts)
        if code or warned or not terminal.is_quiet():
            terminal.say(report, err=any(output.path is None for output in self._outputs))
        return code

    def _work(self, database: Database, scope: str | None) -> EarlyStop | None:
        with database.write():
            hosts.note_rate(database, self.settings.host, self.settings.host_rate)
        low, high = self.settings.worker_bounds
        pool = counted(low, "worker") if low == high else f"{low} to {high} workers"
        with (
            display.showing(
                self.settings, database, self._notifier, quiet=terminal.is_quiet()
            ) as screen,
            sharing_the_budget(self.settings, screen.notice, _warn) as settings,
        ):
            screen.notice(
                f"Crawling {settings.host} with {pool}, at up to "
                f"{settings.host_rate:g} requests a minute. Ctrl-C stops, and keeps the work."
            )
            stored, _ = open_gate(settings, database, 0).store.peek(settings.host)
            if isinstance(stored, Damaged):
                _warn("The token store is damaged, so the budget starts from an empty bucket.")
            stop = supervise(settings, scope, screen)
        if stop:
            _warn(f"\n{stop.reason}")
        return stop

    def _export(
        self, database: Database, named: Ids, code: int
    ) -> tuple[list[str], StorageError | None]:
        """What to tell the user, and any failure. One output's trouble costs no other."""
        told, failure, only = [""], None, self._recipe.only
        for output in self._outputs:
            try:
                told += _write(database, named, only, output, code)
            except BrokenPipeError:
                told.append("The reader of stdout left before the end of the list.")
            except StorageError as error:
                _warn(f"Error: {error}")
                failure = error
        return [*told, *summary.email_hint(database, named, only)] if self._outputs else [], failure


def _warn(message: str) -> None:
    click.echo(message, err=True)


def _verdict(statuses: Statuses, stop: EarlyStop | None) -> int:
    # A stop that only other targets ran into does not count against the named ones.
    if stop and (stop.exit_code != ExitCode.STOPPED or statuses.unfinished):
        return stop.exit_code
    if statuses.given_up:
        return ExitCode.SOME_FAILED
    # Another command can put a target back in the queue just as this one ends.
    return ExitCode.STOPPED if statuses.unfinished else ExitCode.OK


def _write(
    database: Database, named: Ids, only: Filter, output: Destination, code: int
) -> list[str]:
    found = lead_queries.stream(database, named, only)
    first = list(itertools.islice(found, 1))
    if not first and output.path and output.path.exists():
        return [f"There is nothing to export, so {output.path} was left as it is."]
    if not first and code != ExitCode.OK:
        return ["There is nothing to export yet."]
    searches = overview.members(database, overview.Group.SEARCHES, named)
    return output.write(itertools.chain(first, found), searches)
