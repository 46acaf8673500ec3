"""Replacing a file so that, whenever we are killed, it is the old one or the new one, whole."""

import itertools
import os
import re
import shutil
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import date
from pathlib import Path

import psutil

from scrape_yp.errors import InputError
from scrape_yp.option_names import file_name
from scrape_yp.system import native, owner_only
from scrape_yp.system.storage_errors import explained

_SCRATCH = re.compile(r"\.(.+)\.(\d{1,9})(-\d+)?\.part", re.DOTALL)


def check_name(path: Path) -> None:
    if forbidden := native.forbidden_in(path.name):
        raise InputError(f"A file's name cannot have {forbidden} on this system. Choose another.")


@contextmanager
def replacing(
    path: Path, on_detour: Callable[[Path], None] | None = None, *, is_private: bool = False
) -> Iterator[Path]:
    """Yield where to write the new file. Its folder is private, and may take scratch files too.

    The new file takes the old one's mode, unless it `is_private`: then only its owner can read it.

    Windows replaces no file that is open, as in Excel. If `on_detour` is given, the new file then
    gets another name, and `on_detour` is called with that.
    """
    path = path.resolve()  # keep a symbolic link, and replace what it points to
    with scratch_beside(path) as scratch, explained(path):
        draft = scratch / path.name
        if is_private:
            owner_only.make_file(draft)
        yield draft
        _sync(draft, os.O_RDWR)
        if not is_private:
            with suppress(FileNotFoundError):
                shutil.copymode(path, draft)
        try:
            draft.replace(path)
        except PermissionError:
            if on_detour is None:
                raise
            on_detour(draft.rename(unused_name(path)))
        _sync_folder(path.parent)


@contextmanager
def creating(path: Path, when_whole: Callable[[Path], None]) -> Iterator[Path]:
    """Like `replacing`, for a file that must not exist yet.

    `when_whole` is called with the finished draft, before that is given its final name.
    """
    with scratch_beside(path) as scratch, explained(path):
        draft = scratch / path.name
        yield draft
        _sync(draft, os.O_RDWR)
        when_whole(draft)
        if os.path.lexists(path):
            raise exists_already(path)
        draft.rename(path)
        _sync_folder(path.parent)


def exists_already(path: Path) -> InputError:
    return InputError(
        f"{file_name(path)} exists already and may have been sent, so it is not replaced. Give "
        "another name."
        + ("" if str(date.today()) in path.name else " In a name, {date} becomes today's date.")
    )


def unused_name(path: Path) -> Path:
    """`path` if no file has that name, or else a name such as "leads (2).xlsx"."""
    others = (path.with_stem(f"{path.stem} ({number})") for number in itertools.count(2))
    return next(each for each in itertools.chain([path], others) if not os.path.lexists(each))


@contextmanager
def scratch_beside(path: Path) -> Iterator[Path]:
    """A private folder beside `path`. If a kill leaves it behind, a later call deletes it."""
    scratch = path.with_name(f".{path.name}.{os.getpid()}{_thread_mark()}.part")
    try:
        with explained(path):
            _sweep(path)
            scratch.mkdir(owner_only.FOLDER)
        yield scratch
    finally:
        shutil.rmtree(scratch, ignore_errors=True)


def _sync_folder(folder: Path) -> None:
    with suppress(OSError):  # not every system can
        _sync(folder, os.O_RDONLY)


def _sync(path: Path, access: int) -> None:
    descriptor = os.open(path, access)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def _sweep(path: Path) -> None:
    """Delete what killed commands left behind, even one that had our pid."""
    for entry in path.parent.iterdir():
        if match := _SCRATCH.fullmatch(entry.name):
            ours = path.name, str(os.getpid()), _thread_mark()
            if match.groups("") == ours or not psutil.pid_exists(int(match[2])):
                shutil.rmtree(entry, ignore_errors=True)


def _thread_mark() -> str:
    """A suffix for a scratch folder's name, so that two threads can write one file at once."""
    is_main = threading.current_thread() is threading.main_thread()
    return "" if is_main else f"-{threading.get_ident()}"
