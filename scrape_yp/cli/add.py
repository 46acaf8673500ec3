import click

from scrape_yp.app import queueing
from scrape_yp.app.workspace import Workspace
from scrape_yp.cli import terminal
from scrape_yp.cli.help import Grouped
from scrape_yp.cli.job_options import with_filter, with_targets
from scrape_yp.cli.options import WHERE, columns_option, for_option, save_option, with_settings
from scrape_yp.leads.filters import Filter
from scrape_yp.report.hints import crawl_with
from scrape_yp.targets.definition import Definition
from scrape_yp.targets.request import Request


@click.command("add", cls=Grouped)
@with_settings(*WHERE, "rate", "website_concurrency")
@with_filter
@with_targets
@save_option
@columns_option
@for_option
@click.option("--dry-run", is_flag=True, help="Print each search's URL, and add nothing.")
def command(
    workspace: Workspace,
    request: Request,
    filters: Filter,
    name: str | None,
    columns: str | None,
    crm: str | None,
    dry_run: bool,
) -> None:
    """Save searches for later, without starting them.

    A crawl that is running picks them up. Adding the same search twice does no harm. If you name no
    new search, --details, --websites, --emails and --refresh apply to the searches and businesses
    that are stored already.

    \b
    Examples:
      scrape-yp add -c plumbers -c roofers --targets towns.xlsx
      scrape-yp add --details -c plumbers --no-website
    """
    asked = Definition(filters=filters, columns=columns, crm=crm)
    if dry_run:
        preview = queueing.preview(workspace, request, asked, name)
        click.echo("".join(f"{url}\n" for url in preview.urls), nl=False)
        terminal.echo(preview.lines, err=True)
        return
    added = queueing.add(workspace, request, asked, name)
    terminal.echo(added.lines)
    if added.has_work:
        given = click.get_current_context().params
        if added.rate != workspace.host.rate:
            given = given | {"rate": f"{added.rate:g}"}
        terminal.echo(crawl_with(workspace.spell, given, added.named))
