"""Running a command in a process that is forked from one that has done the imports.

Those are most of what a short command costs. A test that passes `cold=True`, or is marked `cold`,
gets new interpreters for the command and its workers, as a user does.
"""

import multiprocessing
import os
import runpy
import subprocess
import sys
from contextlib import suppress
from importlib import import_module

from tests import forked_workers

_WITHOUT_WORKERS = {"add", "dashboard", "deliver", "export", "jobs", "opt-out", "progress"}
IS_POSSIBLE = "forkserver" in multiprocessing.get_all_start_methods()

if IS_POSSIBLE:
    _SERVER = multiprocessing.get_context("forkserver")
    _SERVER.set_forkserver_preload([__name__, "tests.preloaded"])


class Forked:
    """Like a `subprocess.Popen` of `[python, script, *arguments]` in a session of its own."""

    def __init__(self, command, folder, env, out, err):
        ours, theirs = _SERVER.Pipe(duplex=False)
        self._process = _SERVER.Process(
            target=_become, args=(command[1:], folder, env, out, err, theirs)
        )
        with ours, theirs:
            self._process.start()
            assert ours.poll(60), "the forked process did not start"
        self.args, self.pid = command, self._process.pid
        self.kill, self.terminate = self._process.kill, self._process.terminate

    def send_signal(self, number):
        if self.poll() is None:
            with suppress(ProcessLookupError):
                os.kill(self.pid, number)

    def poll(self):
        return self._process.exitcode

    def wait(self, timeout=None):
        self._process.join(timeout)
        if self.poll() is None:
            raise subprocess.TimeoutExpired(self.args, timeout)
        return self.poll()


def _become(argv, folder, env, out, err, ready):
    os.setsid()
    with ready:
        ready.send("its process group can be signalled")
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(env)
    sys.path[:0] = filter(None, env.get("PYTHONPATH", "").split(os.pathsep))
    for number, file in enumerate((os.devnull, out, err)):
        os.dup2(opened := os.open(file, os.O_RDWR), number)
        os.close(opened)
    sys.stdout, sys.stderr = os.fdopen(1, "w"), os.fdopen(2, "w", buffering=1)
    sys.argv = argv
    if (folder / "hooks").exists():
        import_module("injected")
    if forked_workers.IS_POSSIBLE and _WITHOUT_WORKERS.isdisjoint(argv[1:2]):
        forked_workers.install()
    runpy.run_path(argv[0], run_name="__main__")
