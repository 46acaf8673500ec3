import click

from scrape_yp.app import copies
from scrape_yp.app.workspace import Workspace
from scrape_yp.cli import terminal
from scrape_yp.cli.options import WHERE, with_settings


@click.command("backup")
@with_settings(*WHERE)
@click.argument("file")
def command(workspace: Workspace, file: str) -> None:
    """Copy the whole crawl to FILE, one SQLite file that --db opens and restore puts back.

    It works during a crawl, and replaces an older backup only once the new one is whole.

    \b
    Example:
      scrape-yp backup backup.db
    """
    terminal.echo(copies.backup(workspace, file))
