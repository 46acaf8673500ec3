import click
from msgspec.structs import replace

from scrape_yp import storage
from scrape_yp.cli import session
from scrape_yp.cli.options import WHERE, with_settings
from scrape_yp.db import transfer
from scrape_yp.db.schema import migrated
from scrape_yp.errors import InputError
from scrape_yp.report.snapshot import Snapshot
from scrape_yp.resilience.gate import open_gate
from scrape_yp.resilience.stores import encode
from scrape_yp.settings import Settings


@click.command("copy")
@with_settings(*WHERE)
@click.argument("file", default="")
def command(settings: Settings, file: str) -> None:
    """Copy an SQLite crawl, finished or not, into the empty PostgreSQL database in --db.

    FILE is the one in the data folder unless you name another. It keeps its data.

    \b
    Example:
      scrape-yp copy --db postgresql://crawler@db.example/leads
    """
    local = replace(settings, db=file)
    if not settings.on_server or local.on_server:
        raise InputError("copy goes from an SQLite file to --db postgresql://user@host/name.")
    with (
        session.open_existing(local) as source,
        migrated(storage.attach_server(settings, settings.hang_timeout)) as destination,
    ):
        before = Snapshot.take(local, source)
        if before.workers:
            raise InputError(f"A crawl is running on {source.name}. Stop it, then copy.")
        gates = {h.host: open_gate(local, source, 0, h.host).look() for h in before.hosts}
        now = destination.now()  # the countdowns go on from here, on the server's clock
        states = {host: encode(replace(gate, at=now)) for host, gate in gates.items()}
        transfer.copy_crawl(source, destination, states)
        click.echo(
            f"Copied to {destination.name}: {Snapshot.take(settings, destination).headline()}."
        )
    click.echo("From now on give this --db to every command, on every machine.")
