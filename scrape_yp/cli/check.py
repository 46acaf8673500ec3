import click

from scrape_yp.app.check import check
from scrape_yp.app.workspace import Workspace
from scrape_yp.cli import terminal
from scrape_yp.cli.options import EVERYTHING, with_settings
from scrape_yp.errors import ExitCode
from scrape_yp.targets.filter_flags import filter_of


@click.command("check")
@click.option("-c", "--category", default="plumbers", show_default=True, help="The trade to try.")
@click.option("-l", "--location", default="Austin, TX", show_default=True, help="The town to try.")
@click.option(
    "--source",
    multiple=True,
    metavar="NAME",
    help="The source to test: yellowpages, which is the default, or overture. Repeatable.",
)
@with_settings(*EVERYTHING)
def command(workspace: Workspace, category: str, location: str, source: tuple[str, ...]) -> int:
    """Test whether a crawl would work from this computer.

    It makes two requests. It tells you whether the site's rules (robots.txt) allow the crawl,
    whether the site lets you in, and which columns it fills.

    \b
    Example:
      scrape-yp check -c dentists -l "Boise, ID"
    """
    limit = terminal.page_limit(workspace.settings.max_page_bytes, ExitCode.STOPPED)
    sources = filter_of({"source": source}).source
    return check(workspace, category, location, lambda line: terminal.echo([line]), limit, sources)
