import signal

import click

from scrape_yp.app.workspace import Workspace
from scrape_yp.cli.options import WHERE, port_option, with_settings
from scrape_yp.dashboard.server import serving


@click.command("dashboard")
@with_settings(*WHERE)
@port_option
def command(workspace: Workspace, port: int) -> None:
    """Serve a live web page about the crawl, to this machine only.

    It runs beside the crawl, and can be started and stopped at any time.

    \b
    Example:
      scrape-yp dashboard --port 8765
    """
    with serving(workspace, port) as url:
        click.echo(f"The dashboard is at {url} until Ctrl-C.")
        signal.pause()
