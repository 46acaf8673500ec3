import json
import time

import click

from scrape_yp.app import progress
from scrape_yp.app.workspace import Workspace
from scrape_yp.cli import terminal
from scrape_yp.cli.options import WHERE, job_option, with_settings

_WATCH_EVERY = 2.0


@click.command("progress")
@click.option(
    "--json", "as_json", is_flag=True, help="Print the report as one line of JSON, for scripts."
)
@click.option("--watch", is_flag=True, help="Show the report again every 2 seconds, until Ctrl-C.")
@click.option("--all", "everything", is_flag=True, help="List every search and how it ended.")
@job_option
@with_settings(*WHERE)
def command(
    workspace: Workspace, as_json: bool, watch: bool, everything: bool, name: str | None
) -> None:
    """Show how far the work is, and what has failed.

    \b
    Example:
      scrape-yp progress --watch
    """
    while True:
        if as_json:
            report = json.dumps(progress.as_json(workspace, name, everything=everything))
        else:
            report = "\n".join(progress.lines(workspace, name, everything=everything))
        if watch and not as_json:
            click.clear()
        terminal.echo([report])
        if not watch:
            return
        time.sleep(_WATCH_EVERY)
