"""Making files and folders that only their owner can read. Those that exist keep their modes.

Each is private from its first instant. The umask is left alone: it belongs to the whole process,
which may be the user's own program, and the lists that the user exports should follow it.
"""

import os
import stat
from contextlib import suppress
from pathlib import Path

FILE = 0o600
FOLDER = 0o700


def make_folder(path: Path) -> None:
    """Make a private folder. Unlike with `Path.mkdir`, missing parents are private too."""
    try:
        path.mkdir(FOLDER, exist_ok=True)
    except FileNotFoundError:
        if path.parent == path:
            raise
        make_folder(path.parent)
        path.mkdir(FOLDER, exist_ok=True)


def make_file(path: Path, mode: int = FILE) -> None:
    """Make a private file. An existing one is not opened, as closing it would drop our locks."""
    with suppress(FileExistsError):
        path.touch(mode, exist_ok=False)


def opener(path: str, flags: int) -> int:
    """An `opener` for `open`, which makes a new file private."""
    return os.open(path, flags, FILE)


def is_shared(folder: Path) -> bool:
    """Whether other accounts may write in it, as when several users have one `budget_dir`."""
    return bool(folder.stat().st_mode & (stat.S_IWGRP | stat.S_IWOTH))
