import click

from scrape_yp.app import queueing
from scrape_yp.app.workspace import Workspace
from scrape_yp.cli.options import WHERE, outcome_option, with_settings
from scrape_yp.report import summary
from scrape_yp.report.outcomes import with_code
from scrape_yp.words import counted


@click.command("reset-failed")
@outcome_option
@click.option("--dry-run", is_flag=True, help="List what has failed, and change nothing.")
@with_settings(*WHERE)
def command(workspace: Workspace, outcomes: tuple[str, ...], dry_run: bool) -> None:
    """Let the searches and pages that failed be tried again.

    Each one that is FAILED or STUCK will carry on from the page where it stopped. A crawl that is
    running picks them up. Otherwise, use `resume` afterwards.

    \b
    Example:
      scrape-yp reset-failed --outcome retries_exhausted
    """
    reset = queueing.reset_failed(workspace, outcomes, dry_run=dry_run)
    what = counted(reset.count, "search or page", "searches or pages")
    click.echo(f"{'Would reset' if dry_run else 'Reset'} {what}.")
    for target in reset.targets if dry_run else reset.targets[: summary.SHOWN]:
        how = with_code(target)
        click.echo(f"  {summary.name(target)}: {how}, to be tried from page {target.next_page}")
    if reset.count and not dry_run:
        click.echo(f"A running crawl picks them up. Otherwise: {reset.carry_on}")
