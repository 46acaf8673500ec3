import click

from scrape_yp.app import deliver
from scrape_yp.app.export import OutputFile
from scrape_yp.app.workspace import Workspace
from scrape_yp.cli import terminal
from scrape_yp.cli.options import WHERE, columns_option, for_option, left_out_option, with_settings


@click.command("deliver")
@terminal.unattended
@with_settings(*WHERE)
@click.argument("name")
@click.argument("file")
@click.option(
    "--limit",
    type=click.IntRange(1, 10**9),
    metavar="N",
    help="Deliver at most N leads. The default is the job's own --limit.",
)
@click.option(
    "--again", type=int, metavar="N", help="Write the leads of delivery number N once more."
)
@columns_option
@for_option
@left_out_option
@terminal.quiet_option
def command(
    workspace: Workspace, name: str, file: str, limit: int | None, again: int | None,
    columns: str | None, crm: str | None, left_out: str | None, quiet: bool,
) -> None:  # fmt: skip
    """Write the leads that a job has not delivered before.

    NAME is the job's name, as `jobs` shows it. The job remembers which leads went into FILE, so a
    client never gets the same business twice. No file is ever replaced, and none is written when
    there are no new leads.

    \b
    Example:
      scrape-yp deliver acme "acme-{date}.xlsx" --limit 100
    """
    output = OutputFile(file, columns=columns, crm=crm, left_out=left_out)
    done = deliver.deliver(workspace, name, output, limit, again)
    if done.needs_attention or not quiet:
        terminal.say(done.lines)
