"""How many visits our own connection, and our memory, can carry at once.

One slow website says nothing about the connection, and nor do any number of silent ones. But when
most of the websites that answer do so slowly, the connection is full. The number of visits is then
halved, and those that were under way are not held against their websites if they fail.
"""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

_AT_FIRST = 32
_FEWEST = 2
_ENOUGH_SLOW = 8  # the connection is full once slow visits outnumber prompt ones by this many
_LARGE = 400_000  # bytes
_MOST_LARGE = 16


@dataclass(slots=True)
class Progress:
    """How one visit has fared so far."""

    cuts_before: int
    was_answered: bool = False
    was_slow: bool = False
    has_large_page: bool = False


class Concurrency:
    """The limit on visits at once, which grows by one for each prompt visit, up to `most`.

    An answer is slow if it is still coming in `slow_after` seconds after its request. Safe to share
    between threads.
    """

    def __init__(self, most: int, slow_after: float) -> None:
        self.limit = min(_AT_FIRST, most)
        self._most = most
        self._slow_after = slow_after
        self._under_way = 0
        self._excess_slow = 0
        self._cuts = 0
        self._may_be_full = False  # from a cut until a later visit has been prompt
        self._lock = threading.Lock()
        self._large_pages = threading.Semaphore(_MOST_LARGE)

    @property
    def room(self) -> int:
        return max(self.limit - self._under_way, 0)

    def begin(self) -> Progress:
        with self._lock:
            self._under_way += 1
            return Progress(self._cuts)

    def arriving(self, progress: Progress, seconds: float, size: int | None) -> None:
        """Note that `size` bytes of an answer have come, `seconds` after its request.

        The visit's thread calls this as data arrives, so a full connection is noticed before any
        request times out. `size` is None for a request that got no answer. A large page waits here
        until there is memory for the rest of it.
        """
        progress.was_answered |= size is not None
        if seconds > self._slow_after and (progress.was_answered or self._may_be_full):
            self._count_slow(progress)
        if size and size > _LARGE and not progress.has_large_page:
            self._large_pages.acquire()
            progress.has_large_page = True

    def drop_page(self, progress: Progress) -> None:
        if progress.has_large_page:
            progress.has_large_page = False
            self._large_pages.release()

    @contextmanager
    def ending(self, progress: Progress) -> Iterator[None]:
        try:
            yield
        finally:
            self.drop_page(progress)
            with self._lock:
                self._under_way -= 1
                if progress.was_answered and not (progress.was_slow or self.was_crowded(progress)):
                    self._may_be_full = False
                    self._excess_slow = max(self._excess_slow - 1, 0)
                    self.limit = min(self.limit + 1, self._most)

    def was_crowded(self, progress: Progress) -> bool:
        """Whether the connection has been found full since the visit began."""
        return progress.cuts_before < self._cuts

    def _count_slow(self, progress: Progress) -> None:
        with self._lock:
            is_news = not (progress.was_slow or self.was_crowded(progress))
            progress.was_slow = True
            # A website that is slow among the fewest visits is slow by itself. Otherwise two such
            # websites would excuse each other for ever.
            if not is_news or self._under_way <= _FEWEST:
                return
            self._excess_slow += 1
            enough = min(max(self._under_way // 4, _FEWEST), _ENOUGH_SLOW)
            if self._excess_slow >= enough or self._may_be_full:
                self._cuts += 1
                self._excess_slow, self._may_be_full = 0, True
                self.limit = min(max(self._under_way // 2, _FEWEST), self.limit)
