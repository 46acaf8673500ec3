import click

from scrape_yp.app import crawl
from scrape_yp.app.workspace import Workspace
from scrape_yp.cli import terminal
from scrape_yp.cli.help import Grouped
from scrape_yp.cli.options import EVERYTHING, output_option, with_settings
from scrape_yp.cli.resume import restart


@click.command("rerun", cls=Grouped)
@terminal.unattended
@with_settings(*EVERYTHING)
@click.argument("name")
@output_option
@click.option(
    "--deliver", metavar="FILE", help="At the end, deliver the job's new leads in this file."
)
@click.option(
    "--older-than",
    metavar="AGE",
    help="Also read again the business pages and websites that were last read "
    "longer ago than this, such as 90d.",
)
@terminal.quiet_option
def command(
    workspace: Workspace, name: str, outputs: tuple[str, ...], deliver: str | None,
    older_than: str | None, quiet: bool,
) -> int:  # fmt: skip
    """Run a job again, and count what is new, changed and gone.

    NAME is the job's name, as `jobs` shows it. If the job was stopped before its end, it carries on
    instead. A job with a --limit goes on until it has that many leads that it has not delivered.

    \b
    Example:
      scrape-yp rerun acme --deliver "acme-{date}.xlsx"
    """
    return restart(workspace, crawl.to_rerun(workspace, name, older_than, outputs, deliver))
