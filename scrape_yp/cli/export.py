import click

from scrape_yp.app import export
from scrape_yp.app.workspace import Workspace
from scrape_yp.cli import terminal
from scrape_yp.cli.help import Grouped
from scrape_yp.cli.job_options import with_filter
from scrape_yp.cli.options import (
    WHERE,
    columns_option,
    for_option,
    job_option,
    left_out_option,
    with_settings,
)
from scrape_yp.export.destination import FORMATS
from scrape_yp.leads.filters import Filter
from scrape_yp.targets.selection import Selection

Texts = tuple[str, ...]


@click.command("export", cls=Grouped)
@terminal.unattended
@with_settings(*WHERE)
@with_filter
@click.argument("file")
@click.option(
    "--format",
    "format_",
    type=click.Choice(FORMATS),
    help="The format to write, if FILE's name does not end in one.",
)
@columns_option
@for_option
@left_out_option
@job_option
@click.option(
    "--plain", is_flag=True, help="Write a CSV for scripts, with the values exactly as stored."
)
@click.option(
    "-c", "--category", multiple=True, help="Keep only businesses found by searches for this trade."
)
@click.option(
    "-l",
    "--location",
    multiple=True,
    help="Keep only businesses found by searches in this town or ZIP code.",
)
@click.option(
    "--state", multiple=True, help="Keep only businesses found by searches in this state."
)
def command(
    workspace: Workspace, file: str, format_: str | None, plain: bool, category: Texts,
    location: Texts, state: Texts, filters: Filter, columns: str | None, crm: str | None,
    left_out: str | None, name: str | None,
) -> None:  # fmt: skip
    """Write the businesses found so far to a file.

    FILE ends in .xlsx, .csv or .jsonl. Give - instead to print the list. You can export while a
    crawl runs. An old file is replaced only once the new one is complete.

    \b
    Examples:
      scrape-yp export leads.xlsx --job acme
      scrape-yp export leads.xlsx -c plumbers --has-email --unique-by email
    """
    output = export.OutputFile(file, format_, plain, columns, crm, left_out)
    exported = export.export(
        workspace, output, Selection.of(category, location, state), filters, name
    )
    terminal.say(exported.lines, err="-" in (file, left_out))
