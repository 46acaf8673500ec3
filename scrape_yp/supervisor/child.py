"""A worker process, as its supervisor sees it."""

import json
import math
import secrets
import signal
from collections.abc import Iterator

import msgspec

from scrape_yp.db.queue.leases import Crash
from scrape_yp.db.records import Source
from scrape_yp.settings import Settings
from scrape_yp.supervisor.core_watch import CoreWatch
from scrape_yp.system import native
from scrape_yp.system.children import ChildProcess
from scrape_yp.words import tidy
from scrape_yp.worker import messages
from scrape_yp.worker.messages import State

_NAMES = {Source.WEBSITE: "web", Source.OVERTURE: "overture"}
_TIME_TO_START = 30.0  # on a busy machine, imports alone can outlast a short hang_timeout
_TIME_TO_READ = 5.0
_OVERRUNS_ALLOWED = 2  # the same page will overrun again, so max_crashes would only waste requests


class Child(ChildProcess):
    """A worker for the targets of one source. Times are on the supervisor's `WakingClock`."""

    def __init__(
        self,
        settings: Settings,
        assignment: messages.Assignment,
        source: Source,
        slot: int,
        now: float,
    ) -> None:
        self.source = source
        self.id = f"{_NAMES.get(source) or f'w{slot + 1}'}-{secrets.token_hex(3)}"
        self.slot = slot
        self.started_at = self.heard_at = now
        self.activity: messages.Activity | None = None  # None until it has started
        self.asked_to_stop = False
        self.killed_because = ""
        self._settings = settings
        self._overran = False
        self._last_output = ""
        values = msgspec.structs.asdict(settings)  # for json, as paths may not be UTF-8
        orders = json.dumps([values, msgspec.to_builtins(assignment), source])
        super().__init__("scrape_yp.worker.launch", self.id, orders.encode())
        self.core = CoreWatch(self.pid)

    @property
    def pid(self) -> int:
        return self.process.pid

    @property
    def doing(self) -> str:
        return self.activity.doing if self.activity else "starting"

    @property
    def is_busy(self) -> bool:
        return self.activity is not None and self.activity.state is State.FETCHING

    @property
    def is_held_up(self) -> bool:
        return self.activity is not None and self.activity.state is State.WAITING

    @property
    def longest_silence(self) -> float:
        """The seconds without a message after which the worker counts as hung."""
        if self.activity is None:
            return max(self._settings.hang_timeout, _TIME_TO_START)
        request = self._settings.request_timeout + _TIME_TO_READ if self.is_busy else 0
        return max(self._settings.hang_timeout, request)

    def has_exited(self) -> bool:
        return self.process.poll() is not None

    def listen(self, now: float) -> Iterator[messages.Notice | messages.Halt]:
        """Read the worker's messages, and yield those that the supervisor must act on."""
        for line in self.lines():
            match messages.parse(line):
                case messages.Activity() as activity:
                    self.activity, self.heard_at = activity, now
                case messages.Overrun(text):
                    self.killed_because, self._overran = text, True
                case None:
                    self._last_output = tidy(line.decode(errors="replace")) or self._last_output
                case message:
                    yield message

    def ask_to_stop(self) -> None:
        self.asked_to_stop = True
        super().ask_to_stop()

    def kill(self, because: str) -> None:
        self.killed_because = because
        self.process.kill()

    @property
    def died_by_itself(self) -> bool:
        """Whether it crashed, rather than being killed or stopping when asked."""
        code = self.process.returncode  # on Windows, a kill and a crash can share a code
        return code not in (0, *native.KILLED) or (code > 0 and bool(self._last_output))

    @property
    def cause_of_death(self) -> str:
        code = self.process.returncode
        if self.killed_because:
            return f"was killed because it {self.killed_because}"
        if code < 0:
            return f"was ended by signal {-code} ({signal.strsignal(-code)})"
        if code and not self.died_by_itself:
            return "was killed"
        return f"exited with code {code}" + (f": {self._last_output[:300]}" if code else "")

    @property
    def crash(self) -> Crash | None:
        """The page to blame for its death, if it had sent the request for one."""
        if self.activity is None or self.activity.target_id is None:
            return None
        allowed: float = self._settings.max_crashes
        if self.source is Source.WEBSITE:
            allowed = math.inf  # the next visitor sees the count, and records it as a finding
        elif self._overran:
            allowed = min(allowed, _OVERRUNS_ALLOWED)
        cause = f"a worker {self.cause_of_death}"
        return Crash(self.activity.target_id, self.activity.page, cause, allowed)
