"""The bucket and the Retry-After that all of a user's crawls of a host share on one machine.

Each database has a gate of its own besides, with its breaker and its slow-down. Those say how one
crawl has fared, perhaps through its own proxy, so they are not shared.
"""

import secrets
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from typing import TypeVar

from msgspec.structs import replace

from scrape_yp.errors import StorageError
from scrape_yp.resilience.gate_state import GatePolicy, GateState, Reason, Turn, Wait
from scrape_yp.resilience.gate_stores import Stored, TokenStore, state_at
from scrape_yp.system import owner_only
from scrape_yp.system.locks import FileLock
from scrape_yp.system.storage_errors import explained

T = TypeVar("T")


class CommonBudget:
    """The slowest crawl that is running sets the pace.

    A crawl shows that it is running by holding the lock of a file that is named for its pace. The
    kernel frees that lock however the crawl ends.
    """

    def __init__(self, folder: Path, host: str, policy: GatePolicy, patience: float | None) -> None:
        self.store = TokenStore(folder, patience)
        self.crawl_delay = 0.0
        self._host = host
        self._policy = policy
        self._running = Path(self.store.where(host)).with_suffix(".running")

    @contextmanager
    def joined(self) -> Iterator[float | None]:
        """Count as a running crawl. Yields the longest gap of the other running crawls, if any."""
        self.cool_down(0)  # to fail now, if the store cannot be written
        mine = self._running / f"{self._policy.gap!r} {self._policy.burst} {secrets.token_hex(4)}"
        with ExitStack() as stack:
            with self.store.lock.held(), explained(self._running):
                is_shared = owner_only.is_shared(self._running.parent)
                self._running.mkdir(0o777 if is_shared else owner_only.FOLDER, exist_ok=True)
                gaps = [gap for gap, _, file in self._pace_files() if _is_held(file)]
                stack.enter_context(stack.enter_context(closing(FileLock(mine, 0))).held())
            yield max(gaps, default=None)  # whoever looks next deletes our file

    def take(self) -> Wait | None:
        """Take a token, or say how long to wait for one."""

        def change(state: GateState, pace: GatePolicy) -> tuple[GateState, Wait | None]:
            after, answer = state.take(pace)
            if isinstance(answer, Turn):
                return after, None
            is_theirs = answer.reason is Reason.BUDGET and pace.gap > self._own_pace().gap
            return after, Wait(answer.seconds, Reason.SLOWER_CRAWL) if is_theirs else answer

        return self._apply(change)

    def cool_down(self, seconds: float) -> None:
        self._apply(lambda state, _: (state.cooled_down(seconds), None))

    def cooldown(self) -> float:
        """The seconds of Retry-After left, for reports. Takes no lock, and makes no file."""
        with suppress(StorageError):
            return state_at(*self.store.peek(self._host), self._policy).cooldown
        return 0

    def _apply(self, change: Callable[[GateState, GatePolicy], tuple[GateState, T]]) -> T:
        def under_lock(stored: Stored, now: float) -> tuple[GateState, T]:
            pace = self._pace()
            return change(state_at(stored, now, pace), pace)

        return self.store.update(self._host, under_lock)

    def _own_pace(self) -> GatePolicy:
        if not self.crawl_delay:
            return self._policy
        return replace(self._policy, gap=max(self._policy.gap, self.crawl_delay), burst=1)

    def _pace(self) -> GatePolicy:
        pace = self._own_pace()
        for gap, burst, file in self._pace_files():
            if (gap > pace.gap or burst < pace.burst) and _is_held(file):
                pace = replace(pace, gap=max(gap, pace.gap), burst=min(burst, pace.burst))
        return pace

    def _pace_files(self) -> Iterator[tuple[float, int, Path]]:
        with suppress(FileNotFoundError):
            for file in self._running.iterdir():
                with suppress(ValueError):  # such as the notes of a file manager
                    gap, burst, _ = file.name.split()
                    yield float(gap), int(burst), file


def _is_held(file: Path) -> bool:
    """Whether a running crawl holds this file, which is deleted if not. Needs the store's lock."""
    with closing(FileLock(file, 0)) as lock:
        if lock.current_hold():
            return True
    with suppress(PermissionError):  # on Windows, until the crawl that has just ended closes it
        file.unlink()
    return False
