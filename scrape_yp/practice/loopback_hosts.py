"""Many loopback ports, which a client takes for separate hosts.

Ports are used, and not addresses, because macOS has only one loopback address.
"""

import random
import selectors
import socket
import threading
import time
from collections.abc import Callable
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from itertools import islice
from typing import Any, Self, cast

from scrape_yp.errors import InputError
from scrape_yp.practice.site import Exchange

Answer = Callable[[Exchange], None]


@dataclass(frozen=True, slots=True)
class Hit:
    at: float  # on the monotonic clock
    port: int
    path: str


def free_ports(count: int) -> list[int]:
    """Ports for a server that will stop and start again on the same ones.

    They are below the range that systems hand out, where any program could take them meanwhile.
    """
    start = random.SystemRandom().randrange(20_000, 31_000)
    ports = list(islice(filter(_is_free, range(start, 32_000)), count))
    if len(ports) < count:
        raise InputError("Too few ports are free for a practice server. Close some programs.")
    return ports


def _is_free(port: int) -> bool:
    with socket.socket() as probe, suppress(OSError):
        probe.bind(("127.0.0.1", port))
        return True
    return False


class Ports:
    """Serves, on threads of this process, for as long as it is used as a context manager."""

    def __init__(self) -> None:
        self.hits: list[Hit] = []
        self._selector = selectors.DefaultSelector()
        self._sockets = ExitStack()
        self._closing = threading.Event()
        self._thread = threading.Thread(target=self._accept, daemon=True)

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._closing.set()
        self._thread.join()
        self._selector.close()
        self._sockets.close()

    def open(self, answer: Answer | None, port: int = 0) -> int:
        """Returns the port. With no `answer` it is kept from others, and refuses connections."""
        listener = self._sockets.enter_context(socket.socket())
        listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, bool(port))
        listener.bind(("127.0.0.1", port))
        if answer:
            listener.listen()
            self._selector.register(listener, selectors.EVENT_READ, answer)
        return int(listener.getsockname()[1])

    def _accept(self) -> None:
        while not self._closing.wait(0 if self._selector.get_map() else 0.01):
            if not self._selector.get_map():
                continue  # Windows refuses to wait for no socket
            for key, _ in self._selector.select(0.05):
                with suppress(OSError):
                    connection, _ = cast(socket.socket, key.fileobj).accept()
                    serve = threading.Thread(target=self._serve, args=(connection, key.data))
                    serve.daemon = True
                    serve.start()

    def _serve(self, connection: socket.socket, answer: Answer) -> None:
        def log_and_answer(exchange: Exchange) -> None:
            self.hits.append(Hit(time.monotonic(), connection.getsockname()[1], exchange.path))
            answer(exchange)

        with connection:
            _Exchange(connection, ("127.0.0.1", 0), cast(Any, log_and_answer))


class _Exchange(Exchange):
    def do_GET(self) -> None:
        cast(Answer, self.server)(self)
