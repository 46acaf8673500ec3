import itertools
import signal

import click

from db import leads
from db.records import Filter, Search
from scrape_yp.cli import crawling, session
from scrape_yp.cli.invocation import program_name
from scrape_yp.cli.options import port_option, with_settings
from scrape_yp.leads.export import Destination
from scrape_yp.leads.order import Order
from scrape_yp.practice import demo
from scrape_yp.settings import Settings


@click.command("demo")
@with_settings("workers", "data_dir", "transport")
@click.option(
    "--dashboard", is_flag=True, help="Serve the dashboard, and go slowly enough to watch."
)
@port_option
def command(settings: Settings, dashboard: bool, port: int) -> int:
    """Crawl a directory of made-up businesses on this machine, and export it.

    It uses the folder demo inside the data folder, and never the internet.

    \b
    Example:
      scrape-yp demo --dashboard
    """
    click.echo(
        "This demo crawls a practice site on this machine. Every business in it is made up.\n"
        "The site will fail a few times on purpose; watch the crawl get through.\n"
    )
    with demo.staged(settings, to_watch=dashboard) as (practice, searches):
        if not dashboard:
            return _crawl(practice, searches)
        from scrape_yp.report.dashboard.server import serving  # slow to import

        with serving(practice, port, f"{program_name()} demo --dashboard") as url:
            click.echo(f"Watch it at {url}\n")
            code = _crawl(practice, searches)
            if code < 128:  # not stopped by a signal
                click.echo(f"The dashboard stays at {url} until Ctrl-C.")
                signal.pause()
            return code


def _crawl(settings: Settings, searches: list[Search]) -> int:
    files = [Destination(settings.folder / f"made-up-leads.{f}", f) for f in ("xlsx", "csv")]
    code = crawling.crawl(settings, Order(searches, details=Filter()), files, Filter())
    with session.open_database(settings) as database:
        with_email = leads.stream(database, only=Filter(has_email=True))
        click.echo("\nThe first few with an e-mail address:")
        for lead in itertools.islice(with_email, 3):
            click.echo(f"  {lead.company.name:34}{lead.company.emails[0]}")
    click.echo(f"\nThe data is made up. For real data, start with: {program_name()} check")
    return code
