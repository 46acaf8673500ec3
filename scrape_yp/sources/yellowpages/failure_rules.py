"""Whether a failed request is retried or ends its target. An outage of the site fails none."""

from msgspec.structs import replace

from scrape_yp.db.records import Claim, Deferral, Outcome
from scrape_yp.resilience.errors import Blocked, Disallowed, Disposition, FetchError, UnknownPage
from scrape_yp.resilience.retry import RetryPolicy

_ROUNDS = 2
_UNKNOWN_TRIES = 2


def after_failure(
    claim: Claim, error: FetchError, good_pages: int, policy: RetryPolicy
) -> Deferral | Outcome:
    """When to try the target again, or the outcome with which it ends.

    A failure counts only if the host has served a good page since the target last failed, so an
    outage costs one attempt at most. `good_pages` is the running count of those pages.
    """
    if error.disposition is Disposition.PERMANENT:
        return Outcome.DISALLOWED if isinstance(error, Disallowed) else Outcome.NOT_FOUND
    if error.disposition is Disposition.RATE_LIMITED:
        return claim.deferred(0)  # the gate does the waiting
    if isinstance(error, Blocked):
        # A few pages that are always refused must not keep the breaker open for all the others.
        return replace(claim.deferred(policy.delay(claim.failures)), to_back=claim.failures > 0)
    if not error.blames_target or good_pages == claim.good_pages_at_failure:
        return claim.deferred(policy.delay(claim.failures))

    attempts = claim.attempts + 1
    unknown_pages = claim.unknown_pages + (error.disposition is Disposition.UNKNOWN)
    if unknown_pages >= _UNKNOWN_TRIES:
        changed = isinstance(error, UnknownPage)
        return Outcome.LAYOUT_CHANGED if changed else Outcome.RETRIES_EXHAUSTED
    if attempts >= _ROUNDS * policy.max_attempts:
        return Outcome.RETRIES_EXHAUSTED
    to_back = attempts >= policy.max_attempts
    return Deferral(policy.delay(claim.failures), attempts, unknown_pages, to_back)
