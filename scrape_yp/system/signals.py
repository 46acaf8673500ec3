"""Signals, noted by their handler and acted on by the main loop."""

import os
import select
import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Self

STOP = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
# Masked while a worker starts: so its threads never get them, and an early Ctrl-C is not lost.
DEFERRED = (*STOP, signal.SIGALRM)


class Stop:
    """Requests to stop, each as a signal's number, and a sleep that they cut short.

    This kind touches no handler, so it suits any thread of any program.
    """

    def __init__(self) -> None:
        self.received: list[int] = []
        self._wake = threading.Event()

    def request(self, number: int) -> None:
        self.received.append(number)
        self._wake.set()

    def sleep(self, seconds: float) -> None:
        self._wake.wait(seconds)
        self._wake.clear()


class Signals(Stop):
    """Takes the `STOP` signals as requests, while it is used as a context manager."""

    def __init__(self, *, wake_for_children: bool = False) -> None:
        super().__init__()
        self._handled = {*STOP, signal.SIGCHLD} if wake_for_children else {*STOP}
        if signal.getsignal(signal.SIGHUP) == signal.SIG_IGN:  # under nohup
            self._handled.remove(signal.SIGHUP)

    def __enter__(self) -> Self:
        self._reader, self._writer = os.pipe()
        os.set_blocking(self._reader, False)
        os.set_blocking(self._writer, False)
        self._previous_fd = signal.set_wakeup_fd(self._writer, warn_on_full_buffer=False)
        self._previous = {number: signal.signal(number, self._note) for number in self._handled}
        return self

    def __exit__(self, *_: object) -> None:
        for number, handler in self._previous.items():
            signal.signal(number, handler)
        signal.set_wakeup_fd(self._previous_fd)
        os.close(self._reader)
        os.close(self._writer)

    def sleep(self, seconds: float) -> None:
        select.select([self._reader], [], [], seconds)
        with suppress(BlockingIOError):
            os.read(self._reader, 4096)

    def _note(self, number: int, _: object) -> None:
        if number in STOP:
            self.received.append(number)


@contextmanager
def masked() -> Iterator[None]:
    """A process started in here begins with `DEFERRED` masked, until it calls `unmask`."""
    previous = signal.pthread_sigmask(signal.SIG_BLOCK, DEFERRED)
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, previous)


def unmask() -> None:
    signal.pthread_sigmask(signal.SIG_UNBLOCK, DEFERRED)
