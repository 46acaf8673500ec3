import click

from scrape_yp.app.check import check
from scrape_yp.app.workspace import Workspace
from scrape_yp.cli import terminal
from scrape_yp.cli.options import EVERYTHING, with_settings
from scrape_yp.errors import ExitCode
from scrape_yp.targets.filter_flags import FilterFlags, filter_of


@click.command("check")
@click.option("-c", "--category", default="plumbers", show_default=True, help="What to look for.")
@click.option("-l", "--location", default="Austin, TX", show_default=True, help="Where.")
@click.option("--source", multiple=True, metavar="NAME", help=FilterFlags["source"].help)
@with_settings(*EVERYTHING)
def command(workspace: Workspace, category: str, location: str, source: tuple[str, ...]) -> int:
    """In two requests: does robots.txt allow the crawl, are we let in, which fields fill?

    \b
    Example:
      scrape-yp check -c dentists -l "Boise, ID"
    """
    limit = terminal.page_limit(workspace.settings.max_page_bytes, ExitCode.STOPPED)
    sources = filter_of({"source": source}).source
    return check(workspace, category, location, lambda line: terminal.echo([line]), limit, sources)
