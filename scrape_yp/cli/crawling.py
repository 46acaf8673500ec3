"""A whole run, for `crawl` and `demo`: add, supervise, export, sum up."""

import itertools
from collections.abc import Sequence
from contextlib import suppress

import click

from db import census, hosts, leads, overview, refresh
from db.census import Statuses
from db.connection import Database
from db.overview import Ids
from db.records import Filter
from scrape_yp.cli import session
from scrape_yp.cli.hints import next_steps
from scrape_yp.errors import ExitCode
from scrape_yp.fetch.client import open_transport
from scrape_yp.leads.export import Destination
from scrape_yp.leads.order import Order, enqueue
from scrape_yp.pool.supervisor import EarlyStop, supervise
from scrape_yp.report import display, estimate, summary
from scrape_yp.report.snapshot import Snapshot
from scrape_yp.resilience.gate import open_gate
from scrape_yp.resilience.stores import Damaged
from scrape_yp.settings import Settings
from scrape_yp.words import counted


def crawl(settings: Settings, order: Order, outputs: Sequence[Destination], only: Filter) -> int:
    """Returns the exit code, judged on the searches that were named, or on all if none was."""
    if settings.proxies or settings.impersonate != Settings().impersonate:
        open_transport(settings)  # only the library can judge these, and it is slow to import
    with session.open_for(settings, order) as database:
        receipt = enqueue(database, order, first=True)
        named = receipt.named
        if not census.take(database, named).targets.total:
            raise session.nothing_queued(settings)
        session.echo(estimate.receipt_lines(settings, order, receipt), err=True)
        stop = _work(settings, database) if overview.has_unfinished(database) else None
        if stop:
            with suppress(OSError):
                click.echo(f"\n{stop.reason}", err=True)
        ours = census.take(database, named)
        code = _verdict(ours.targets, stop)

        # The files come first: printing can fail, if the terminal or the pipe has gone by now.
        exported = [line for out in outputs for line in _export(database, named, only, out, code)]
        if not stop:
            refresh.close(database)
        snapshot = Snapshot.take(settings, database)
        report = [
            *summary.of_run(database, snapshot, named, ours, stopped_early=stop is not None),
            *(["", *exported, *summary.email_hint(database, named, only)] if outputs else []),
            *next_steps(
                ours,
                carry_on="run the same command again",
                offer_export=snapshot.companies > 0 and not outputs,
            ),
        ]
        session.echo(report, err=any(output.path is None for output in outputs))
    return code


def _work(settings: Settings, database: Database) -> EarlyStop | None:
    with database.write():
        hosts.note_rate(database, settings.host, settings.host_rate)
    low, high = settings.worker_bounds
    pool = counted(low, "worker") if low == high else f"{low} to {high} workers"
    with display.showing(settings, database) as screen:
        screen.notice(
            f"Crawling {settings.host} with {pool}, at up to "
            f"{settings.host_rate:g} requests a minute. Ctrl-C stops, and keeps the work."
        )
        stored, _ = open_gate(settings, database, 0).store.peek(settings.host)
        if isinstance(stored, Damaged):
            screen.notice("The token store is damaged, so the budget starts from an empty bucket.")
        return supervise(settings, screen)


def _verdict(statuses: Statuses, stop: EarlyStop | None) -> int:
    # A stop that only other targets ran into does not count against the named ones.
    if stop and (stop.exit_code != ExitCode.STOPPED or statuses.unfinished):
        return stop.exit_code
    if statuses.given_up:
        return ExitCode.SOME_FAILED
    # Another command can put a target back in the queue just as this one ends.
    return ExitCode.STOPPED if statuses.unfinished else ExitCode.OK


def _export(
    database: Database, named: Ids, only: Filter, output: Destination, code: int
) -> list[str]:
    found = leads.stream(database, named, only)
    first = list(itertools.islice(found, 1))
    if not first and output.path and output.path.exists():
        return [f"There is nothing to export, so {output.path} was left as it is."]
    if not first and code != ExitCode.OK:
        return ["There is nothing to export yet."]
    searches = overview.members(database, overview.Group.SEARCHES, named)
    return output.write(itertools.chain(first, found), searches)
