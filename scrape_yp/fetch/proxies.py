"""The user's proxies. One is used until it fails; a block by the site never changes it."""

from collections.abc import Sequence
from urllib.parse import urlsplit


class Proxies:
    def __init__(self, urls: Sequence[str], rest: float) -> None:
        self._urls = list(urls)
        self._rest = rest
        self._resting_until = dict.fromkeys(urls, float("-inf"))

    @property
    def current(self) -> str | None:
        """None only if no proxy was given: we never fall back to a direct connection."""
        return self._urls[0] if self._urls else None

    def rest_current(self, now: float) -> bool:
        """Move on to the proxy that has rested longest. Returns whether it has rested enough."""
        self._resting_until[self._urls[0]] = now + self._rest
        self._urls.append(self._urls.pop(0))
        return self._resting_until[self._urls[0]] <= now


def label(proxy: str) -> str:
    """A proxy's host and port, which is all of it that may be shown."""
    return urlsplit(proxy).netloc.rpartition("@")[2]
