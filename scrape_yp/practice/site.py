"""The practice directory on a loopback port, with a log of every request."""

import re
import socket
import struct
import threading
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Container
from contextlib import suppress
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Self

from scrape_yp.practice import pages
from scrape_yp.practice.directory import Directory
from scrape_yp.practice.pages import Reply

Misbehaviour = Callable[["Exchange"], None]


@dataclass(frozen=True, slots=True)
class Request:
    at: float  # on the monotonic clock
    path: str  # with its query
    headers: dict[str, str]  # names in lower case
    faulted: bool

    @property
    def is_reload(self) -> bool:
        """The crawler asks for a saved page again only to test the host, and then says so."""
        return self.headers.get("cache-control") == "no-cache"


@dataclass(slots=True, eq=False)
class Fault:
    misbehave: Misbehaviour
    path: str  # a regular expression, searched for in the path and query
    times: float
    spared: Container[str]  # paths that it does not apply to

    def applies_to(self, path: str) -> bool:
        return self.times > 0 and bool(re.search(self.path, path)) and path not in self.spared


class Exchange(BaseHTTPRequestHandler):
    """One connection. A misbehaviour answers its request through `send` or `reset`."""

    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    server: "Server"

    def do_GET(self) -> None:
        headers = {name.lower(): value for name, value in self.headers.items()}
        if misbehave := self.server.admit(self.path, headers):
            misbehave(self)
        else:
            self.send(self.healthy())

    def healthy(self) -> Reply:
        return self.server.respond(self)

    def send(self, reply: Reply) -> None:
        self.send_response(reply.status)
        usual = {"Content-Type": "text/html; charset=utf-8", "Content-Length": str(len(reply.body))}
        for name, value in (usual | reply.headers).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(reply.body)

    def reset(self) -> None:
        self.connection.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
        self.connection.close()
        self.close_connection = True

    def handle(self) -> None:
        with suppress(ConnectionError):  # our clients get killed
            super().handle()

    def log_message(self, format: str, *args: object) -> None:
        """`Server.requests` is the log."""


class Server(ThreadingHTTPServer, ABC):
    """Serves, on threads of this process, for as long as it is used as a context manager."""

    request_queue_size = 128

    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), Exchange)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.requests: list[Request] = []
        self._faults: list[Fault] = []
        self._lock = threading.Lock()

    def __enter__(self) -> Self:
        threading.Thread(target=self.serve_forever, args=(0.05,), daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self.shutdown()
        self.server_close()

    @abstractmethod
    def respond(self, exchange: Exchange) -> Reply:
        """The healthy answer."""

    def break_(
        self,
        misbehave: Misbehaviour,
        path: str = "",
        *,
        times: float = float("inf"),
        spared: Container[str] = (),
    ) -> Fault:
        """Answer matching requests with `misbehave`. The first fault that applies wins."""
        with self._lock:
            self._faults.append(fault := Fault(misbehave, path, times, spared))
        return fault

    def mend(self, only: Fault | None = None) -> None:
        with self._lock:
            self._faults = [f for f in self._faults if only and f is not only and f.times > 0]

    def admit(self, path: str, headers: dict[str, str]) -> Misbehaviour | None:
        """Log a request, and choose its fault if it has one."""
        with self._lock:
            fault = next((f for f in self._faults if f.applies_to(path)), None)
            self.requests.append(Request(time.monotonic(), path, headers, fault is not None))
            if fault is None:
                return None
            fault.times -= 1
            return fault.misbehave


class PracticeSite(Server):
    def __init__(self, directory: Directory) -> None:
        super().__init__()
        self.directory = directory

    def respond(self, exchange: Exchange) -> Reply:
        return pages.respond(self.directory, exchange.path)
