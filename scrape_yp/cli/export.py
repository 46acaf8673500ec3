import click

from scrape_yp.cli import session
from scrape_yp.cli.filter_options import with_filter
from scrape_yp.cli.options import WHERE, with_settings
from scrape_yp.db import lead_queries, overview
from scrape_yp.export.destination import FORMATS, Destination
from scrape_yp.leads.filters import Filter
from scrape_yp.report import summary
from scrape_yp.settings import Settings
from scrape_yp.targets.places import state_code
from scrape_yp.targets.searches import category_of, place_of
from scrape_yp.targets.selection import Selection

Texts = tuple[str, ...]


@click.command("export")
@with_settings(*WHERE)
@with_filter
@click.argument("file")
@click.option(
    "--format", "format_", type=click.Choice(FORMATS), help="If FILE's name does not say."
)
@click.option("--plain", is_flag=True, help="CSV for scripts: the values exactly as stored.")
@click.option("-c", "--category", multiple=True, help="Only what searches for this found.")
@click.option("-l", "--location", multiple=True, help="Only what searches in this place found.")
@click.option("--state", multiple=True, help="Only what searches in this state found.")
def command(
    settings: Settings, file: str, format_: str | None, plain: bool, category: Texts,
    location: Texts, state: Texts, only: Filter,
) -> None:  # fmt: skip
    """Write the businesses to FILE: .xlsx, .csv or .jsonl, or - for stdout.

    It works during a crawl, and replaces an old file only once the new one is whole.

    \b
    Example:
      scrape-yp export lead_queries.xlsx -c plumbers --has-email --unique-by email
    """
    destination = Destination.parse(file, format_, plain=plain)
    selection = Selection(
        list(map(category_of, category)),
        list(map(place_of, location)),
        list(map(state_code, state)),
    )
    with session.open_to_read(settings, destination.path) as database:
        ids = selection.ids(database)
        searches = overview.members(database, overview.Group.SEARCHES, ids)
        told = destination.write(lead_queries.stream(database, ids, only), searches)
        session.echo(
            [*told, *summary.email_hint(database, ids, only)], err=destination.path is None
        )
