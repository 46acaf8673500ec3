import click

from scrape_yp.cli import session
from scrape_yp.cli.invocation import command_line
from scrape_yp.cli.options import WHERE, outcome_option, with_settings
from scrape_yp.db import overview, targets
from scrape_yp.report import summary
from scrape_yp.settings import Settings
from scrape_yp.settings.recipe import command_that_carries_on
from scrape_yp.words import counted


@click.command("reset-failed")
@outcome_option
@click.option("--dry-run", is_flag=True, help="List them, and change nothing.")
@with_settings(*WHERE)
def command(settings: Settings, outcomes: tuple[str, ...], dry_run: bool) -> None:
    """Put FAILED and STUCK targets back in the queue, at the page where they stopped.

    It is safe while a crawl runs.

    \b
    Example:
      scrape-yp reset-failed --outcome retries_exhausted
    """
    with session.open_existing(settings) as database:
        failed = overview.members(database, overview.Group.GIVEN_UP)
        chosen = [target for target in failed if not outcomes or target.outcome in outcomes]
        count = len(chosen) if dry_run else targets.reset(database, [t.id for t in chosen])
        carry_on = command_line(command_that_carries_on(database))
    click.echo(f"{'Would reset' if dry_run else 'Reset'} {counted(count, 'target')}.")
    for target in chosen if dry_run else chosen[: summary.SHOWN]:
        page = 1 if target.next_page_url == target.path else target.page_current + 1
        click.echo(f"  {summary.name(target)}: {target.outcome}, from page {page}")
    if count and not dry_run:
        click.echo(f"A running crawl picks them up. Otherwise: {carry_on}")
