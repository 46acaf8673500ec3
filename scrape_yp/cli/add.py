import click

from scrape_yp.app import queueing
from scrape_yp.app.workspace import Workspace
from scrape_yp.cli import terminal
from scrape_yp.cli.help import Grouped
from scrape_yp.cli.job_options import with_filter, with_targets
from scrape_yp.cli.options import WHERE, with_settings
from scrape_yp.leads.filters import Filter
from scrape_yp.report.hints import crawl_with
from scrape_yp.targets.request import Request


@click.command("add", cls=Grouped)
@with_settings(*WHERE, "rate", "website_concurrency")
@with_filter
@with_targets
@click.option("--dry-run", is_flag=True, help="Print each search's address, and add nothing.")
def command(workspace: Workspace, request: Request, only: Filter, dry_run: bool) -> None:
    """Add targets to the queue, also while a crawl runs. Twice is harmless.

    With no targets, --details, --websites, --emails and --refresh apply to what is stored already.

    \b
    Examples:
      scrape-yp add -c plumbers -c roofers --targets towns.xlsx
      scrape-yp add --details -c plumbers --no-website
    """
    if dry_run:
        preview = queueing.preview(workspace, request, only)
        click.echo("".join(f"{url}\n" for url in preview.urls), nl=False)
        terminal.echo(preview.lines, err=True)
        return
    added = queueing.add(workspace, request, only)
    terminal.echo(added.lines)
    if added.has_work:
        given = click.get_current_context().params
        if added.rate != workspace.host.rate:
            given = given | {"rate": f"{added.rate:g}"}
        terminal.echo(crawl_with(workspace.spell, given))
