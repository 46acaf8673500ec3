"""A short-lived cache for hosts that many listings share, as a chain's branches do."""

import threading
import time
from typing import Generic, TypeVar

V = TypeVar("V")

_SECONDS = 600
_MOST = 100


class Recent(Generic[V]):
    """Keeps the latest 100 values for ten minutes each. Safe to share between threads."""

    def __init__(self) -> None:
        self._values: dict[str, tuple[float, V]] = {}
        self._lock = threading.Lock()

    def get(self, key: str) -> V | None:
        since, value = self._values.get(key, (0, None))
        return value if time.monotonic() - since < _SECONDS else None

    def put(self, key: str, value: V) -> None:
        with self._lock:
            self._values.pop(key, None)
            self._values[key] = time.monotonic(), value
            if len(self._values) > _MOST:
                del self._values[next(iter(self._values))]
