"""Telling live workers from dead ones, on Linux and on a simulated Mac."""

import os
from pathlib import Path

import psutil
import pytest
from msgspec.structs import replace

from scrape_yp.db.queue.leases import WorkerRecord
from tests.harness import FIRST_PAGE, PLUMBERS

pytestmark = pytest.mark.skipif(not psutil.LINUX, reason="they rest on Linux's own files")

# As in psutil's code for macOS: the kernel keeps a start time as it was, but moves the boot time
# with the clock. The node differs for each process, and the host name changes with the network.
MAC = """
import os, pathlib, psutil, socket, subprocess, uuid
read, run, started = pathlib.Path.read_text, subprocess.run, psutil._psplatform.Process.create_time
def read_text(path, *args, **options):
    if path.name == "boot_id":
        raise FileNotFoundError
    return read(path, *args, **options)
def sysctl(command, **options):
    return run(["echo", "A-SESSION"] if "kern.bootsessionuuid" in command else command, **options)
def step():
    return 3600 * os.path.exists("later")
pathlib.Path.read_text, subprocess.run = read_text, sysctl
psutil.boot_time = lambda: 1e9 + step()
psutil._psplatform.Process.create_time = lambda self, monotonic=False: 1e9 + started(self, True)
uuid.getnode = os.getpid
socket.gethostname = lambda: f"mac-{step()}"
"""


def test_on_a_mac_a_clock_step_kills_nobody_and_a_dead_run_is_taken_over_at_once(
    program, page_three
):
    program.inject(MAC)
    program.settings |= {"lease_timeout": 3600, "request_timeout": 99, "workers": 1}
    run = program.start(*PLUMBERS)
    page_three.wait()
    (program.folder / "later").touch()
    assert len(program.progress()["workers"]) == 1
    run.kill_all()
    assert not program.progress()["workers"]
    assert "from a run that was killed" in program.run().err
    program.assert_has_truth(FIRST_PAGE)


def test_on_linux_a_stored_worker_is_known_by_boot_namespace_and_seconds_after_boot():
    boot = Path("/proc/sys/kernel/random/boot_id").read_text().strip()
    space = f"{boot} {Path('/proc/self/ns/pid').stat().st_ino}"
    started = psutil.Process().create_time() - psutil.boot_time()
    stored = WorkerRecord("w1", "here", space, os.getpid(), started)
    assert stored.is_alive(now=1e9, lease=30)
    assert not replace(stored, started=started - 9).is_alive(now=0, lease=30)
