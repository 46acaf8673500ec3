"""The gate that every request to a host passes, shared by all workers and all runs."""

import time
from collections.abc import Callable
from typing import TypeVar

from scrape_yp.resilience.errors import FetchError
from scrape_yp.resilience.gate_state import GatePolicy, GateState, Turn, Verdict, Wait
from scrape_yp.resilience.token_store import Damaged, Stored, TokenStore

T = TypeVar("T")


class HostGate:
    def __init__(
        self,
        store: TokenStore,
        host: str,
        policy: GatePolicy,
        clock: Callable[[], float] = time.time,
    ) -> None:
        self._store = store
        self._host = host
        self._policy = policy
        self._clock = clock

    def try_take(self) -> Turn | Wait:
        """Take a token if there is one. Never waits."""
        return self._apply(lambda state: state.take(self._policy))

    def take(self, pause: Callable[[Wait], None]) -> Turn:
        """Wait for a token, through `pause`, which sleeps outside the lock and may raise.

        Nothing is reserved in advance. So a cooldown that starts during the wait is obeyed, and a
        worker that is killed while it waits wastes nothing.
        """
        while isinstance(answer := self.try_take(), Wait):
            pause(answer)
        return answer

    def report(self, turn: Turn, result: Verdict | FetchError) -> bool:
        """Say how a request went. Returns whether that opened the breaker."""

        def change(state: GateState) -> tuple[GateState, bool]:
            after = state.after(self._policy, turn, result)
            return after, after.breaker.openings > state.breaker.openings

        return self._apply(change)

    def set_crawl_delay(self, seconds: float) -> None:
        self._apply(lambda state: (state.with_crawl_delay(seconds), None))

    def _apply(self, change: Callable[[GateState], tuple[GateState, T]]) -> T:
        # The clock is read under the lock, so times reach the state in order.
        return self._store.update(
            self._host, lambda stored: change(current(stored, self._policy, self._clock()))
        )


def current(stored: Stored, policy: GatePolicy, now: float) -> GateState:
    """A host that was never asked has a full bucket. One whose record is lost has an empty one."""
    if stored is None:
        return GateState(at=now, tokens=policy.burst)
    return (
        GateState(at=now, tokens=0) if isinstance(stored, Damaged) else stored.advanced(policy, now)
    )
