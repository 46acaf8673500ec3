"""Noticing that a worker is held back by the one core that a Python process can use."""

from contextlib import suppress

import psutil

_SPAN = 3.0  # seconds
_FULL = 0.75  # of a core. Its threads also wait for each other, so it never reaches 1


class CoreWatch:
    def __init__(self, pid: int) -> None:
        self._pid = pid
        self._last: tuple[float, float] | None = None  # when, and its seconds of CPU by then

    def is_full(self, now: float) -> bool:
        """Whether the process kept a core busy. It is measured once a span, and False between."""
        if self._last and now - self._last[0] < _SPAN:
            return False
        with suppress(psutil.Error):  # it has just died
            cpu = sum(psutil.Process(self._pid).cpu_times()[:2])
            last, self._last = self._last, (now, cpu)
            return last is not None and cpu - last[1] > _FULL * (now - last[0])
        return False
