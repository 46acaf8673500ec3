"""What the two HTTP libraries have in common."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Protocol


@dataclass(frozen=True, slots=True)
class Response:
    status: int
    headers: Mapping[str, str]  # names in lower case
    body: bytes  # decompressed


class Transport(Protocol):
    def get(self, url: str, proxy: str | None, headers: Mapping[str, str]) -> Response:
        """Send one request, following no redirect and ignoring proxies in the environment.

        Raises a `FetchError` unless a whole response arrives within `request_timeout` and
        `max_page_bytes`.
        """
