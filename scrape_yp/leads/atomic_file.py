"""Replacing a file so that, whenever we are killed, it is the old one or the new one, whole."""

import os
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil

from db.errors import explained


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield where to write the new file. Its folder is private, and may take scratch files too."""
    path = path.resolve()  # keep a symbolic link, and replace what it points to
    scratch = path.with_name(f".{path.name}.{os.getpid()}.part")
    draft = scratch / path.name
    with explained(path):
        _sweep(path)
        try:
            scratch.mkdir(mode=0o700, exist_ok=True)
            yield draft
            with draft.open("rb") as file:
                os.fsync(file.fileno())
            with suppress(FileNotFoundError):
                shutil.copymode(path, draft)
            draft.replace(path)
        finally:
            shutil.rmtree(scratch, ignore_errors=True)


def _sweep(path: Path) -> None:
    """Delete what killed exports left behind."""
    pattern = re.compile(rf"\.{re.escape(path.name)}\.(\d{{1,9}})\.part")
    for entry in path.parent.iterdir():
        if (match := pattern.fullmatch(entry.name)) and not psutil.pid_exists(int(match[1])):
            shutil.rmtree(entry, ignore_errors=True)
