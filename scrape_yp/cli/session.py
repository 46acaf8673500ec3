"""The database and the terminal, as a command uses them."""

import tempfile
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

import click

from scrape_yp import storage
from scrape_yp.cli.hints import how_to_start
from scrape_yp.db import backup, census, companies, schema
from scrape_yp.db.connection import Database
from scrape_yp.errors import DiskFailure, InputError, ReadOnly
from scrape_yp.report.snapshot import tally
from scrape_yp.settings import Settings
from scrape_yp.system.atomic_file import scratch_beside
from scrape_yp.system.locks import Hold
from scrape_yp.system.storage_errors import explained
from scrape_yp.targets.job import Job
from scrape_yp.words import counted


def open_database(settings: Settings) -> Database:
    def name_holder(hold: Hold) -> None:
        click.echo(f"Waiting for {hold.holder()}, which holds the write lock.", err=True)

    database = storage.connect(settings, settings.hang_timeout)
    if database.lock:
        database.lock.on_delay = name_holder
    return warned(database)


def open_existing(settings: Settings) -> Database:
    """For commands that have nothing to do on a new database, and so should not make one."""
    if not storage.may_exist(settings):
        raise nothing_queued(settings)
    return open_database(settings)


def open_for(settings: Settings, job: Job) -> Database:
    return open_database(settings) if job.searches else open_existing(settings)


@contextmanager
def open_to_read(settings: Settings, output: Path | None) -> Iterator[Database]:
    """For getting the data out, even from a disk that is full or read-only.

    Opening a database writes to its folder. If that fails, this opens a copy beside `output`,
    which has to be on a disk with room.
    """
    with ExitStack() as stack:
        try:
            database = open_existing(settings)
        except (ReadOnly, DiskFailure):
            click.echo(f"{settings.database} cannot be written to, so a copy is read.", err=True)
            with explained(output or Path("the temporary folder")):
                near = output or Path(tempfile.gettempdir(), "scrape-yp")
            folder = stack.enter_context(scratch_beside(near.with_name(f"{near.name}.source")))
            database = warned(backup.private_copy(settings.database, folder))
        yield stack.enter_context(database)


def warned(database: Database) -> Database:
    if database.warning:
        click.echo(f"Warning: {database.warning}", err=True)
    return database


def contents_of(file: Path) -> str:
    with schema.open_file(file, None) as database:
        businesses = counted(companies.count(database), "business", "businesses")
        return f"{businesses}; {tally(census.take(database))}"


def nothing_queued(settings: Settings) -> InputError:
    return InputError(f"There are no targets in {settings.database_name}. {how_to_start()}")


def echo(lines: Iterable[str], *, err: bool = False) -> None:
    for line in lines:
        click.echo(line, err=err)
