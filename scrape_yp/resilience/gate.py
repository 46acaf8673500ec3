"""The gate that every request to a host passes, shared by all workers, runs and machines."""

import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TypeVar

from msgspec.structs import replace

from scrape_yp.db.engine.connection import Database
from scrape_yp.errors import LockBusy, StorageError
from scrape_yp.resilience.common_budget import CommonBudget
from scrape_yp.resilience.errors import FetchError
from scrape_yp.resilience.gate_state import GatePolicy, GateState, Reason, Turn, Verdict, Wait
from scrape_yp.resilience.gate_stores import GateStore, RowStore, TokenStore, state_at
from scrape_yp.settings import Host, Settings

T = TypeVar("T")

_TURN_KEEPS = 1.0  # seconds


class HostGate:
    """A request needs a token from its database's `store`, and one from the `common` budget."""

    def __init__(
        self, store: GateStore, common: CommonBudget, host: str, policy: GatePolicy
    ) -> None:
        self.store = store
        self.common = common
        self._host = host
        self._policy = policy
        self._unreported: tuple[Turn, Verdict | FetchError] | None = None

    def try_take(self) -> Turn | Wait:
        """Take a token if there is one. Never waits."""
        if self._unreported:
            self.report(*self._unreported)

        def change(state: GateState) -> tuple[GateState, tuple[Turn | Wait, float]]:
            after, answer = state.take(self._policy)
            if state.cooldown:  # another machine may have been told of it
                self.common.cool_down(state.cooldown)
            elif isinstance(answer, Turn) and (wait := self.common.take()):
                after, answer = state, wait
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

        if isinstance(result, FetchError) and result.retry_after:
            self.common.cool_down(result.retry_after)
        self._unreported = turn, result  # if the store is away, a Retry-After must not be lost
        opened = self._apply(change)
        self._unreported = None
        return opened

    def cool_down(self, seconds: float) -> None:
        """Obey a Retry-After that came with no failure, as on a redirect."""
        self.common.cool_down(seconds)
        self._apply(lambda state: (state.cooled_down(seconds), None))

    def set_crawl_delay(self, seconds: float) -> None:
        self.common.crawl_delay = seconds
        self._apply(lambda state: (state.with_crawl_delay(seconds), None))

    def look(self) -> GateState:
        """The gate as it stands now. Takes no lock, and changes nothing."""
        state = state_at(*self.store.peek(self._host), self._policy)
        return state.cooled_down(self.common.cooldown())

    def has_gone_unused(self, seconds: float) -> bool:
        """Whether there has been a token for this long, and nobody has come for it."""
        stored, now = self.store.peek(self._host)
        if isinstance(stored, GateState) and stored.at > now - seconds:
            return False
        _, answer = state_at(stored, now - seconds, self._policy).take(self._policy)
        return isinstance(answer, Turn)

    def where(self) -> str:
        return f"{self.store.where(self._host)} and {self.common.store.where(self._host)}"

    def _apply(self, change: Callable[[GateState], tuple[GateState, T]]) -> T:
        return self.store.update(
            self._host, lambda stored, now: change(state_at(stored, now, self._policy))
        )


def open_gate(
    settings: Settings, host: Host, database: Database | None, patience: float | None
) -> HostGate:
    """The gate of a host. With SQLite it is kept in files, and `database` may be None."""
    if settings.on_server:
        assert database is not None
        store: GateStore = RowStore(database)
    else:
        store = TokenStore(settings.token_folder, patience)
    policy = GatePolicy.from_settings(settings, host)
    common = CommonBudget(settings.budget_folder, host.name, policy, patience)
    return HostGate(store, common, host.name, policy)


@contextmanager
def sharing_the_budget(
    settings: Settings, host: Host, tell: Callable[[str], None], warn: Callable[[str], None]
) -> Iterator[Settings]:
    """Count as a running crawl of the host. Yields the settings that its requests must use."""

    def join(folder: Path) -> tuple[Path, float | None]:
        policy = GatePolicy.from_settings(settings, host)
        budget = CommonBudget(folder, host.name, policy, settings.hang_timeout)
        return folder, stack.enter_context(budget.joined())

    with ExitStack() as stack:
        try:
            folder, their_gap = join(settings.budget_folder)
        except LockBusy:
            raise
        except StorageError:
            folder, their_gap = join(settings.folder / "budget")
            warn(
                f"Warning: {settings.budget_folder} cannot be written, so crawls in other folders "
                "do not share this one's budget. Give them all one --budget-dir."
            )
        if their_gap:
            tell(
                f"Another crawl of {host.name} is running. Between them they keep to the "
                f"lower rate: {60 / max(their_gap, host.gap):g} requests a minute."
            )
        yield replace(settings, budget_dir=str(folder))
