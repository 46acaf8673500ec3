import itertools

import click

from db import companies
from db.records import Filter
from scrape_yp.cli import crawling, session
from scrape_yp.cli.invocation import program_name
from scrape_yp.cli.options import with_settings
from scrape_yp.leads.export import Destination
from scrape_yp.leads.order import Order
from scrape_yp.practice import demo
from scrape_yp.settings import Settings


@click.command("demo")
@with_settings("workers", "data_dir", "transport")
def command(settings: Settings) -> int:
    """Crawl a directory of made-up businesses on this machine, and export it.

    It uses the folder demo inside the data folder, and never the internet.

    \b
    Example:
      scrape-yp demo
    """
    click.echo(
        "This demo crawls a practice site on this machine. Every business in it is made up.\n"
        "The site will fail a few times on purpose; watch the crawl get through.\n"
    )
    with demo.staged(settings) as (practice, searches):
        files = [Destination(practice.folder / f"made-up-leads.{f}", f) for f in ("xlsx", "csv")]
        code = crawling.crawl(practice, Order(searches, details=Filter()), files, Filter())
        with session.open_database(practice) as database:
            with_email = companies.leads(database, only=Filter(has_email=True))
            click.echo("\nThe first few with an e-mail address:")
            for lead in itertools.islice(with_email, 3):
                click.echo(f"  {lead.company.name:34}{lead.company.emails[0]}")
    click.echo(f"\nThe data is made up. For real data, start with: {program_name()} check")
    return code
