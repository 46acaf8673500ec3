import click

from scrape_yp.app import queueing
from scrape_yp.app.workspace import Workspace
from scrape_yp.cli.job_options import with_area, with_targets
from scrape_yp.cli.options import WHERE, outcome_option, with_settings
from scrape_yp.leads.filters import Filter
from scrape_yp.targets.request import Request
from scrape_yp.words import counted


@click.command("remove")
@with_settings(*WHERE)
@with_area
@with_targets
@click.option("--all", "everything", is_flag=True, help="Every target that is not done.")
@outcome_option
def command(
    workspace: Workspace,
    request: Request,
    filters: Filter,
    everything: bool,
    outcomes: tuple[str, ...],
) -> None:
    """Drop targets that are waiting, running or failed. The businesses stay, in every export.

    A search takes its businesses' unfetched pages and websites with it. With --details,
    --websites or --emails, only those are dropped.

    \b
    Example:
      scrape-yp remove -c plumbers -l "Waco, TX"
    """
    removed = queueing.remove(workspace, request, filters, outcomes, everything=everything)
    click.echo(f"Removed {counted(removed, 'target')}. The businesses found so far stay.")
    if not (removed or outcomes or everything or request.lookups):
        click.echo("Those named had finished already, or had never been added.")
