"""Clearing the way for another file to take an SQLite database's place."""

import itertools
import os
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path

from scrape_yp.db.engine.sqlite import Sqlite
from scrape_yp.db.engine.sqlite_files import Files
from scrape_yp.errors import StorageError
from scrape_yp.system import native, owner_only
from scrape_yp.system.storage_errors import explained

_TRIES, _PAUSE = 40, 0.05  # enough to outlast a report, such as the dashboard's


@contextmanager
def set_aside(path: Path, patience: float) -> Iterator[Path | None]:
    """Keep the database under another name, and everyone out of it, while `path` is replaced.

    Yields the name of what was kept. Until it is replaced, a sound database stays whole at `path`.
    """
    files = Files.of(path)
    if files.has_log:
        with suppress(StorageError), Sqlite(path, patience, create=False):
            pass  # closing merges the log, unless it does not belong
    with explained(path), ExitStack() as held:
        if files.main.exists():
            _exclude_connections(held, files)
        held.enter_context(held.enter_context(closing(files.open_lock(patience))).held())
        yield _keep(files)


def _exclude_connections(held: ExitStack, files: Files) -> None:
    """Keep other connections out, or raise if one is open. This works on a damaged file too."""
    for _ in range(_TRIES):
        with suppress(BlockingIOError):
            held.enter_context(native.alone_with(files.main))
            return
        time.sleep(_PAUSE)
    raise StorageError(
        f"A crawl is running on {files.path}, or another program has it open. Nothing was "
        "changed. Stop it, then restore."
    )


def _keep(files: Files) -> Path | None:
    kept, result = _unused_name(files.main), None
    if files.has_log:
        result = files.log.rename(kept.log)
    with suppress(FileNotFoundError):
        Path(f"{files.main}-journal").rename(f"{kept.main}-journal")
    if files.main.exists():
        try:
            os.link(files.main, kept.main)
        except OSError:  # this file system has no links
            files.main.rename(kept.main)
        result = kept.main
    for file in (kept.main, kept.log, Path(f"{kept.main}-journal")):
        with suppress(OSError):  # it is not there, or this file system has no modes
            file.chmod(owner_only.FILE)
    files.log.unlink(missing_ok=True)
    files.index.unlink(missing_ok=True)
    return result


def _unused_name(main: Path) -> Files:
    names = (f"{main.stem}.before-restore-{n}{main.suffix}" for n in itertools.count(1))
    candidates = (Files.of(main.with_name(name)) for name in names)
    return next(files for files in candidates if not (files.main.exists() or files.log.exists()))
