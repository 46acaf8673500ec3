"""The host gate as a pure state machine: token bucket, slow-down, cooldown and breaker.

Every timer is a countdown from `at`, not a deadline. So when the clock steps back, no time is
seen to pass, and the step causes neither a burst nor a stall.
"""

from enum import Enum, StrEnum, auto
from typing import Annotated, Self

from msgspec import Meta, Struct
from msgspec.structs import replace

from scrape_yp.resilience.breaker import Breaker, Countdown
from scrape_yp.resilience.errors import Disposition, FailureType, FetchError
from scrape_yp.settings import Host, Settings

_SLOW_DOWN, _EASE = 1.3, 0.8
_PROBE_MARGIN = 5.0
_MAX_CAUSE = 200


class GatePolicy(Struct, frozen=True):
    gap: float  # seconds from one token to the next
    burst: int
    max_slowdown: float
    fail_max: int
    reset_timeout: float
    probe_timeout: float

    @classmethod
    def from_settings(cls, settings: Settings, host: Host) -> Self:
        return cls(
            host.gap,
            settings.burst,
            settings.max_slowdown,
            settings.breaker_fail_max,
            settings.breaker_reset_timeout,
            settings.request_timeout + _PROBE_MARGIN,
        )


class Turn(Struct, frozen=True):
    """Permission to send one request, now."""

    probe: int = 0  # for a probe, its number since the breaker opened; otherwise 0


class Reason(StrEnum):
    BUDGET = "the request budget"
    SLOWER_CRAWL = "the budget of a slower crawl of this site"
    CRAWL_DELAY = "the Crawl-delay in robots.txt"
    COOLDOWN = "the pause that the site asked for"
    BREAKER = "a pause after repeated failures"
    PROBE = "a test of whether the site is back"


class Wait(Struct, frozen=True):
    """A refusal. Ask again within `seconds`: other workers' results may change the answer."""

    seconds: float
    reason: Reason


class Verdict(Enum):
    """How a request that did not fail went."""

    GOOD_PAGE = auto()
    UNDECIDED = auto()  # robots.txt, or a redirect


class GateState(Struct, frozen=True):
    at: Annotated[float, Meta(ge=-1e12, le=1e12)]
    tokens: Annotated[float, Meta(ge=0, le=1e6)]
    slowdown: Annotated[float, Meta(ge=1, le=1000)] = 1
    crawl_delay: Countdown = 0
    cooldown: Countdown = 0
    breaker: Breaker = Breaker()
    cause: str = ""  # the latest failure, until a good page follows it
    cause_type: FailureType | None = None

    def gap(self, policy: GatePolicy) -> float:
        return max(policy.gap, self.crawl_delay) * min(self.slowdown, policy.max_slowdown)

    def advanced(self, policy: GatePolicy, now: float) -> Self:
        elapsed = max(now - self.at, 0)
        burst = 1 if self.crawl_delay else policy.burst
        return replace(
            self,
            at=now,
            tokens=min(self.tokens + elapsed / self.gap(policy), burst),
            cooldown=max(self.cooldown - elapsed, 0),
            breaker=self.breaker.after(elapsed),
        )

    def pause(self) -> Wait | None:
        """The pause that holds up every request, however many tokens there are, if there is one."""
        if self.cooldown:
            return Wait(self.cooldown, Reason.COOLDOWN)
        if self.breaker.rest:
            return Wait(self.breaker.rest, Reason.BREAKER)
        return Wait(self.breaker.probe, Reason.PROBE) if self.breaker.probe else None

    def take(self, policy: GatePolicy) -> tuple[Self, Turn | Wait]:
        if pause := self.pause():
            return self, pause
        if self.tokens < 1:
            reason = Reason.CRAWL_DELAY if self.crawl_delay > policy.gap else Reason.BUDGET
            return self, Wait((1 - self.tokens) * self.gap(policy), reason)
        probe = self.breaker.openings  # with no pause, it is closed or half-open
        breaker = replace(self.breaker, probe=policy.probe_timeout) if probe else self.breaker
        return replace(self, tokens=self.tokens - 1, breaker=breaker), Turn(probe)

    def after(self, policy: GatePolicy, turn: Turn, result: Verdict | FetchError) -> Self:
        """The state once the request that had `turn` has ended in `result`."""
        if result is Verdict.GOOD_PAGE:
            breaker = self.breaker.succeeded(probe=bool(turn.probe))
            state = replace(self, slowdown=max(self.slowdown * _EASE, 1), breaker=breaker)
            is_over = not (breaker.openings or self.cooldown)
            return replace(state, cause="", cause_type=None) if is_over else state
        state = replace(self, breaker=self.breaker.undecided(probe=bool(turn.probe)))
        return state if isinstance(result, Verdict) else state._failed(policy, turn, result)

    def with_crawl_delay(self, seconds: float) -> Self:
        """Set the Crawl-delay. A longer one also applies after the request that brought it."""
        tokens = 0 if seconds > self.crawl_delay else self.tokens
        return replace(self, crawl_delay=seconds, tokens=tokens)

    def cooled_down(self, seconds: float) -> Self:
        return replace(self, cooldown=max(self.cooldown, seconds))

    def _failed(self, policy: GatePolicy, turn: Turn, error: FetchError) -> Self:
        state = self.cooled_down(error.retry_after or 0)
        if error.blames_host or error.disposition is Disposition.RATE_LIMITED:
            slowdown = min(self.slowdown * _SLOW_DOWN, policy.max_slowdown)
            cause = error.summary[:_MAX_CAUSE]
            state = replace(state, slowdown=slowdown, cause=cause, cause_type=error.type)
        if error.blames_host:
            breaker = self.breaker.failed(
                probe=bool(turn.probe), fail_max=policy.fail_max, reset_timeout=policy.reset_timeout
            )
            state = replace(state, breaker=breaker)
        return state
