"""The Linux and macOS side of `native.py`."""

import sys

assert sys.platform != "win32"

import fcntl
import os
import shlex
import signal
import subprocess
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import psutil

PYTHON = sys.executable  # the program to start, so that a child's pid is that of its interpreter
# On macOS, this command names the present boot.
BOOT_SESSION: tuple[str, ...] = ("/usr/sbin/sysctl", "-n", "kern.bootsessionuuid")
HANG_UP = signal.SIGHUP  # the terminal has closed
CHILD_EXIT: tuple[int, ...] = (signal.SIGCHLD,)
KILLED: tuple[int, ...] = (-signal.SIGKILL, -signal.SIGTERM)  # the exit codes after a kill
PIPE_ENCODING: str | None = None  # for output that is redirected, if the locale's will not do

_STOP = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
# Every SQLite connection keeps a shared lock on these bytes: their length, and their start.
_CONNECTION_BYTES = 510, 0x4000_0002


def lock(descriptor: int, *, wait: bool) -> bool:
    """Take the file's lock, which a kill frees. It keeps nobody from reading or writing."""
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX if wait else fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True


def unlock(descriptor: int) -> None:
    fcntl.flock(descriptor, fcntl.LOCK_UN)


@contextmanager
def alone_with(database: Path) -> Iterator[None]:
    """Keep everyone out of an SQLite file, so that it can be replaced.

    Raises `BlockingIOError` if any connection has it open.
    """
    with database.open("r+b") as file:
        try:
            fcntl.lockf(file, fcntl.LOCK_EX | fcntl.LOCK_NB, *_CONNECTION_BYTES)
        except PermissionError as error:
            raise BlockingIOError from error
        yield


def spawn(command: Sequence[str], *, detached: bool, **options: Any) -> "subprocess.Popen[bytes]":
    """Start a child that Ctrl-C cannot end until it calls `unmask`.

    A `detached` one has no terminal.
    """
    previous = signal.pthread_sigmask(signal.SIG_BLOCK, _STOP)
    try:
        return subprocess.Popen(command, start_new_session=detached, **options)
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, previous)


def unmask() -> None:
    signal.pthread_sigmask(signal.SIG_UNBLOCK, _STOP)


def message_pipe() -> tuple[int, int]:
    """The read and write ends of a 64 KB pipe. Both raise `OSError` rather than wait."""
    ends = os.pipe()
    for end in ends:
        os.set_blocking(end, False)
    return ends


def notice_hang_up() -> None:
    """From now on, a terminal that closes sends `HANG_UP`, and leaves time to act on it."""


def is_suspended(process: psutil.Process) -> bool:
    return process.status() in (psutil.STATUS_STOPPED, psutil.STATUS_TRACING_STOP)


def is_broken_pipe(error: OSError) -> bool:
    return isinstance(error, BrokenPipeError)


def quote(argument: str) -> str:
    """Quote an argument of a command that the user will paste into a shell."""
    return shlex.quote(argument)


def forbidden_in(name: str) -> str | None:
    """The part of a file's name that this system does not allow, if there is one."""
    return None
