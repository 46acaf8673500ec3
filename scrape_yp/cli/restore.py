import click

from scrape_yp.app import copies
from scrape_yp.app.workspace import Workspace
from scrape_yp.cli import terminal
from scrape_yp.cli.options import WHERE, with_settings


@click.command("restore")
@with_settings(*WHERE)
@click.argument("file")
def command(workspace: Workspace, file: str) -> None:
    """Go back to the data in a backup.

    Stop any crawl first. FILE is checked, and is not changed. The present database is kept under
    another name.

    \b
    Example:
      scrape-yp restore backup.db
    """
    terminal.echo(copies.restore(workspace, file))
