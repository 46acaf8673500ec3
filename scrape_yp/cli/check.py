import click

from scrape_yp.app.check import Checkup
from scrape_yp.cli import session, terminal
from scrape_yp.cli.options import EVERYTHING, with_settings
from scrape_yp.errors import ExitCode
from scrape_yp.resilience.gate import open_gate, sharing_the_budget
from scrape_yp.settings import Settings
from scrape_yp.system.watchdog import Watchdog
from scrape_yp.targets.searches import category_of, place_of, search_for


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
    search = search_for(category_of(category), place_of(location))
    database = session.open_database(settings) if settings.on_server else None  # for its gate
    watchdog = Watchdog(settings.max_page_bytes, terminal.giving_up(ExitCode.STOPPED))
    with sharing_the_budget(settings, click.echo, click.echo) as shared:
        gate = open_gate(shared, database, settings.hang_timeout)
        return Checkup(shared, gate, click.echo, watchdog).run(search)
