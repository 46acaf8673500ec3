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
    """Any missing folders above it are private too, which `Path.mkdir` would not see to."""
    try:
        path.mkdir(FOLDER, exist_ok=True)
    except FileNotFoundError:
        if path.parent == path:
            raise
        make_folder(path.parent)
        path.mkdir(FOLDER, exist_ok=True)


def make_file(path: Path, mode: int = FILE) -> None:
    """A file that exists is not even opened: closing it would drop this process's locks on it."""
    with suppress(FileExistsError):
        path.touch(mode, exist_ok=False)


def opener(path: str, flags: int) -> int:
    """For `open`."""
    return os.open(path, flags, FILE)


def is_shared(folder: Path) -> bool:
    """Whether other accounts may write in it, as when several users have one `budget_dir`."""
    return bool(folder.stat().st_mode & (stat.S_IWGRP | stat.S_IWOTH))
