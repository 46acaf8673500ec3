"""The names under which requests are counted, per host."""

from scrape_yp.resilience.errors import Disposition, FailureType, FetchError

REQUESTS = "requests"
SUCCESSES = "successes"
RETRIES = "retries"
PERMANENT_FAILURES = "permanent_failures"
RATE_LIMITS = "rate_limits"
BREAKER_OPENINGS = "breaker_openings"
LATENCY_MS = "latency_ms"  # summed over all requests


def failures(kind: FailureType) -> str:
    return f"failures.{kind}"


def of_failure(error: FetchError) -> list[str]:
    """The counters that a failed request adds one to."""
    names = [failures(error.type)]
    if error.disposition is Disposition.PERMANENT:
        names.append(PERMANENT_FAILURES)
    if error.disposition is Disposition.RATE_LIMITED:
        names.append(RATE_LIMITS)
    return names
