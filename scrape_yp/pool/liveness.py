"""Whether a worker's process is still there."""

import os
import socket
import uuid
from functools import cache
from pathlib import Path

import psutil

from db.leases import WorkerRecord

_START_TOLERANCE = 1.5  # the boot time is known only to the second


def this_process(worker_id: str) -> WorkerRecord:
    return WorkerRecord(
        worker_id, socket.gethostname(), _pid_space(), os.getpid(), _started(psutil.Process())
    )


def is_alive(worker: WorkerRecord, now: float, lease: float) -> bool:
    """Exact on this machine. Of a worker on another, only its heartbeat can tell."""
    if worker.pid_space != _pid_space():
        return abs(now - worker.heartbeat_at) <= lease
    try:
        process = psutil.Process(worker.pid)
        same_process = abs(_started(process) - worker.started) < _START_TOLERANCE
        return same_process and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False
    except psutil.AccessDenied:
        return abs(now - worker.heartbeat_at) <= lease


def is_frozen(pid: int) -> bool:
    try:
        return psutil.Process(pid).status() in (psutil.STATUS_STOPPED, psutil.STATUS_TRACING_STOP)
    except psutil.Error:
        return False


@cache
def _pid_space() -> str:
    """Host names will not do: cloned machines and containers often share one."""
    try:
        boot = Path("/proc/sys/kernel/random/boot_id").read_text().strip()
        return f"{boot} {Path('/proc/self/ns/pid').stat().st_ino}"
    except OSError:  # not Linux
        return f"{socket.gethostname()} {uuid.getnode()}"


def _started(process: psutil.Process) -> float:
    """Counted from boot, so that it stays the same when the clock is set."""
    return process.create_time() - psutil.boot_time()
