"""The gate that every request to a host passes, shared by all workers, runs and machines."""

import time
from collections.abc import Callable
from typing import TypeVar

from db.connection import Database
from scrape_yp.resilience.errors import FetchError
from scrape_yp.resilience.gate_state import GatePolicy, GateState, Reason, Turn, Verdict, Wait
from scrape_yp.resilience.stores import Damaged, GateStore, RowStore, Stored, TokenStore
from scrape_yp.settings import Settings

T = TypeVar("T")

_TURN_KEEPS = 1.0  # seconds


class HostGate:
    def __init__(self, store: GateStore, host: str, policy: GatePolicy) -> None:
        self.store = store
        self._host = host
        self._policy = policy
        self._unreported: tuple[Turn, Verdict | FetchError] | None = None

    def try_take(self) -> Turn | Wait:
        """Take a token if there is one. Never waits."""
        if self._unreported:
            self.report(*self._unreported)

        def change(state: GateState) -> tuple[GateState, tuple[Turn | Wait, float]]:
            after, answer = state.take(self._policy)
            return after, (answer, time.monotonic())

        answer, decided_at = self._apply(change)
        if isinstance(answer, Turn) and time.monotonic() - decided_at > _TURN_KEEPS:
            # We were frozen or cut off meanwhile. To use it now would crowd the others' turns.
            self.report(answer, Verdict.UNDECIDED)
            return Wait(0, Reason.BUDGET)
        return answer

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

        self._unreported = turn, result  # if the store is away, a Retry-After must not be lost
        opened = self._apply(change)
        self._unreported = None
        return opened

    def cool_down(self, seconds: float) -> None:
        """Obey a Retry-After that came with no failure, as on a redirect."""
        self._apply(lambda state: (state.cooled_down(seconds), None))

    def set_crawl_delay(self, seconds: float) -> None:
        self._apply(lambda state: (state.with_crawl_delay(seconds), None))

    def look(self) -> GateState:
        """The gate as it stands now. Takes no lock, and changes nothing."""
        return self._current(*self.store.peek(self._host))

    def _apply(self, change: Callable[[GateState], tuple[GateState, T]]) -> T:
        return self.store.update(self._host, lambda stored, now: change(self._current(stored, now)))

    def _current(self, stored: Stored, now: float) -> GateState:
        """A host never asked has a full bucket. One whose record is lost has an empty one."""
        if isinstance(stored, GateState):
            return stored.advanced(self._policy, now)
        return GateState(at=now, tokens=0 if isinstance(stored, Damaged) else self._policy.burst)


def open_gate(
    settings: Settings, database: Database | None, patience: float | None, host: str | None = None
) -> HostGate:
    """With SQLite the gate is in files, and `database` is not needed."""
    if settings.on_server:
        assert database is not None
        store: RowStore | TokenStore = RowStore(database)
    else:
        store = TokenStore(settings.token_folder, patience)
    return HostGate(store, host or settings.host, GatePolicy.from_settings(settings))
