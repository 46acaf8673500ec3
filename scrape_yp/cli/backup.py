import click
from msgspec.structs import replace

from scrape_yp.cli import session
from scrape_yp.cli.options import WHERE, with_settings
from scrape_yp.db import backup
from scrape_yp.errors import InputError
from scrape_yp.settings import Settings, user_path
from scrape_yp.system.atomic_file import replacing


@click.command("backup")
@with_settings(*WHERE)
@click.argument("file")
def command(settings: Settings, file: str) -> None:
    """Copy the whole crawl to FILE, one SQLite file that --db opens and restore puts back.

    It works during a crawl, and replaces an older backup only once the new one is whole.

    \b
    Example:
      scrape-yp backup backup.db
    """
    if file == "-":
        raise InputError("A backup needs a file name, such as backup.db.")
    path = user_path(file)
    local = replace(settings, db="") if settings.on_server else settings
    backup.check_destination(path, local.database)
    with session.open_to_read(settings, path) as source, replacing(path) as draft:
        backup.write(source, draft)
        contents = session.contents_of(draft)
    click.echo(f"Backed up {source.name} to {path}: {contents}.")
