"""A machine's link to the database, which can be cut."""

import socket
import threading
from contextlib import suppress
from socketserver import BaseRequestHandler, ThreadingTCPServer
from typing import Self
from urllib.parse import urlsplit

from scrape_yp.errors import InputError

_DEFAULT_PORT = 5432


class _Connection(BaseRequestHandler):
    server: "Relay"

    def handle(self) -> None:
        with suppress(OSError), socket.create_connection(self.server.upstream) as upstream:
            back = threading.Thread(target=self._pump, args=(upstream, self.request), daemon=True)
            back.start()
            self._pump(self.request, upstream)
            back.join()

    def _pump(self, source: socket.socket, sink: socket.socket) -> None:
        self.server.sockets.add(source)
        with suppress(OSError):
            sink.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            while (data := source.recv(65536)) and self.server.link.wait():
                sink.sendall(data)
        self.server.link.wait()  # while it is cut, not even a hang-up gets through
        self.server.sockets.discard(source)
        with suppress(OSError):
            sink.shutdown(socket.SHUT_RDWR)


class Relay(ThreadingTCPServer):
    """`url` leads to the database by way of this relay. While `link` is clear, nothing passes."""

    daemon_threads = True

    def __init__(self, database_url: str) -> None:
        parts = urlsplit(database_url)
        if not parts.hostname or "," in parts.netloc.rpartition("@")[2]:
            raise InputError("The drill needs one TCP host in --db: postgresql://user@host/name.")
        super().__init__(("127.0.0.1", 0), _Connection)
        self.upstream = (parts.hostname, parts.port or _DEFAULT_PORT)
        login = "".join(parts.netloc.rpartition("@")[:2])
        self.url = parts._replace(netloc=f"{login}127.0.0.1:{self.server_address[1]}").geturl()
        self.sockets: set[socket.socket] = set()
        self.link = threading.Event()
        self.link.set()

    def __enter__(self) -> Self:
        threading.Thread(target=self.serve_forever, args=(0.05,), daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self.shutdown()
        self.link.set()
        self.hang_up()
        self.server_close()

    def hang_up(self) -> None:
        for connection in list(self.sockets):
            with suppress(OSError):
                connection.shutdown(socket.SHUT_RDWR)
