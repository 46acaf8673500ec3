import json
from typing import BinaryIO

import click

from scrape_yp.cli import terminal
from scrape_yp.cli.options import with_settings
from scrape_yp.errors import ExitCode, InputError
from scrape_yp.export.rows import company_json
from scrape_yp.leads.cleaning import clean
from scrape_yp.settings import Settings
from scrape_yp.sources.yellowpages import layout
from scrape_yp.sources.yellowpages.page import read_page
from scrape_yp.system.watchdog import Watchdog
from scrape_yp.words import counted


@click.command("parse")
@click.argument("file", type=click.File("rb"))
@with_settings("max_page_bytes")
def command(settings: Settings, file: BinaryIO) -> None:
    """Print, as JSON, what the parser sees in a saved page.

    \b
    Example:
      scrape-yp parse saved.html
    """
    body = file.read(settings.max_page_bytes + 1)
    if len(body) > settings.max_page_bytes:
        raise InputError(
            f"{file.name} is over {settings.max_page_bytes:,} bytes. Raise --max-page-bytes if it "
            "really is one page."
        )
    with Watchdog(settings.max_page_bytes, terminal.giving_up(ExitCode.BAD_INPUT)).watching():
        page = read_page(body)
    companies = [company_json(clean(listing).company) for listing in page.listings]
    seen = {"kind": page.kind, "total": page.total, "has_next": page.has_next}
    click.echo(json.dumps({**seen, "companies": companies}, indent=2, ensure_ascii=False).encode())
    if page.cut_short:
        click.echo("The page stops before its end. Save it again, whole.", err=True)
    if page.unreadable_cards:
        click.echo(f"{counted(page.unreadable_cards, 'card')} could not be read.", err=True)
    for warning in layout.warnings(page):
        click.echo(warning, err=True)
