"""The adapter that makes requests read a reply's head, and log in to a proxy, as curl does."""

import http.client
import re
import socket
from base64 import b64encode
from contextlib import suppress
from functools import cache
from io import BufferedReader, BytesIO
from typing import Any, cast
from urllib.parse import unquote_to_bytes, urlsplit
from weakref import WeakSet

from requests.adapters import HTTPAdapter

_LONGEST_LINE = 65536  # as in http.client
_MOST_LINES = 1000
_INTERIM = re.compile(rb"HTTP/\S+\s+1\d\d\b")
_FIELD = re.compile(rb"[!-9;-~]+:|[ \t]")  # an ASCII name, or the rest of a folded line


class Adapter(HTTPAdapter):
    def __init__(self) -> None:
        super().__init__()
        self._sockets: WeakSet[socket.socket] = WeakSet()
        self._is_cut = False
        self._connection = cache(self._our_kind_of)

    def get_connection_with_tls_context(self, *args: Any, **kwargs: Any) -> Any:
        pool: Any = super().get_connection_with_tls_context(*args, **kwargs)
        pool.ConnectionCls = self._connection(type(pool).ConnectionCls)
        return pool

    def cut(self) -> None:
        """From another thread: end the request in flight, or keep it from ever being sent."""
        self._is_cut = True
        for each in list(self._sockets):
            with suppress(OSError):
                socket.socket.shutdown(each, socket.SHUT_RDWR)  # beneath any TLS

    def proxy_headers(self, proxy: str) -> dict[str, str]:
        """requests would encode the password as Latin-1, and raise at a €."""
        url = urlsplit(proxy)
        if url.username is None:
            return {}
        login = unquote_to_bytes(f"{url.username}:{url.password or ''}")
        return {"Proxy-Authorization": f"Basic {b64encode(login).decode()}"}

    def _our_kind_of(self, kind: Any) -> type:
        """A subclass of a plain, TLS or SOCKS connection that uses `_Reply` and can be `cut`."""

        def connect(connection: Any) -> None:
            kind.connect(connection)
            self._sockets.add(getattr(connection.sock, "socket", connection.sock))  # TLS in TLS
            if self._is_cut:
                self.cut()

        return type(kind.__name__, (kind,), {"response_class": _Reply, "connect": connect})


class _Reply(http.client.HTTPResponse):
    """Shows http.client only the final head, and only the fields that it can parse.

    It would take `103 Early Hints` for the answer, and lose every header after an odd name.
    """

    def begin(self) -> None:
        stream = self.fp
        self.fp = cast(BufferedReader, BytesIO(_final_head(stream)))
        try:
            super().begin()
        finally:
            self.fp = stream


def _final_head(stream: BufferedReader) -> bytes:
    head: list[bytes] = []
    for _ in range(_MOST_LINES):
        line = stream.readline(_LONGEST_LINE + 1)
        if len(line) > _LONGEST_LINE:
            raise http.client.LineTooLong("header line")
        if not head and not line.startswith(b"HTTP/"):
            return line  # for http.client to name what is wrong
        if not head or _FIELD.match(line):
            head.append(line)
        elif line in (b"\r\n", b"\n", b""):
            if not _INTERIM.match(head[0]):
                return b"".join(head)
            head.clear()
    raise http.client.HTTPException("too many header lines")
