"""Short retries inside one process. Pages are retried through the queue instead."""

from collections.abc import Callable
from typing import Any, TypeVar, cast, overload

import tenacity

from scrape_yp.errors import InputError
from scrape_yp.resilience.backoff import RetryPolicy
from scrape_yp.resilience.errors import Disposition, FetchError

F = TypeVar("F", bound=Callable[..., Any])
Catch = type[Exception] | tuple[type[Exception], ...]
OnRetry = Callable[[Exception, int, float], object]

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


def _error_of(state: tenacity.RetryCallState) -> BaseException | None:
    return state.outcome.exception() if state.outcome else None
