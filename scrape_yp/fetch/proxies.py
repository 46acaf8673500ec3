"""The user's proxies. One is used until it fails; a block by the site never changes it."""

import os
from collections.abc import Sequence
from urllib.parse import quote, unquote_to_bytes


class Proxies:
    def __init__(self, urls: Sequence[str], rest: float) -> None:
        self._urls = [_escaped(url) for url in urls]
        self._rest = rest
        self._resting_until = dict.fromkeys(self._urls, float("-inf"))

    @property
    def current(self) -> str | None:
        """The proxy in use. None only if none was given: we never fall back to going direct."""
        return self._urls[0] if self._urls else None

    def rest_current(self, now: float) -> bool:
        """Move on to the proxy that has rested longest. Returns whether it has rested enough."""
        self._resting_until[self._urls[0]] = now + self._rest
        self._urls.append(self._urls.pop(0))
        return self._resting_until[self._urls[0]] <= now


def label(proxy: str) -> str:
    """A proxy's host and port, which is all of it that may be shown."""
    return proxy.partition("://")[2].rpartition("@")[2].partition("/")[0]


def _escaped(proxy: str) -> str:
    """The URL with its login percent-encoded, so that no part of that is taken for the host."""
    scheme, _, rest = proxy.partition("://")
    login, at, address = rest.rpartition("@")
    parts = (quote(unquote_to_bytes(os.fsencode(part)), safe="") for part in login.split(":", 1))
    return f"{scheme}://{':'.join(parts)}{at}{address}"
