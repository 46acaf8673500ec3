import click

from scrape_yp.app import copies
from scrape_yp.app.workspace import Workspace
from scrape_yp.cli import terminal
from scrape_yp.cli.options import WHERE, with_settings


@click.command("copy")
@with_settings(*WHERE)
@click.argument("file", default="")
def command(workspace: Workspace, file: str) -> None:
    """Copy an SQLite crawl, finished or not, into the empty PostgreSQL database in --db.

    FILE is the one in the data folder unless you name another. It keeps its data.

    \b
    Example:
      scrape-yp copy --db postgresql://crawler@db.example/leads
    """
    terminal.echo(copies.copy_to_server(workspace, file))
