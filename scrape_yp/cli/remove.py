import click

from db import details, targets
from scrape_yp.cli import session
from scrape_yp.cli.options import WHERE, with_settings
from scrape_yp.cli.target_options import with_targets
from scrape_yp.errors import InputError
from scrape_yp.leads.order import Order
from scrape_yp.settings import Settings
from scrape_yp.words import counted


@click.command("remove")
@with_settings(*WHERE)
@with_targets
@click.option("--all", "everything", is_flag=True, help="Every target that is not done.")
def command(settings: Settings, order: Order, everything: bool) -> None:
    """Drop targets that are waiting, running or failed. The businesses stay.

    A search takes its businesses' unfetched pages with it. With --details, only those are dropped.

    \b
    Example:
      scrape-yp remove -c plumbers -l "Waco, TX"
    """
    if (everything and order.searches) or not (everything or order.searches or order.details):
        raise InputError("Either name the targets to remove, as for add, or give --all.")
    with session.open_existing(settings) as database:
        named = (
            targets.find(database, order.searches) if order.searches else order.stored.ids(database)
        )
        pages = details.drop(database, named)
        ids = [id_ for id_, _ in targets.search_paths(database)] if named is None else named
        searches = 0 if order.details else targets.remove(database, ids)
    click.echo(f"Removed {counted(searches + pages, 'target')}. The businesses found so far stay.")
    if not order.details and (others := len(order.searches) - searches) > 0:
        click.echo(f"{others:,} of those named had finished already, or had never been added.")
