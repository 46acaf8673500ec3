"""Replacing a file so that, whenever we are killed, it is the old one or the new one, whole."""

import os
import re
import shutil
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil

from scrape_yp.system.storage_errors import explained


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield where to write the new file. Its folder is private, and may take scratch files too."""
    path = path.resolve()  # keep a symbolic link, and replace what it points to
    with scratch_beside(path) as scratch, explained(path):
        draft = scratch / path.name
        yield draft
        _sync(draft)
        with suppress(FileNotFoundError):
            shutil.copymode(path, draft)
        draft.replace(path)
        with suppress(OSError):  # not every file system can sync a folder
            _sync(path.parent)


@contextmanager
def scratch_beside(path: Path) -> Iterator[Path]:
    """A private folder. If a kill leaves it behind, the next one for `path` deletes it."""
    scratch = path.with_name(f".{path.name}.{os.getpid()}{_thread_mark()}.part")
    try:
        with explained(path):
            _sweep(path)
            scratch.mkdir(mode=0o700)
        yield scratch
    finally:
        shutil.rmtree(scratch, ignore_errors=True)


def _sync(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def _sweep(path: Path) -> None:
    """Delete what killed commands left behind, even one that had our pid."""
    pattern = re.compile(rf"\.{re.escape(path.name)}\.(\d{{1,9}})(-\d+)?\.part")
    for entry in path.parent.iterdir():
        if match := pattern.fullmatch(entry.name):
            is_ours = (int(match[1]), match[2] or "") == (os.getpid(), _thread_mark())
            if is_ours or not psutil.pid_exists(int(match[1])):
                shutil.rmtree(entry, ignore_errors=True)


def _thread_mark() -> str:
    """So that two threads can write one file at once."""
    is_main = threading.current_thread() is threading.main_thread()
    return "" if is_main else f"-{threading.get_ident()}"
