"""A worker's voice and ears: what it is doing, and whether it has been asked to stop."""

import os
from contextlib import AbstractContextManager
from typing import NoReturn

from loguru import logger

from scrape_yp.db.queue import Queue
from scrape_yp.db.records import Claim
from scrape_yp.errors import RunStopped
from scrape_yp.resilience import advice
from scrape_yp.resilience.errors import FetchError
from scrape_yp.resilience.gate import HostGate
from scrape_yp.resilience.gate_state import Reason, Wait
from scrape_yp.settings import Settings
from scrape_yp.system.signals import Signals
from scrape_yp.system.watchdog import Watchdog
from scrape_yp.words import duration
from scrape_yp.worker import messages

_LONGEST_NAP = 2.0
_PROBE_POLL = 0.05


class Interrupted(Exception):
    """A signal asked the worker to stop, and it has no page in flight."""


class SupervisorLink:
    """The `Listener` of a worker's client. The heartbeat thread reads `claim` and `doing`."""

    def __init__(self, settings: Settings, queue: Queue, gate: HostGate, signals: Signals) -> None:
        self.claim: Claim | None = None
        self.doing = "starting"
        self.pages_saved = 0
        self.on_own_page = False  # as against robots.txt or the last good URL
        self._settings = settings
        self._queue = queue
        self._gate = gate
        self._signals = signals
        self._halt: RunStopped | None = None
        self._watchdog = Watchdog(settings.max_page_bytes, _give_up)

    def say(self, doing: str, *, waiting: bool = False, fetching: bool = False) -> None:
        self.doing = doing
        claim = self.claim if fetching and self.on_own_page else None
        target_id, page = (claim.id, claim.page_current + 1) if claim else (None, 0)
        messages.send(
            messages.Activity(doing, target_id, page, self.pages_saved, waiting, fetching)
        )

    def notice(self, message: str) -> None:
        logger.warning("{}", message)
        messages.send(messages.Notice(message))

    def check(self) -> None:
        """Raise if the worker should go no further."""
        if self._halt:
            raise self._halt
        if self._signals.received:
            raise Interrupted

    def nap(self, seconds: float, doing: str) -> None:
        """Sleep, briefly enough that waiting is never taken for a hang."""
        self.check()
        self.say(doing, waiting=True)
        self._signals.sleep(min(seconds, _LONGEST_NAP, self._settings.hang_timeout / 4))
        self.check()
        if self.claim:
            self._queue.confirm(self.claim)

    def waiting(self, wait: Wait) -> None:
        asked = wait.reason in (Reason.COOLDOWN, Reason.CRAWL_DELAY)
        if asked and wait.seconds > self._settings.give_up_after:
            raise RunStopped(advice.wait_too_long(self._settings, wait, self._gate.where()))
        if wait.reason is Reason.PROBE:
            self.nap(_PROBE_POLL, f"waiting for {wait.reason}")
        else:
            self.nap(wait.seconds, f"waiting {duration(wait.seconds)} for {wait.reason}")

    def sending(self, url: str) -> None:
        path = url.removeprefix(self._settings.url(""))[:300]
        self.say(f"fetching {path}", fetching=True)

    def reading(self) -> AbstractContextManager[None]:
        return self._watchdog.watching()

    def breaker_opened(self, error: FetchError) -> None:
        if self._queue.host_record().good_pages:
            self.notice(f"Pausing all requests to {self._settings.host} after repeated failures.")
        else:
            self._halt = RunStopped(advice.never_reached(self._settings, error.summary))


def _give_up(limit: str) -> NoReturn:
    messages.send(messages.Overrun(limit))
    os._exit(1)
