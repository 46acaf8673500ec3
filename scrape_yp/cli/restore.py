import click

from scrape_yp.app import copies
from scrape_yp.app.workspace import Workspace
from scrape_yp.cli import terminal
from scrape_yp.cli.options import WHERE, with_settings


@click.command("restore")
@with_settings(*WHERE)
@click.argument("file")
def command(workspace: Workspace, file: str) -> None:
    """Make the backup FILE the crawl's database. The present one is kept under another name.

    FILE is checked first, and is not changed. Stop any crawl before you restore.

    \b
    Example:
      scrape-yp restore backup.db
    """
    terminal.echo(copies.restore(workspace, file))
