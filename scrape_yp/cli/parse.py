import json
from typing import BinaryIO

import click

from scrape_yp.app.check import parse
from scrape_yp.app.workspace import Workspace
from scrape_yp.cli import terminal
from scrape_yp.cli.options import with_settings
from scrape_yp.errors import ExitCode


@click.command("parse")
@click.argument("file", type=click.File("rb"))
@with_settings("max_page_bytes")
def command(workspace: Workspace, file: BinaryIO) -> None:
    """Print, as JSON, what the parser sees in a saved page.

    \b
    Example:
      scrape-yp parse saved.html
    """
    limit = terminal.page_limit(workspace.settings.max_page_bytes, ExitCode.BAD_INPUT)
    parsed = parse(workspace, file, limit)
    click.echo(json.dumps(parsed.document, indent=2, ensure_ascii=False).encode())
    terminal.echo(parsed.remarks, err=True)
