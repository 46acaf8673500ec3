import itertools
import signal

import click

from scrape_yp.cli import crawling, session, terminal
from scrape_yp.cli.invocation import point_hints_at, program_name, speller
from scrape_yp.cli.options import port_option, with_settings
from scrape_yp.db import lead_queries
from scrape_yp.db.records import Search
from scrape_yp.leads.filters import Filter
from scrape_yp.practice import demo
from scrape_yp.settings import Settings
from scrape_yp.settings.layers import Choices
from scrape_yp.settings.recipe import Recipe
from scrape_yp.targets.job import Job


@click.command("demo")
@terminal.unattended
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
    terminal.say(
        [
            "This demo crawls a practice site on this machine. Every business in it is made up.",
            "The site will fail a few times on purpose; watch the crawl get through.\n",
        ]
    )
    with demo.staged(settings, to_watch=dashboard) as (choices, searches):
        practice = choices.settings()
        # The user's own db may be set in the environment, where it would win over the folder.
        point_hints_at(data_dir=practice.data_dir, db=str(practice.database) if settings.db else "")
        if not dashboard:
            return _crawl(choices, searches)
        from scrape_yp.dashboard.server import serving  # slow to import

        with serving(practice, port, speller()) as url:
            terminal.say([f"Watch it at {url}\n"])
            code = _crawl(choices, searches)
            if code < 128:  # not stopped by a signal
                terminal.say([f"The dashboard stays at {url} until Ctrl-C."])
                signal.pause()
            return code


def _crawl(choices: Choices, searches: list[Search]) -> int:
    settings = choices.settings()
    files = tuple(str(settings.folder / f"made-up-leads.{ending}") for ending in ("xlsx", "csv"))
    recipe = Recipe(choices=choices, outputs=files, is_demo=True)
    code = crawling.crawl(recipe, Job(searches, details=Filter()))
    with session.open_database(settings) as database:
        first = itertools.islice(lead_queries.stream(database, only=Filter(has_email=True)), 3)
        lines = [f"  {lead.company.name:34}{lead.company.emails[0]}" for lead in first]
    terminal.say(["", "The first few with an e-mail address:", *lines] if lines else [])
    terminal.say(["", f"The data is made up. For real data, start with: {program_name()} check"])
    return code
