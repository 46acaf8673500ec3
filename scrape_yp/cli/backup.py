import click

from scrape_yp.app import copies
from scrape_yp.app.workspace import Workspace
from scrape_yp.cli import terminal
from scrape_yp.cli.options import WHERE, with_settings


@click.command("backup")
@with_settings(*WHERE)
@click.argument("file")
def command(workspace: Workspace, file: str) -> None:
    """Save a copy of all your jobs and businesses in one file.

    FILE is an SQLite database, which `restore` puts back and --db can open. You can make a backup
    while a crawl runs. An older backup is replaced only once the new one is complete.

    \b
    Example:
      scrape-yp backup backup.db
    """
    terminal.echo(copies.backup(workspace, file))
