"""Whole copies of a crawl. Each function returns what to tell the user."""

from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

from msgspec import structs

from scrape_yp import storage
from scrape_yp.app.workspace import Workspace
from scrape_yp.db.businesses import companies
from scrape_yp.db.copies import backup as backups
from scrape_yp.db.copies import transfer
from scrape_yp.db.copies.restore import set_aside
from scrape_yp.db.engine import schema
from scrape_yp.db.jobs import deliveries
from scrape_yp.db.lists import opt_outs
from scrape_yp.db.reports import census
from scrape_yp.errors import InputError, StorageError
from scrape_yp.option_names import option
from scrape_yp.report.snapshot import Snapshot, tally
from scrape_yp.resilience.gate import open_gate
from scrape_yp.resilience.gate_stores import encode
from scrape_yp.settings import user_path
from scrape_yp.system import owner_only
from scrape_yp.system.atomic_file import replacing
from scrape_yp.system.storage_errors import explained
from scrape_yp.words import counted


def backup(workspace: Workspace, file: str) -> list[str]:
    if file == "-":
        raise InputError("A backup needs a file name, such as backup.db.")
    path, settings = user_path(file), workspace.settings
    local = structs.replace(settings, db="") if settings.on_server else settings
    backups.check_destination(path, local.database)
    with workspace.open_to_read(path) as source, replacing(path, is_private=True) as draft:
        backups.write(source, draft, is_backup=True)
        contents = _contents_of(draft)
    return [f"Backed up {source.name} to {path}: {contents}."]


def restore(workspace: Workspace, file: str) -> list[str]:
    settings = workspace.settings
    if settings.on_server:
        raise InputError(
            "restore is for SQLite. For PostgreSQL, name an empty database in --db, and use: "
            + workspace.spell("copy FILE")
        )
    path, live = user_path(file), storage.file_of(settings)
    with explained(path):
        if not path.is_file() or not path.stat().st_size:
            raise InputError(f"There is no backup in {path}. Name a file that backup made.")
        if live.exists() and path.samefile(live):
            raise InputError(f"{path} is the crawl's own database. Name a file that backup made.")
    with explained(live):
        owner_only.make_folder(live.parent)
    # In this order, so that nobody can open the database until the draft has taken its place.
    with ExitStack() as until_replaced, replacing(live, is_private=True) as draft:
        (scratch := draft.with_name(f"{draft.name}.source")).mkdir()
        with workspace.warned(backups.private_copy(path, scratch)) as source:
            backups.write(source, draft, is_backup=False)
        carried = _carry_over(live, draft)
        contents = _contents_of(draft)
        kept = until_replaced.enter_context(set_aside(live, settings.hang_timeout))
    lines = [f"Restored {live} from {path}: {contents}.", *carried]
    if kept:
        lines.append(f"What was there is kept as {kept}. Delete it when you no longer need it.")
    return lines


def _carry_over(live: Path, draft: Path) -> list[str]:
    """Copy the opt-outs made since the backup into the restored data. Returns what to say."""
    if not live.exists():
        return []
    (scratch := draft.with_name(f"{draft.name}.live")).mkdir()
    try:
        now = backups.private_copy(live, scratch)
    except StorageError:
        return ["Any opt-outs since the backup could not be read. Give those again."]
    with now, schema.open_file(draft, None) as restored:
        contacts = opt_outs.copy(now, restored)
        forgotten = deliveries.checksums(now) - deliveries.checksums(restored)
    lines = [f"Kept {counted(contacts, 'opt-out')} from after the backup."] * bool(contacts)
    if forgotten:
        lines.append(
            f"Warning: the backup lacks {counted(len(forgotten), 'delivery', 'deliveries')}. To "
            f"keep those leads from going out again, give their files to {option('exclude')}."
        )
    return lines


def copy_to_server(workspace: Workspace, file: str) -> list[str]:
    """Copy the SQLite `file`, or else the one in the data folder, to the server in `db`."""
    server = workspace.settings
    local = replace(workspace, choices=workspace.choices.with_given(db=file))
    if not server.on_server or local.settings.on_server:
        raise InputError("copy goes from an SQLite file to --db postgresql://user@host/name.")
    with (
        local.open() as source,
        schema.migrated(storage.attach_server(server, server.hang_timeout)) as destination,
    ):
        before = Snapshot.take(local.settings, source)
        if before.workers:
            raise InputError(f"A crawl is running on {source.name}. Stop it, then copy.")
        states = {}
        for host in (structs.replace(local.host, name=report.host) for report in before.hosts):
            gate = open_gate(local.settings, host, source, 0).look()
            # The countdowns go on from here, on the server's clock.
            states[host.name] = encode(structs.replace(gate, at=destination.now()))
        transfer.copy_crawl(source, destination, states)
        return [
            f"Copied to {destination.name}: {Snapshot.take(server, destination).headline()}.",
            "From now on give this --db to every command, on every machine.",
        ]


def _contents_of(file: Path) -> str:
    with schema.open_file(file, None) as database:
        businesses = counted(companies.count(database), "business", "businesses")
        return f"{businesses}; {tally(census.take(database))}"
