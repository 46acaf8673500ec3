import click

from scrape_yp.cli.options import EVERYTHING, with_settings
from scrape_yp.leads.places import parse_place
from scrape_yp.leads.searches import name_of, search_for
from scrape_yp.report.checkup import Checkup
from scrape_yp.settings import Settings


@click.command("check")
@click.option("-c", "--category", default="plumbers", show_default=True, help="What to look for.")
@click.option("-l", "--location", default="Austin, TX", show_default=True, help="Where.")
@with_settings(*EVERYTHING)
def command(settings: Settings, category: str, location: str) -> int:
    """In two requests: does robots.txt allow the crawl, are we let in, which fields fill?

    \b
    Example:
      scrape-yp check -c dentists -l "Boise, ID"
    """
    search = search_for(name_of(category, "category"), parse_place(name_of(location, "place")))
    return Checkup(settings, click.echo).run(search)
