"""Time as the supervisor has lived it, which leaves out a laptop's sleep and its own stalls."""

import time
from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Reading:
    monotonic: float
    wall: float


def read_clocks() -> Reading:
    return Reading(time.monotonic(), time.time())


class WakingClock:
    """A gap of more than `tolerance` seconds between two ticks is a disturbance."""

    def __init__(self, first: Reading, tolerance: float) -> None:
        self.now = self.elapsed = 0.0
        self.disturbed = False
        self.stepped_back = False
        self._last = first
        self._tolerance = tolerance

    def tick(self, reading: Reading) -> None:
        # Whether the monotonic clock runs during sleep depends on the system, so check both.
        elapsed = reading.monotonic - self._last.monotonic
        step = reading.wall - self._last.wall - elapsed
        self._last = reading
        self.disturbed = elapsed > self._tolerance or abs(step) > self._tolerance
        self.stepped_back = step < -self._tolerance
        self.elapsed = min(elapsed, self._tolerance)
        self.now += self.elapsed
