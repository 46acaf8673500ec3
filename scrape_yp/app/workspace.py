"""Where a crawl's data is, and how to reach the user who is asking about it."""

import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext
from dataclasses import dataclass, field
from pathlib import Path

from scrape_yp import storage
from scrape_yp.db.copies import backup
from scrape_yp.db.engine.connection import Database
from scrape_yp.errors import DiskFailure, InputError, ReadOnly
from scrape_yp.leads.lead import Lead
from scrape_yp.report.hints import Speller, how_to_start
from scrape_yp.settings import Host, Settings
from scrape_yp.settings.layers import Choices
from scrape_yp.sources import directory_host
from scrape_yp.system.atomic_file import scratch_beside
from scrape_yp.system.locks import Hold
from scrape_yp.system.storage_errors import explained

Tell = Callable[[str], None]
# Shows how far a file is, as its leads are taken. It is told how many there are.
Track = Callable[[Iterable[Lead], int], AbstractContextManager[Iterable[Lead]]]


def ignore(_: str) -> None:
    """A `Tell` that drops the message."""


def untracked(leads: Iterable[Lead], total: int) -> AbstractContextManager[Iterable[Lead]]:
    return nullcontext(leads)


@dataclass(slots=True)
class Workspace:
    """The settings and the ways to talk to the user. With no connection, it suits any thread."""

    choices: Choices
    spell: Speller
    note: Tell  # for what is good to know along the way
    warn: Tell
    patience: float | None = None  # seconds to wait for the write lock, if not `hang_timeout`
    track: Track = untracked
    settings: Settings = field(init=False)
    host: Host = field(init=False)  # the directory

    def __post_init__(self) -> None:
        self.settings = self.choices.settings()
        self.host = directory_host(self.settings)

    def exists(self) -> bool:
        return storage.may_exist(self.settings)

    def open(self, *, create: bool = False) -> Database:
        """Connect. A missing database is an error unless `create`, as most uses need data."""

        def name_holder(hold: Hold) -> None:
            self.warn(f"Waiting for {hold.holder()}, which holds the write lock.")

        if not (create or self.exists()):
            raise self.nothing_queued()
        patience = self.patience or self.settings.hang_timeout
        database = storage.connect(self.settings, patience, self.note)
        if database.lock:
            database.lock.on_delay = name_holder
        return self.warned(database)

    @contextmanager
    def open_to_read(self, output: Path | None) -> Iterator[Database]:
        """Open the database to get data out, even from a disk that is full or read-only.

        Opening a database writes to its folder. If that fails, this opens a copy beside `output`,
        which has to be on a disk with room.
        """
        with ExitStack() as stack:
            try:
                database = self.open()
            except (ReadOnly, DiskFailure):
                self.warn(f"{self.settings.database} cannot be written to, so a copy is read.")
                with explained(output or Path("the temporary folder")):
                    near = output or Path(tempfile.gettempdir(), "scrape-yp")
                folder = stack.enter_context(scratch_beside(near.with_name(f"{near.name}.source")))
                database = self.warned(backup.private_copy(self.settings.database, folder))
            yield stack.enter_context(database)

    def warned(self, database: Database) -> Database:
        if database.warning:
            self.warn(f"Warning: {database.warning}")
        return database

    def nothing_queued(self) -> InputError:
        where = self.settings.database_name
        return InputError(f"There are no searches in {where}. {how_to_start(self.spell)}")
