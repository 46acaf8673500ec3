"""Replacing a file so that, whenever we are killed, it is the old one or the new one, whole."""

import os
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

import psutil

from db.errors import explained


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    path = path.resolve()  # keep a symbolic link, and replace what it points to
    draft = path.with_name(f".{path.name}.{os.getpid()}.part")
    with explained(path):
        _sweep(path)
        try:
            with draft.open("wb") as file:
                with suppress(FileNotFoundError):
                    shutil.copymode(path, draft)
                yield file
                file.flush()
                os.fsync(file.fileno())
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)


def _sweep(path: Path) -> None:
    """Delete the drafts that killed exports left behind."""
    pattern = re.compile(rf"\.{re.escape(path.name)}\.(\d{{1,9}})\.part")
    for file in path.parent.iterdir():
        if (match := pattern.fullmatch(file.name)) and not psutil.pid_exists(int(match[1])):
            file.unlink(missing_ok=True)
