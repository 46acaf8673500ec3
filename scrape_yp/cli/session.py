"""The database and the terminal, as a command uses them."""

from collections.abc import Iterable

import click

from db.connection import Database
from db.lock import Hold
from scrape_yp.cli.hints import how_to_start
from scrape_yp.errors import InputError
from scrape_yp.leads.order import Order
from scrape_yp.pool import storage
from scrape_yp.settings import Settings


def open_database(settings: Settings) -> Database:
    def name_holder(hold: Hold) -> None:
        click.echo(f"Waiting for {hold.holder()}, which holds the write lock.", err=True)

    database = storage.connect(settings, settings.hang_timeout)
    if database.lock:
        database.lock.on_delay = name_holder
    return database


def open_existing(settings: Settings) -> Database:
    """For commands that have nothing to do on a new database, and so should not make one."""
    if not storage.may_exist(settings):
        raise nothing_queued(settings)
    return open_database(settings)


def open_for(settings: Settings, order: Order) -> Database:
    return open_database(settings) if order.searches else open_existing(settings)


def nothing_queued(settings: Settings) -> InputError:
    return InputError(f"There are no targets in {settings.database_name}. {how_to_start()}")


def echo(lines: Iterable[str], *, err: bool = False) -> None:
    for line in lines:
        click.echo(line, err=err)
