import click

from db import targets
from scrape_yp.cli import session
from scrape_yp.cli.options import WHERE, with_settings
from scrape_yp.cli.target_options import Wanted, with_targets
from scrape_yp.errors import InputError
from scrape_yp.settings import Settings
from scrape_yp.words import counted


@click.command("remove")
@with_targets
@click.option("--all", "everything", is_flag=True, help="Every target that is not done.")
@with_settings(*WHERE)
def command(settings: Settings, wanted: Wanted, everything: bool) -> None:
    """Drop targets that are waiting, running or failed. The businesses stay.

    \b
    Example:
      scrape-yp remove -c plumbers -l "Waco, TX"
    """
    if everything == bool(wanted.searches):
        raise InputError("Either name the targets to remove, as for add, or give --all.")
    with session.open_existing(settings) as database:
        removed = targets.remove(
            database, None if everything else targets.find(database, wanted.searches)
        )
    click.echo(f"Removed {counted(removed, 'target')}. The businesses found so far stay.")
    if (others := len(wanted.searches) - removed) > 0:
        click.echo(f"{others:,} of those named had finished already, or had never been added.")
