import click

from db import targets
from scrape_yp.cli import session
from scrape_yp.cli.invocation import command_line, how_to_start
from scrape_yp.cli.options import WHERE, with_settings
from scrape_yp.cli.target_options import Wanted, with_targets
from scrape_yp.errors import InputError
from scrape_yp.report.estimate import estimate
from scrape_yp.settings import Settings
from scrape_yp.words import counted


@click.command("add")
@with_targets
@click.option("--dry-run", is_flag=True, help="Print each search's address, and add nothing.")
@with_settings(*WHERE, "rate")
def command(settings: Settings, wanted: Wanted, dry_run: bool) -> None:
    """Add targets to the queue, also while a crawl runs. Twice is harmless.

    \b
    Example:
      scrape-yp add -c plumbers -c roofers -l "Austin, TX" -l "Waco, TX"
    """
    if not wanted.searches:
        raise InputError(f"No targets were given. {how_to_start()}")
    if dry_run:
        click.echo("\n".join(settings.url(search.path) for search in wanted.searches))
        click.echo(estimate(settings, len(wanted.searches), wanted.page_limit), err=True)
        return
    with session.open_database(settings) as database:
        added = targets.add(database, wanted.searches, wanted.page_limit, first=False)
    known = len(added.ids) - added.new
    click.echo(
        f"Added {counted(added.new, 'target')}" + (f"; {known:,} already there." if known else ".")
    )
    if added.reopened:
        click.echo(f"{counted(added.reopened, 'finished search', 'finished searches')} will go on.")
    if work := added.new + added.reopened:
        click.echo(estimate(settings, work, wanted.page_limit))
        click.echo(f"To start: {command_line('crawl')}")
