"""Locks between processes, on any system."""

import subprocess
import sys

import psutil
import pytest

from scrape_yp.errors import LockBusy
from scrape_yp.system import liveness
from scrape_yp.system.locks import FileLock, read_note
from tests.harness import ROOT, race, until

OPEN = """
import pathlib
from scrape_yp.system.locks import FileLock
lock = FileLock(path := pathlib.Path(sys.argv[1]), None)
"""
HOLD = f"""import sys, time{OPEN}
with lock.held():
    lock.leave_note(7)
    print(flush=True)
    time.sleep(100)
"""
COUNT = """
for _ in range(100):
    with lock.held():
        counter = path.with_name("count")
        counter.write_text(str(number := int(counter.read_text()) + 1))
    print(number)
"""


def test_a_holder_is_named_seen_to_be_suspended_and_its_lock_is_freed_by_a_kill(tmp_path):
    lock = FileLock(tmp_path / "a.lock", 0.05)
    command = [sys.executable, "-c", HOLD, lock.path]
    with subprocess.Popen(command, cwd=ROOT, stdout=subprocess.PIPE) as holder:
        try:
            holder.stdout.readline()
            assert (read_note(lock.path), liveness.is_frozen(holder.pid)) == (7, False)
            psutil.Process(holder.pid).suspend()
            until(lambda: liveness.is_frozen(holder.pid))
            with pytest.raises(LockBusy, match=rf"Process {holder.pid} .*suspended"), lock.held():
                pass
        finally:
            holder.kill()
    until(lambda: lock.current_hold() is None)


def test_processes_take_turns(tmp_path):
    (tmp_path / "count").write_text("0")
    assert sorted(race(OPEN, COUNT, tmp_path / "a.lock")) == list(range(1, 401))
