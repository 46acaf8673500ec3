from contextlib import ExitStack
from pathlib import Path

import click

from scrape_yp import storage
from scrape_yp.cli import session
from scrape_yp.cli.invocation import command_line
from scrape_yp.cli.options import WHERE, with_settings
from scrape_yp.db import backup, restore
from scrape_yp.errors import InputError
from scrape_yp.settings import Settings, user_path
from scrape_yp.system.atomic_file import replacing
from scrape_yp.system.storage_errors import explained


@click.command("restore")
@with_settings(*WHERE)
@click.argument("file")
def command(settings: Settings, file: str) -> None:
    """Make the backup FILE the crawl's database. The present one is kept under another name.

    FILE is checked first, and is not changed. Stop any crawl before you restore.

    \b
    Example:
      scrape-yp restore backup.db
    """
    if settings.on_server:
        raise InputError(
            "restore is for SQLite. For PostgreSQL, name an empty database in --db, and use: "
            + command_line("copy FILE")
        )
    path, live = user_path(file), storage.file_of(settings)
    _check_source(path, live)
    with explained(live):
        live.parent.mkdir(parents=True, exist_ok=True)
    # In this order, so that nobody can open the database until the draft has taken its place.
    with ExitStack() as until_replaced, replacing(live) as draft:
        (scratch := draft.with_name(f"{draft.name}.source")).mkdir()
        with session.warned(backup.private_copy(path, scratch)) as source:
            backup.write(source, draft)
        contents = session.contents_of(draft)
        kept = until_replaced.enter_context(restore.set_aside(live, settings.hang_timeout))
    click.echo(f"Restored {live} from {path}: {contents}.")
    if kept:
        click.echo(f"What was there is kept as {kept}. Delete it when you no longer need it.")


def _check_source(path: Path, live: Path) -> None:
    with explained(path):
        if not path.is_file() or not path.stat().st_size:
            raise InputError(f"There is no backup in {path}. Name a file that backup made.")
        if live.exists() and path.samefile(live):
            raise InputError(f"{path} is the crawl's own database. Name a file that backup made.")
