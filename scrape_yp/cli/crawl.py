import click

from scrape_yp.cli import crawling
from scrape_yp.cli.options import EVERYTHING, with_settings
from scrape_yp.cli.target_options import Wanted, with_targets
from scrape_yp.leads.export import Destination
from scrape_yp.settings import Settings


@click.command("crawl")
@with_targets
@click.option(
    "-o", "--output", metavar="FILE", help="Export what these searches found, at the end."
)
@with_settings(*EVERYTHING)
def command(settings: Settings, wanted: Wanted, output: str | None) -> int:
    """Add any targets given, then work the queue until it is empty.

    Stop it however you like. The same command carries on where it stopped.

    \b
    Example:
      scrape-yp --workers 4 -c plumbers -l "Austin, TX" -o leads.csv
    """
    return crawling.crawl(settings, wanted, Destination.parse(output) if output else None)
