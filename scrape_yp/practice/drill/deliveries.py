"""Deliveries made during the drill, and killed, and what their files hold in the end."""

import json
import random
import shutil
import time

from scrape_yp.practice.drill.subject import Subject

_LEADS_EACH = 10
_LONGEST_WRITE = 0.01  # seconds from the first byte of a small file until it is recorded and named
_PATIENCE = 30.0


class Deliveries:
    """The deliveries of one job, which go into a folder of their own."""

    def __init__(self, subject: Subject, job: str) -> None:
        self._subject = subject
        self._job = job
        self._folder = subject.settings.folder / "deliveries"
        self._started = 0
        shutil.rmtree(self._folder, ignore_errors=True)
        self._folder.mkdir()

    def kill_one(self, dice: random.Random) -> bool:
        """Start a delivery, and kill -9 it soon after it begins to write. False if it had ended."""
        delay, earlier = dice.uniform(0, _LONGEST_WRITE), set(self._folder.iterdir())
        with self._subject.spawn(*self._next_command(), f"--limit={_LEADS_EACH}") as process:
            deadline = time.monotonic() + _PATIENCE
            while process.poll() is None and time.monotonic() < deadline:
                if set(self._folder.iterdir()) - earlier:
                    break
                time.sleep(0.002)
            time.sleep(delay)
            was_running = process.poll() is None
            process.kill()
        return was_running

    def finish(self) -> list[str]:
        """Deliver the rest. Returns the business's name from every row of every file."""
        self._subject.run(*self._next_command())
        files = self._folder.glob("[0-9]*.jsonl")
        return [json.loads(row)["name"] for file in files for row in file.read_bytes().splitlines()]

    def _next_command(self) -> list[str]:
        self._started += 1
        return ["deliver", self._job, str(self._folder / f"{self._started}.jsonl")]
