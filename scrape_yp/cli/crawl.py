from pathlib import Path

import click

from db.records import Filter
from scrape_yp.cli import crawling
from scrape_yp.cli.filter_options import with_filter
from scrape_yp.cli.options import EVERYTHING, with_settings
from scrape_yp.cli.target_options import narrowed, with_targets
from scrape_yp.errors import InputError
from scrape_yp.leads.export import Destination
from scrape_yp.leads.order import Order
from scrape_yp.settings import Settings


@click.command("crawl")
@with_settings(*EVERYTHING)
@with_filter
@with_targets
@click.option(
    "-o", "--output", "outputs", multiple=True, metavar="FILE",
    help="Export what these searches found, at the end. Repeatable.",
)  # fmt: skip
def command(settings: Settings, order: Order, only: Filter, outputs: tuple[str, ...]) -> int:
    """Add any targets given, then work the queue until it is empty.

    Stop it however you like. The same command carries on where it stopped.

    \b
    Example:
      scrape-yp --workers 4 -c plumbers -l "Austin, TX" -o leads.xlsx
    """
    order = narrowed(order, only)
    if not outputs and only not in (Filter(), order.details):
        raise InputError("These filters choose what is exported. Give -o FILE too.")
    destinations = list(map(Destination.parse, outputs))
    inputs = {
        Path(name).expanduser().resolve() for name in click.get_current_context().params["targets"]
    }
    if any(output.path and output.path.resolve() in inputs for output in destinations):
        raise InputError("-o would replace the --targets file. Give the output another name.")
    return crawling.crawl(settings, order, destinations, only)
