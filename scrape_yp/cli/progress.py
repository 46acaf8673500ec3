import json
import time

import click

from scrape_yp import storage
from scrape_yp.cli import session
from scrape_yp.cli.hints import how_to_start, next_steps
from scrape_yp.cli.invocation import command_line
from scrape_yp.cli.options import WHERE, with_settings
from scrape_yp.report import progress
from scrape_yp.report.snapshot import Snapshot
from scrape_yp.settings import Settings
from scrape_yp.settings.recipe import command_that_carries_on

_WATCH_EVERY = 2.0


@click.command("progress")
@click.option("--json", "as_json", is_flag=True, help="One line of JSON, for scripts.")
@click.option("--watch", is_flag=True, help="Show it again every 2 s, until Ctrl-C.")
@click.option("--all", "everything", is_flag=True, help="List every search and its outcome.")
@with_settings(*WHERE)
def command(settings: Settings, as_json: bool, watch: bool, everything: bool) -> None:
    """Show how far the crawl is, what its workers are doing, and what failed.

    \b
    Example:
      scrape-yp progress --watch
    """
    while True:
        report = _report(settings, as_json, everything)
        if watch and not as_json:
            click.clear()
        click.echo(report)
        if not watch:
            return
        time.sleep(_WATCH_EVERY)


def _report(settings: Settings, as_json: bool, everything: bool) -> str:
    if not storage.may_exist(settings):
        if as_json:
            return json.dumps(progress.as_json(None, Snapshot(), everything=everything))
        return f"There is no crawl in {settings.database_name} yet. {how_to_start()}"
    with session.open_database(settings) as database:
        snapshot = Snapshot.take(settings, database)
        if as_json:
            return json.dumps(progress.as_json(database, snapshot, everything=everything))
        lines = progress.lines(settings, database, snapshot, everything=everything)
        steps = next_steps(
            snapshot.census,
            carry_on=None if snapshot.workers else command_line(command_that_carries_on(database)),
            offer_export=snapshot.companies > 0,
        )
        return "\n".join([*lines, *steps])
