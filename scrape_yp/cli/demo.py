import click

from scrape_yp.cli import crawling
from scrape_yp.cli.invocation import program_name
from scrape_yp.cli.options import with_settings
from scrape_yp.cli.target_options import Wanted
from scrape_yp.leads.export import Destination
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
        output = Destination.parse(str(practice.folder / "made-up-leads.csv"))
        code = crawling.crawl(practice, Wanted(searches, None), output)
    click.echo(f"The data is made up. For real data, start with: {program_name()} check")
    return code
