"""The supervisor's clock, which leaves out a laptop's sleep and the supervisor's own stalls."""


class WakingClock:
    """A gap of more than `tolerance` seconds between two ticks is a disturbance."""

    def __init__(self, monotonic: float, wall: float, tolerance: float) -> None:
        self.now = self.elapsed = 0.0
        self.disturbed = False
        self.stepped_back = False
        self._monotonic, self._wall = monotonic, wall
        self._tolerance = tolerance

    def tick(self, monotonic: float, wall: float) -> None:
        # Whether the monotonic clock runs during sleep depends on the system, so check both.
        elapsed = monotonic - self._monotonic
        step = wall - self._wall - elapsed
        self._monotonic, self._wall = monotonic, wall
        self.disturbed = elapsed > self._tolerance or abs(step) > self._tolerance
        self.stepped_back = step < -self._tolerance
        self.elapsed = min(elapsed, self._tolerance)
        self.now += self.elapsed
