"""Back-off, and short retries inside one process. Pages are retried through the queue instead."""

import math
import random
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Self, TypeVar, cast, overload

from scrape_yp.errors import InputError
from scrape_yp.resilience.errors import Disposition, FetchError
from scrape_yp.settings import Settings

if TYPE_CHECKING:
    import tenacity

F = TypeVar("F", bound=Callable[..., Any])
Catch = type[Exception] | tuple[type[Exception], ...]
OnRetry = Callable[[Exception, int, float], object]


@dataclass(frozen=True, slots=True)
class RetryPolicy:
    """Capped exponential back-off with jitter. Delays are in seconds."""

    max_attempts: int = 5
    base_delay: float = 2
    max_delay: float = 60
    multiplier: float = 2
    jitter: float = 0.5

    @classmethod
    def from_settings(cls, settings: Settings) -> Self:
        return cls(
            settings.retry_max_attempts,
            settings.retry_base_delay,
            settings.retry_max_delay,
            settings.retry_multiplier,
            settings.retry_jitter,
        )

    def delay(self, earlier_failures: int) -> float:
        """`min(base * multiplier ** n, max)`, plus a random share of that, up to `jitter`."""
        try:
            grown = self.base_delay * math.pow(self.multiplier, earlier_failures)
        except OverflowError:  # a thousand failures into a long outage
            grown = self.max_delay if self.base_delay else 0
        return min(grown, self.max_delay) * (1 + random.uniform(0, self.jitter))


_DEFAULT_POLICY = RetryPolicy()


@overload
def retry_with_backoff(function: F, /) -> F: ...
@overload
def retry_with_backoff(
    *, policy: RetryPolicy = ..., on: Catch = ..., on_retry: OnRetry | None = ...
) -> Callable[[F], F]: ...
def retry_with_backoff(
    function: F | None = None,
    /,
    *,
    policy: RetryPolicy = _DEFAULT_POLICY,
    on: Catch = Exception,
    on_retry: OnRetry | None = None,
) -> F | Callable[[F], F]:
    """Decorate a `def` or an `async def` so that it is tried again when it raises one of `on`.

    It is called at most `policy.max_attempts` times, and the last error is raised as it is. A
    `FetchError` is treated as in a crawl: a permanent one is never retried, an unknown one once,
    and its `retry_after` is waited out. Before each wait, `on_retry(error, attempt, seconds)` is
    called, with the attempt that failed counted from 1.
    """
    import tenacity  # a crawl has no use for it

    def worth_retrying(state: tenacity.RetryCallState) -> bool:
        error = _error_of(state)
        if not isinstance(error, on) or isinstance(error, InputError):
            return False
        disposition = error.disposition if isinstance(error, FetchError) else None
        if disposition is Disposition.UNKNOWN:
            return state.attempt_number == 1
        return disposition is not Disposition.PERMANENT

    def wait(state: tenacity.RetryCallState) -> float:
        error = _error_of(state)
        asked = error.retry_after if isinstance(error, FetchError) else None
        return max(policy.delay(state.attempt_number - 1), asked or 0)

    def announce(state: tenacity.RetryCallState) -> None:
        if on_retry:
            on_retry(cast(Exception, _error_of(state)), state.attempt_number, state.upcoming_sleep)

    decorate = tenacity.retry(
        retry=worth_retrying,
        wait=wait,
        stop=tenacity.stop_after_attempt(policy.max_attempts),
        before_sleep=announce,
        reraise=True,
    )
    return cast("F | Callable[[F], F]", decorate(function) if function else decorate)


def _error_of(state: "tenacity.RetryCallState") -> BaseException | None:
    return state.outcome.exception() if state.outcome else None
