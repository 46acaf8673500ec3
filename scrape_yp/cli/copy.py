import click

from scrape_yp.app import copies
from scrape_yp.app.workspace import Workspace
from scrape_yp.cli import terminal
from scrape_yp.cli.options import WHERE, with_settings


@click.command("copy")
@with_settings(*WHERE)
@click.argument("file", default="")
def command(workspace: Workspace, file: str) -> None:
    """Copy your data to a PostgreSQL server.

    --db names the server's database, which must be empty. FILE is the SQLite database to copy, by
    default the one in the data folder. It keeps its data, and its crawl need not be finished.

    \b
    Example:
      scrape-yp copy --db postgresql://crawler@db.example/leads
    """
    terminal.echo(copies.copy_to_server(workspace, file))
