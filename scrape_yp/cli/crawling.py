"""A whole run, for `crawl` and `demo`: add, supervise, export, sum up."""

import itertools
from collections.abc import Iterator

import click

from db import companies, overview, targets
from db.connection import Database
from db.overview import Ids
from db.records import Status
from scrape_yp.cli import session
from scrape_yp.cli.invocation import command_line
from scrape_yp.cli.target_options import Wanted
from scrape_yp.errors import ExitCode
from scrape_yp.fetch.client import open_transport
from scrape_yp.leads.export import Destination
from scrape_yp.pool.supervisor import EarlyStop, supervise
from scrape_yp.report import display, summary
from scrape_yp.report.snapshot import Snapshot, given_up, tally, unfinished
from scrape_yp.resilience.token_store import Damaged, peek
from scrape_yp.settings import Settings
from scrape_yp.words import counted


def crawl(settings: Settings, wanted: Wanted, output: Destination | None) -> int:
    """Returns the exit code, judged on the searches that were named, or on all if none was."""
    if settings.proxies or settings.impersonate != Settings().impersonate:
        open_transport(settings)  # only the library can judge these, and it is slow to import
    opener = session.open_database if wanted.searches else session.open_existing
    with opener(settings) as database:
        named = _queue(database, wanted)
        if not any(overview.statuses(database, named).values()):
            raise session.nothing_queued(settings)
        stop = _work(settings, database) if overview.has_unfinished(database) else None
        statuses = overview.statuses(database, named)
        code = stop.exit_code if stop else _verdict(statuses)
        to_stderr = output is not None and output.path is None
        if stop:
            click.echo(f"\n{stop.reason}", err=True)
        session.echo(_summary(settings, database, named, stop), err=to_stderr)
        if output:
            click.echo(f"\n{_export(database, named, output, code)}", err=to_stderr)
        session.echo(summary.next_steps(_steps(database, statuses, output)), err=to_stderr)
    return code


def _queue(database: Database, wanted: Wanted) -> Ids:
    if wanted.searches:
        return targets.add(database, wanted.searches, wanted.page_limit, first=True).ids
    if wanted.max_pages:
        targets.limit_all(database, wanted.page_limit)
    return None


def _work(settings: Settings, database: Database) -> EarlyStop | None:
    with display.showing(settings, database) as screen:
        screen.notice(
            f"Crawling {settings.host} with {counted(settings.workers, 'worker')}, at up to "
            f"{settings.host_rate:g} requests a minute. Ctrl-C stops, and keeps the work."
        )
        if isinstance(peek(settings.token_folder, settings.host), Damaged):
            screen.notice("The token store is damaged, so the budget starts from an empty bucket.")
        return supervise(settings, screen)


def _verdict(statuses: dict[Status, int]) -> ExitCode:
    if given_up(statuses):
        return ExitCode.SOME_FAILED
    # Another command can put a target back in the queue just as this one ends.
    return ExitCode.STOPPED if unfinished(statuses) else ExitCode.OK


def _summary(
    settings: Settings, database: Database, named: Ids, stop: EarlyStop | None
) -> Iterator[str]:
    snapshot = Snapshot.take(settings, database)
    state = "Stopped early, with the work kept" if stop else "Finished"
    yield ""
    yield f"{state}: {tally(overview.statuses(database, named))}."
    if outcomes := overview.outcomes(database, named):
        yield summary.outcome_line(outcomes)
    yield f"In all, {snapshot.haul()}."
    yield from summary.findings(database, named)
    yield from summary.host_lines(snapshot)


def _export(database: Database, named: Ids, output: Destination, code: int) -> str:
    leads = companies.leads(database, named)
    first = list(itertools.islice(leads, 1))
    if not first and output.path and output.path.exists():
        return f"Nothing was found, so {output.path} was left as it is."
    if not first and code != ExitCode.OK:
        return "Nothing was found, so nothing was exported."
    count = output.write(itertools.chain(first, leads))
    return f"Wrote {counted(count, 'business', 'businesses')} to {output.path or 'stdout'}."


def _steps(
    database: Database, statuses: dict[Status, int], output: Destination | None
) -> dict[str, str]:
    steps = {}
    if unfinished(statuses):
        steps["To carry on"] = "run the same command again"
    if given_up(statuses):
        steps["To try the failed ones again"] = command_line("reset-failed")
    if not output and companies.count(database):
        steps["To get the list"] = command_line("export leads.csv")
    return steps
