import click

from scrape_yp.app import queueing
from scrape_yp.app.workspace import Workspace
from scrape_yp.cli.options import WHERE, outcome_option, with_settings
from scrape_yp.report import summary
from scrape_yp.words import counted


@click.command("reset-failed")
@outcome_option
@click.option("--dry-run", is_flag=True, help="List them, and change nothing.")
@with_settings(*WHERE)
def command(workspace: Workspace, outcomes: tuple[str, ...], dry_run: bool) -> None:
    """Put FAILED and STUCK targets back in the queue, at the page where they stopped.

    It is safe while a crawl runs.

    \b
    Example:
      scrape-yp reset-failed --outcome retries_exhausted
    """
    reset = queueing.reset_failed(workspace, outcomes, dry_run=dry_run)
    click.echo(f"{'Would reset' if dry_run else 'Reset'} {counted(reset.count, 'target')}.")
    for target in reset.targets if dry_run else reset.targets[: summary.SHOWN]:
        click.echo(f"  {summary.name(target)}: {target.outcome}, from page {target.next_page}")
    if reset.count and not dry_run:
        click.echo(f"A running crawl picks them up. Otherwise: {reset.carry_on}")
