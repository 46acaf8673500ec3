import json
from typing import BinaryIO

import click

from scrape_yp.app.check import parse, parse_website
from scrape_yp.app.workspace import Workspace
from scrape_yp.cli import terminal
from scrape_yp.cli.options import with_settings
from scrape_yp.errors import ExitCode


@click.command("parse")
@click.argument("file", type=click.File("rb"))
@click.option(
    "--from",
    "origin",
    metavar="URL",
    help="Read FILE as the page at this URL on a business's own website.",
)
@with_settings("max_page_bytes")
def command(workspace: Workspace, file: BinaryIO, origin: str | None) -> None:
    """Show, as JSON, what scrape-yp reads from a saved web page.

    \b
    Examples:
      scrape-yp parse saved.html
      scrape-yp parse contact.html --from https://example.com/contact
    """
    limit = terminal.page_limit(workspace.settings.max_page_bytes, ExitCode.BAD_INPUT)
    if origin is None:
        parsed = parse(workspace, file, limit)
    else:
        parsed = parse_website(workspace, file, origin, limit)
    document = json.dumps(parsed.document, indent=2, ensure_ascii=False)
    click.echo(terminal.without_controls(document).encode())
    terminal.echo(parsed.remarks, err=True)
