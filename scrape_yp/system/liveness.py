"""Whether a worker's process is still there."""

import os
import socket
import subprocess
from contextlib import suppress
from functools import cache
from pathlib import Path

import psutil

from scrape_yp.system import native

_START_TOLERANCE = 1.5  # the boot time is known only to the second


def this_process() -> tuple[str, int, float]:
    """The values by which `is_running` can recognise this process later."""
    return _pid_space(), os.getpid(), _started(psutil.Process())


def is_running(pid_space: str, pid: int, started: float) -> bool | None:
    """Whether the process is still running, or None if this machine cannot tell."""
    if pid_space != _pid_space():
        return None
    try:
        process = psutil.Process(pid)
        same_process = abs(_started(process) - started) < _START_TOLERANCE
        return same_process and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False
    except (psutil.AccessDenied, OSError):
        return None


def is_frozen(pid: int) -> bool:
    try:
        return native.is_suspended(psutil.Process(pid))
    except (psutil.Error, OSError):
        return False


def wake(pid: int) -> None:
    """Resume a suspended supervisor and its workers."""
    with suppress(psutil.Error, OSError):
        for process in (*psutil.Process(pid).children(), psutil.Process(pid)):
            if is_frozen(process.pid):
                process.resume()


@cache
def _pid_space() -> str:
    """A name that is the same for two processes only if they see the same pids.

    The host name is the last resort: clones and containers share one, and a Mac's changes with its
    network.
    """
    return _linux_pid_space() or _mac_boot_session() or socket.gethostname()


@cache
def _linux_pid_space() -> str | None:
    with suppress(OSError):
        boot = Path("/proc/sys/kernel/random/boot_id").read_text().strip()
        return f"{boot} {Path('/proc/self/ns/pid').stat().st_ino}"
    return None


def _mac_boot_session() -> str | None:
    with suppress(OSError, subprocess.SubprocessError):
        if command := native.BOOT_SESSION:
            return subprocess.run(
                command, capture_output=True, text=True, timeout=30
            ).stdout.strip()
    return None


def _started(process: psutil.Process) -> float:
    """Tells a process from a later one with its pid, and stays the same when the clock is set."""
    if _linux_pid_space():
        return process.create_time() - psutil.boot_time()
    # On macOS both of those move with the clock, and not together. There and on Windows, psutil
    # hashes a process by its pid and the start time as the kernel first recorded it.
    return float(hash(process) % 2**52)
