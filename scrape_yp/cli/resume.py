from contextlib import ExitStack
from dataclasses import replace

import click
from msgspec import structs

from scrape_yp.app import crawl
from scrape_yp.app.workspace import Workspace
from scrape_yp.cli import display, terminal
from scrape_yp.cli.help import Grouped
from scrape_yp.cli.job_options import with_filter
from scrape_yp.cli.options import (
    EVERYTHING,
    columns_option,
    for_option,
    left_out_option,
    output_option,
    with_settings,
)
from scrape_yp.leads.filters import Filter


@click.command("resume", cls=Grouped)
@terminal.unattended
@with_settings(*EVERYTHING)
@with_filter
@click.argument("name", required=False)
@output_option
@columns_option
@for_option
@left_out_option
@click.option(
    "--all",
    "everything",
    is_flag=True,
    help="Also do the work that an earlier --only or --limit left waiting.",
)
@terminal.quiet_option
def command(
    workspace: Workspace, name: str | None, filters: Filter, outputs: tuple[str, ...],
    columns: str | None, crm: str | None, left_out: str | None, everything: bool, quiet: bool,
) -> int:  # fmt: skip
    """Carry on with a job that was stopped.

    NAME is the job's name, as `jobs` shows it. With no NAME, the last crawl carries on. It keeps
    its settings and its files, except for any that you give here or in the environment. A file
    given with --exclude is added to the earlier ones. Passwords are not stored: give them again.

    \b
    Examples:
      scrape-yp resume
      scrape-yp resume acme --rate 5
    """
    output = crawl.Output(outputs, columns, crm, left_out)
    return restart(
        workspace, crawl.to_resume(workspace, name, filters, output, everything=everything)
    )


def restart(workspace: Workspace, again: crawl.Restart) -> int:
    with ExitStack() as stack:
        if again.recipe.is_demo:
            from scrape_yp.practice import demo

            choices = stack.enter_context(demo.staged_again(workspace.settings))
            again = replace(again, recipe=structs.replace(again.recipe, choices=choices))
        return display.sum_up(crawl.restart(workspace, again, display.watch), again.recipe.outputs)
