import sys

import click

from scrape_yp.app import crawl
from scrape_yp.app.workspace import Workspace
from scrape_yp.cli import display, terminal
from scrape_yp.cli.help import Grouped
from scrape_yp.cli.job_options import with_filter, with_targets
from scrape_yp.cli.options import (
    EVERYTHING,
    columns_option,
    for_option,
    left_out_option,
    output_option,
    save_option,
    with_settings,
)
from scrape_yp.cli.program_name import program_name
from scrape_yp.leads.filters import Filter
from scrape_yp.system import native
from scrape_yp.targets.request import Request


@click.command("crawl", cls=Grouped)
@terminal.unattended
@with_settings(*EVERYTHING)
@with_filter
@with_targets
@output_option
@columns_option
@for_option
@left_out_option
@save_option
@click.option(
    "--only",
    "only_named",
    is_flag=True,
    help="Do only the searches named here, and leave any others for later.",
)
@terminal.quiet_option
def command(
    workspace: Workspace, request: Request, filters: Filter, outputs: tuple[str, ...],
    columns: str | None, crm: str | None, left_out: str | None, name: str | None,
    only_named: bool, quiet: bool,
) -> int:  # fmt: skip
    """Find businesses, and write a list of them.

    Say what trade to look for, where, and which file to write. What you ask for is saved as a job.
    Unless you give --job or --only, any other searches that are waiting are done after yours.

    You can stop it at any time, and nothing is lost. To carry on, use `resume` or give the same
    command again.

    \b
    Examples:
      scrape-yp -c roofers --near "Dallas, TX" --miles 30 --emails -o leads.xlsx
      scrape-yp --workers 4 -c plumbers -l "Austin, TX" -o leads.xlsx
    """
    output = crawl.Output(outputs, columns, crm, left_out)
    result = crawl.crawl(
        workspace,
        request,
        filters,
        output,
        display.watch,
        name=name,
        only_named=only_named,
        typed=_as_typed(),
    )
    return display.sum_up(result, outputs)


def _as_typed() -> str | None:
    """The command line as the user typed it, or None if it may hold a password."""
    given = click.get_current_context().params
    if given["notify"] or given["proxies"] or "://" in (given["db"] or ""):
        return None
    return " ".join([program_name(), *map(native.quote, sys.argv[1:])])
