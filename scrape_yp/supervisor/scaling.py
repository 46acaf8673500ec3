"""`--workers auto`: as many workers as the budget and the ready work can keep busy. Pure.

A worker is busy unless it waits for a token or for work. While nearly all are busy, tokens go
unused, so the pool grows. Once the budget is the limit, the extra ones only wait, and it shrinks.
"""

import math

_SHORTEST_WINDOW = 2.0
_GAPS_A_WINDOW = 5  # one slow request must not look like a trend


class Scaler:
    def __init__(self, low: int, high: int, gap: float) -> None:
        self.size = low
        self._low, self._high = low, high
        self._window = max(_SHORTEST_WINDOW, _GAPS_A_WINDOW * gap)
        self._watched = self._busy_time = 0.0

    def observe(self, seconds: float, busy: int) -> bool:
        """Note that `busy` workers of a full pool were at work. Returns whether to `decide` now."""
        self._watched += seconds
        self._busy_time += seconds * busy
        return self._watched >= self._window

    def decide(self, ready: int) -> None:
        """`ready` is how many targets are waiting for a worker."""
        busy = self._busy_time / self._watched
        self._watched = self._busy_time = 0.0
        if busy > self.size * 0.9 - 0.15:
            wanted = self.size + min(self.size, ready)
        else:  # leave some slack, or it would grow again at once
            wanted = min(self.size, math.ceil(busy * 1.25 + 0.5))
        self.size = min(max(wanted, self._low), self._high)
