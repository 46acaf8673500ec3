import click

from scrape_yp.app import queueing
from scrape_yp.app.workspace import Workspace
from scrape_yp.cli.help import Grouped
from scrape_yp.cli.job_options import with_area, with_targets
from scrape_yp.cli.options import WHERE, outcome_option, with_settings
from scrape_yp.leads.filters import Filter
from scrape_yp.targets.request import Request
from scrape_yp.words import counted


@click.command("remove", cls=Grouped)
@with_settings(*WHERE)
@with_area
@with_targets
@click.option(
    "--all",
    "everything",
    is_flag=True,
    help="Cancel every search, page and website visit that is not done.",
)
@outcome_option
def command(
    workspace: Workspace,
    request: Request,
    filters: Filter,
    everything: bool,
    outcomes: tuple[str, ...],
) -> None:
    """Cancel searches that are waiting, running or failed.

    The businesses found so far stay, and are still exported. Cancelling a search also cancels the
    visits to its businesses' pages and websites. With --details, --websites or --emails, only those
    visits are cancelled.

    \b
    Example:
      scrape-yp remove -c plumbers -l "Waco, TX"
    """
    removed = queueing.remove(workspace, request, filters, outcomes, everything=everything)
    what = counted(removed, "search or page", "searches or pages")
    click.echo(f"Removed {what}. The businesses found so far stay.")
    if not (removed or outcomes or everything or request.lookups):
        click.echo("The searches that you named had finished already, or had never been added.")
