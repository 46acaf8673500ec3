import asyncio

import pytest
from hypothesis import given
from hypothesis import strategies as st

from scrape_yp.resilience import (
    NetworkError,
    NotFound,
    RateLimited,
    RetryPolicy,
    UnknownError,
    retry_with_backoff,
)

QUICK = RetryPolicy(max_attempts=4, base_delay=0.001, max_delay=0.003, jitter=0)


@given(st.integers(0, 100_000))
def test_back_off_is_capped_exponential_with_jitter(failures):
    floor = min(2 * 2 ** min(failures, 10), 60)
    assert floor <= RetryPolicy().delay(failures) <= floor * 1.5


def test_jitter_spreads_retries():
    assert len({RetryPolicy().delay(0) for _ in range(10)}) > 1


@pytest.fixture(params=["def", "async def"])
def attempt(request):
    """Call a decorated function that raises these errors in turn, and then succeeds."""

    def attempt(errors, **options):
        def work(value):
            if errors:
                raise errors.pop(0)
            return value

        async def async_work(value):
            return work(value)

        decorate = retry_with_backoff(policy=QUICK, **options)
        if request.param == "def":
            return decorate(work)("done")
        return asyncio.run(decorate(async_work)("done"))

    return attempt


def test_it_retries_with_the_policys_delays_and_tells_the_hook(attempt):
    errors, told = [NetworkError("a"), OSError("b"), NetworkError("c")], []
    assert attempt(errors, on_retry=lambda e, n, wait: told.append((str(e), n, wait))) == "done"
    assert told == [("a", 1, 0.001), ("b", 2, 0.002), ("c", 3, 0.003)]


@pytest.mark.parametrize(
    ("error", "calls"), [(NetworkError, 4), (UnknownError, 2), (NotFound, 1), (KeyError, 1)]
)
def test_the_last_error_is_raised_as_it_is_and_a_permanent_one_at_once(attempt, error, calls):
    errors = [error("no") for _ in range(9)]
    with pytest.raises(error):
        attempt(errors, on=(NetworkError, UnknownError, NotFound))
    assert 9 - len(errors) == calls


def test_retry_after_is_waited_out(attempt):
    waits = []
    attempt([RateLimited("slow", retry_after=0.02)], on_retry=lambda e, n, wait: waits.append(wait))
    assert waits == [0.02]


def test_it_can_be_used_bare():
    @retry_with_backoff
    def gone():
        raise NotFound("gone")

    assert gone.__name__ == "gone"
    with pytest.raises(NotFound):
        gone()
