"""The program under the drill, run as a user runs it. No other process is ever signalled."""

import json
import os
import random
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any, Self

import psutil

from scrape_yp.settings import Settings, layers
from scrape_yp.system import native

_PROGRAM = (native.PYTHON, "-P", "-m", "scrape_yp")
_LONGEST_RUN = 600


class Subject:
    def __init__(self, settings: Settings) -> None:
        self._log = settings.folder / "output.txt"
        self.settings = settings
        self._arguments: Sequence[str] = ()
        self._process: subprocess.Popen[bytes] | None = None
        self.known_workers: set[psutil.Process] = set()  # psutil will not signal a reused pid

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.kill(whole_pool=True)
        self.end_strays(0)

    def start(self, arguments: Sequence[str]) -> None:
        self._arguments = arguments
        self.restart()

    def restart(self) -> None:
        """Start the crawl's command again, as a user would after a crash."""
        self._process = self.spawn(*self._arguments)

    def spawn(self, *arguments: str) -> subprocess.Popen[bytes]:
        """Start a command, which the caller must see to the end of."""
        with self._log.open("ab") as log:
            return subprocess.Popen(
                [*_PROGRAM, *arguments],
                env=self._environment(),
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )

    @property
    def exit_code(self) -> int | None:
        assert self._process is not None
        return self._process.poll()

    def supervisor(self) -> psutil.Process:
        assert self._process is not None
        return psutil.Process(self._process.pid)

    def workers(self) -> list[psutil.Process]:
        if self.exit_code is not None:
            return []
        with suppress(psutil.NoSuchProcess):
            children = self.supervisor().children()
            self.known_workers = set(filter(is_running, {*self.known_workers, *children}))
            return sorted(filter(is_running, children), key=lambda child: child.pid)
        return []

    def any_worker(self, dice: random.Random) -> psutil.Process | None:
        """One number is drawn even if there is no worker, so that the seed fixes later draws."""
        workers, draw = self.workers(), dice.random()
        return workers[int(draw * len(workers))] if workers else None

    def kill(self, *, whole_pool: bool) -> int:
        """kill -9 the supervisor, or its whole pool. Returns how many workers it had."""
        if self._process is None or self.exit_code is not None:
            return 0
        with suppress(psutil.NoSuchProcess):
            self.supervisor().suspend()  # so that it starts no new worker meanwhile
        workers = self.workers()
        for worker in workers if whole_pool else ():
            kill(worker)
        self._process.kill()
        self._process.wait()
        return len(workers)

    def end_strays(self, patience: float) -> int:
        """With no supervisor running: kill, and count, the workers that outlast `patience`."""
        deadline = time.monotonic() + patience
        while (
            strays := list(filter(is_running, self.known_workers))
        ) and time.monotonic() < deadline:
            time.sleep(0.005)
        for stray in strays:
            kill(stray)
        return len(strays)

    def run(self, *arguments: str) -> None:
        """Run another command, such as `export`, and wait for it."""
        command = [*_PROGRAM, *arguments]
        subprocess.run(command, env=self._environment(), capture_output=True, timeout=_LONGEST_RUN)

    def export(self, *filters: str) -> list[dict[str, Any]]:
        file = self.settings.folder / "leads.jsonl"
        file.unlink(missing_ok=True)
        self.run("export", str(file), *filters)
        return list(map(json.loads, file.read_bytes().splitlines())) if file.exists() else []

    def _environment(self) -> dict[str, str]:
        """Our settings, and none of the user's, which could name a real database or a proxy."""
        kept = {name: v for name, v in os.environ.items() if not name.startswith(layers.PREFIX)}
        ours = {
            layers.PREFIX + name.upper(): ",".join(value)
            if isinstance(value, tuple)
            else str(value)
            for name in layers.FIELDS
            if (value := getattr(self.settings, name)) != getattr(Settings(), name)
        }
        return {**kept, **ours, "PYTHONPATH": os.pathsep.join(sys.path)}


def _unless_gone(act: Callable[[psutil.Process], None]) -> Callable[[psutil.Process], None]:
    def run(process: psutil.Process) -> None:
        with suppress(psutil.Error, OSError):  # a process that is dying raises many kinds
            act(process)

    return run


kill = _unless_gone(psutil.Process.kill)
freeze = _unless_gone(psutil.Process.suspend)
thaw = _unless_gone(psutil.Process.resume)


def is_running(process: psutil.Process) -> bool:
    with suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False
