"""Signals, noted by their handler and acted on by the main loop."""

import select
import signal
import socket
import threading
import time
from contextlib import suppress
from typing import NoReturn, Self

from scrape_yp.system import native

STOP = (signal.SIGINT, signal.SIGTERM, native.HANG_UP)


class Stop:
    """Requests to stop, each as a signal's number, and a sleep that they cut short.

    Unlike `Signals`, it installs no handler, so any thread of any program can use it.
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
        self._handled = {*STOP, *(native.CHILD_EXIT if wake_for_children else ())}
        if signal.getsignal(native.HANG_UP) == signal.SIG_IGN:  # under nohup
            self._handled.remove(native.HANG_UP)

    def __enter__(self) -> Self:
        self._reader, self._writer = socket.socketpair()  # Windows can wait only for a socket
        self._reader.setblocking(False)
        self._writer.setblocking(False)
        self._previous_fd = signal.set_wakeup_fd(self._writer.fileno(), warn_on_full_buffer=False)
        self._previous = {number: signal.signal(number, self._note) for number in self._handled}
        return self

    def __exit__(self, *_: object) -> None:
        for number, handler in self._previous.items():
            signal.signal(number, handler)
        signal.set_wakeup_fd(self._previous_fd)
        self._reader.close()
        self._writer.close()

    def request(self, number: int) -> None:
        self.received.append(number)
        with suppress(OSError):
            self._writer.send(b"\0")

    def sleep(self, seconds: float) -> None:
        if select.select([self._reader], [], [], seconds)[0]:
            self._reader.recv(4096)

    def _note(self, number: int, _: object) -> None:
        if number in STOP:
            self.received.append(number)


def outlive_the_terminal() -> None:
    """Keep a closing terminal from killing this process. `Signals` takes that as a stop."""
    if signal.getsignal(native.HANG_UP) != signal.SIG_IGN:
        signal.signal(native.HANG_UP, lambda *_: None)
        native.notice_hang_up()


def wait_for_one() -> NoReturn:
    """Sleep until a signal's handler raises."""
    while True:
        time.sleep(3600)
