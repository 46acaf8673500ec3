import click

from scrape_yp.app import enrich
from scrape_yp.app.workspace import Workspace
from scrape_yp.cli import display, terminal
from scrape_yp.cli.help import Grouped
from scrape_yp.cli.options import EVERYTHING, with_settings
from scrape_yp.leads.flags import flags_of
from scrape_yp.targets.request import Request

_FLAGS = flags_of(Request)


@click.command("enrich", cls=Grouped)
@terminal.unattended
@with_settings(*EVERYTHING)
@click.argument("file")
@click.option(
    "-o", "--output", required=True, metavar="FILE", help="The file to write: .xlsx or .csv."
)
@click.option(
    "--website-column",
    metavar="NAME",
    help="The heading of the column that holds the websites, if scrape-yp cannot tell.",
)
@click.option(
    "--encoding",
    metavar="NAME",
    help="FILE's text encoding, such as mac_roman, if its accented letters come out wrong.",
)
@click.option("--contacts", is_flag=True, help=_FLAGS["contacts"].help)
@click.option("--check-emails", is_flag=True, help=_FLAGS["check_emails"].help)
@click.option(
    "--older-than",
    metavar="AGE",
    help="Visit a website again if its last visit is older than this, such as 12h, 7d or 2w. "
    f"The default is {enrich.LATELY}.",
)
@terminal.quiet_option
def command(
    workspace: Workspace, file: str, output: str, website_column: str | None, encoding: str | None,
    contacts: bool, check_emails: bool, older_than: str | None, quiet: bool,
) -> int:  # fmt: skip
    """Add e-mail addresses to a list of your own.

    FILE is a CSV, XLSX or text file with websites in it, and is never changed. You can stop at any
    time, and nothing is lost. To carry on, use `resume` or give the same command again.

    \b
    Example:
      scrape-yp enrich prospects.xlsx -o prospects-with-emails.xlsx
    """
    asked = enrich.Enrichment(
        file, output, website_column, encoding, contacts, check_emails, older_than
    )
    return display.sum_up(enrich.enrich(workspace, asked, display.watch), ())
