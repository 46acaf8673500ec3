"""The Windows side of `native.py`. The docstrings in `posix.py` say what each name means."""

import sys

assert sys.platform == "win32"

import _winapi
import ctypes
import errno
import msvcrt
import os
import re
import signal
import subprocess
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from ctypes import wintypes
from functools import cache
from pathlib import Path
from typing import Any

import psutil

# A virtual environment's python.exe only starts the real one, under another pid.
PYTHON: str = getattr(sys, "_base_executable", sys.executable)
BOOT_SESSION: tuple[str, ...] = ()
HANG_UP = signal.SIGBREAK
CHILD_EXIT: tuple[int, ...] = ()
KILLED: tuple[int, ...] = (1, signal.SIGTERM)
PIPE_ENCODING: str | None = "utf-8"

_kernel = ctypes.WinDLL("kernel32", use_last_error=True)
_nt = ctypes.WinDLL("ntdll")

# Windows locks block reading, so we lock a byte far past the end of the file.
_LOCKED_BYTE = 1 << 30
_FAIL_AT_ONCE, _EXCLUSIVE = 1, 2
_SHARING_VIOLATION, _LOCK_VIOLATION = 32, 33
_PIPE_NOWAIT, _PIPE_BYTES = 1, 1 << 16
# The console's window is closing. Windows sends its log-off and shutdown events only to services,
# so for us those two are a kill.
_CLOSE_EVENT = 2
_TIME_TO_CLOSE = 20  # seconds. Windows ends the process sooner, after about five
_THREAD_QUERY, _SUSPEND_COUNT = 0x0800, 35
_FORBIDDEN = re.compile(r'(?i)[<>:"|?*\0-\x1f]|^(con|prn|aux|nul|com\d|lpt\d)(?=\.|$)')


class _Overlapped(ctypes.Structure):
    _fields_ = (
        ("internal", ctypes.c_void_p * 2),
        ("offset", ctypes.c_uint64),
        ("event", wintypes.HANDLE),
    )


def lock(descriptor: int, *, wait: bool) -> bool:
    flags = _EXCLUSIVE if wait else _EXCLUSIVE | _FAIL_AT_ONCE
    if _kernel.LockFileEx(_handle(descriptor), flags, 0, 1, 0, _at_the_byte()):
        return True
    if (error := ctypes.get_last_error()) != _LOCK_VIOLATION:
        raise ctypes.WinError(error)
    return False


def unlock(descriptor: int) -> None:
    _kernel.UnlockFileEx(_handle(descriptor), 0, 1, 0, _at_the_byte())


@contextmanager
def alone_with(database: Path) -> Iterator[None]:
    """Check that nobody has the file open. No lock is held, as Windows replaces no open file."""
    try:
        handle = _winapi.CreateFile(
            str(database), _winapi.GENERIC_READ, 0, 0, _winapi.OPEN_EXISTING, 0, 0
        )
    except OSError as error:
        if error.winerror == _SHARING_VIOLATION:
            raise BlockingIOError from error
        raise
    _winapi.CloseHandle(handle)
    yield


def spawn(command: Sequence[str], *, detached: bool, **options: Any) -> "subprocess.Popen[bytes]":
    """Every child has a hidden console of its own, which no Ctrl-C or closing reaches."""
    return subprocess.Popen(command, creationflags=subprocess.CREATE_NO_WINDOW, **options)


def unmask() -> None:
    """Nothing was masked."""


def message_pipe() -> tuple[int, int]:
    reader, writer = _winapi.CreatePipe(None, _PIPE_BYTES)
    for handle in (reader, writer):
        _winapi.SetNamedPipeHandleState(handle, _PIPE_NOWAIT, None, None)
    return msvcrt.open_osfhandle(reader, os.O_RDONLY), msvcrt.open_osfhandle(writer, os.O_WRONLY)


@cache  # the cache also keeps the handler from being garbage-collected
def notice_hang_up() -> object:
    def on_event(event: int) -> bool:
        """Runs on its own thread. Once the console is closing, returning ends the process."""
        if event == _CLOSE_EVENT:
            signal.raise_signal(HANG_UP)
            time.sleep(_TIME_TO_CLOSE)
        return event == _CLOSE_EVENT

    handler = ctypes.WINFUNCTYPE(wintypes.BOOL, wintypes.DWORD)(on_event)
    _kernel.SetConsoleCtrlHandler(handler, True)
    return handler


def is_suspended(process: psutil.Process) -> bool:
    return all(_is_thread_suspended(thread.id) for thread in process.threads())


def is_broken_pipe(error: OSError) -> bool:
    is_bare = error.filename is None and error.winerror is None  # a bad name also gives EINVAL
    return isinstance(error, BrokenPipeError) or (error.errno == errno.EINVAL and is_bare)


def quote(argument: str) -> str:
    """Double quotes, which both cmd and PowerShell understand."""
    if re.fullmatch(r"[\w.:/\\=-]+", argument):
        return argument
    return '"' + re.sub(r"\\+$", r"\g<0>\g<0>", argument) + '"'  # or it would escape the quote


def forbidden_in(name: str) -> str | None:
    found = _FORBIDDEN.search(name)
    return found[0] if found else None


def _handle(descriptor: int) -> wintypes.HANDLE:
    return wintypes.HANDLE(msvcrt.get_osfhandle(descriptor))


def _at_the_byte() -> Any:
    return ctypes.byref(_Overlapped(offset=_LOCKED_BYTE))


def _is_thread_suspended(thread_id: int) -> bool:
    handle, count = _kernel.OpenThread(_THREAD_QUERY, False, thread_id), wintypes.ULONG()
    if handle:
        _nt.NtQueryInformationThread(
            wintypes.HANDLE(handle), _SUSPEND_COUNT, ctypes.byref(count), ctypes.sizeof(count), None
        )
        _winapi.CloseHandle(handle)
    return count.value > 0
