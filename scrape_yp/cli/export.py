import click

from db import companies
from scrape_yp.cli import session
from scrape_yp.cli.options import WHERE, with_settings
from scrape_yp.leads.export import FORMATS, Destination
from scrape_yp.settings import Settings
from scrape_yp.words import counted


@click.command("export")
@click.argument("file")
@click.option(
    "--format", "format_", type=click.Choice(FORMATS), help="If FILE's name does not say."
)
@with_settings(*WHERE)
def command(settings: Settings, file: str, format_: str | None) -> None:
    """Write the businesses to FILE: .csv or .jsonl, or - for stdout.

    It works during a crawl, and replaces an old file only once the new one is whole.

    \b
    Example:
      scrape-yp export leads.csv
    """
    destination = Destination.parse(file, format_)
    with session.open_existing(settings) as database:
        count = destination.write(companies.leads(database))
    written = counted(count, "business", "businesses")
    click.echo(f"Wrote {written} to {destination.path or 'stdout'}.", err=destination.path is None)
