import threading
import webbrowser

import click

from scrape_yp.app.workspace import Workspace
from scrape_yp.cli.options import WHERE, port_option, with_settings
from scrape_yp.dashboard import key
from scrape_yp.dashboard.server import serving
from scrape_yp.system import signals


@click.command("dashboard")
@with_settings(*WHERE)
@port_option
@click.option("--open", "opens", is_flag=True, help="Open the dashboard in your browser.")
def command(workspace: Workspace, port: int, opens: bool) -> None:
    """Do everything in your browser instead of typing commands.

    Only this computer can open the page. You can start and stop the dashboard at any time: a crawl
    that you started from it goes on without it.

    \b
    Example:
      scrape-yp dashboard --open
    """
    with serving(workspace, port) as url:
        click.echo(f"The dashboard is at {url} until Ctrl-C.")
        if opens:  # on a thread, since a text browser does not return
            page = key.forwarding_page(workspace.settings.folder, url)
            threading.Thread(target=webbrowser.open, args=(page,), daemon=True).start()
        signals.wait_for_one()
