"""A worker's link to its supervisor: it says what it is doing, and hears when to stop."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import NoReturn

from loguru import logger

from scrape_yp.db.queue.claims import Queue
from scrape_yp.db.records import Claim
from scrape_yp.errors import RunStopped
from scrape_yp.settings import Settings
from scrape_yp.system.signals import Signals
from scrape_yp.system.watchdog import Watchdog
from scrape_yp.worker import messages
from scrape_yp.worker.messages import State

_LONGEST_NAP = 2.0


class Interrupted(Exception):
    """A signal asked the worker to stop, and it has no page in flight."""


class SupervisorLink:
    """The worker's end of the link. Its heartbeat thread reads `claims` and `doing`."""

    def __init__(self, settings: Settings, queue: Queue, signals: Signals) -> None:
        self.claim: Claim | None = None
        self.held: Sequence[Claim] = ()  # used instead of `claim` by a worker that holds many
        self.doing = "starting"
        self.pages_saved = 0
        self.halt: RunStopped | None = None  # raised at the next `check`
        self.reading = Watchdog(settings.max_page_bytes, _give_up).watching
        self._to_blame: Claim | None = None
        self._settings = settings
        self._queue = queue
        self._signals = signals

    @property
    def claims(self) -> Sequence[Claim]:
        claim = self.claim
        return [claim] if claim else self.held

    @contextmanager
    def blaming(self, claim: Claim) -> Iterator[None]:
        """Have the supervisor blame this claim's page if we die while fetching in this block."""
        self._to_blame = claim
        try:
            yield
        finally:
            self._to_blame = None

    def say(self, doing: str, state: State) -> None:
        self.doing = doing
        claim = self._to_blame if state is State.FETCHING else None
        target_id, page = (claim.id, claim.page_current + 1) if claim else (None, 0)
        messages.send(messages.Activity(doing, state, target_id, page, self.pages_saved))

    def notice(self, message: str) -> None:
        logger.warning("{}", message)
        messages.send(messages.Notice(message))

    def check(self) -> None:
        """Raise if the worker should go no further."""
        if self.halt:
            raise self.halt
        if self._signals.received:
            raise Interrupted

    def nap(self, seconds: float, doing: str, state: State = State.WAITING) -> None:
        """Sleep, briefly enough that waiting is never taken for a hang."""
        self.check()
        self.say(doing, state)
        self._signals.sleep(min(seconds, _LONGEST_NAP, self._settings.hang_timeout / 4))
        self.check()
        if self.claim:
            self._queue.confirm(self.claim)


def _give_up(limit: str) -> NoReturn:
    messages.send(messages.Overrun(limit))
    os._exit(1)
