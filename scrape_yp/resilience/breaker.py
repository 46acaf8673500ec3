"""The circuit breaker: closed, open while it rests, then half-open for exactly one probe."""

from typing import Annotated, Literal, Self

from msgspec import Meta, Struct
from msgspec.structs import replace

Countdown = Annotated[float, Meta(ge=0, le=1e10)]  # seconds left

_MOST_DOUBLINGS = 4  # the rest grows to 16 times the first


class Breaker(Struct, frozen=True):
    failures: Annotated[int, Meta(ge=0)] = 0  # in a row, while closed
    openings: Annotated[int, Meta(ge=0)] = 0  # since it was last closed
    rest: Countdown = 0
    probe: Countdown = 0  # until a probe that never reported back is written off

    @property
    def state(self) -> Literal["closed", "open", "half-open"]:
        if not self.openings:
            return "closed"
        return "open" if self.rest else "half-open"

    def after(self, seconds: float) -> Self:
        return replace(self, rest=max(self.rest - seconds, 0), probe=max(self.probe - seconds, 0))

    def succeeded(self, *, probe: bool) -> "Breaker":
        """The state after a good page.

        Only a probe closes an open breaker: other requests left before it opened.
        """
        return Breaker() if probe or not self.openings else self

    def failed(self, *, probe: bool, fail_max: int, reset_timeout: float) -> "Breaker":
        if self.openings and not probe:
            return self
        if not self.openings and self.failures + 1 < fail_max:
            return replace(self, failures=self.failures + 1)
        rest = reset_timeout * 2 ** min(self.openings, _MOST_DOUBLINGS)
        return Breaker(openings=self.openings + 1, rest=rest)

    def undecided(self, *, probe: bool) -> Self:
        """The request proved nothing, as with a redirect. The next one may probe."""
        return replace(self, probe=0) if probe else self
