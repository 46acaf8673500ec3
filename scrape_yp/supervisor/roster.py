"""Who is in the pool: starting workers, replacing the dead, and retiring the spare."""

import os
from collections.abc import Collection
from dataclasses import dataclass

from scrape_yp.db.records import Source
from scrape_yp.errors import RunStopped
from scrape_yp.settings import Settings
from scrape_yp.supervisor.child import Child
from scrape_yp.worker import files
from scrape_yp.worker.messages import Assignment

LONE = (Source.OVERTURE, Source.WEBSITE)  # the sources that have one worker each

_FREE_RESTARTS = 2
_FIRST_DELAY, _LONGEST_DELAY = 0.25, 30.0
_HOPELESS_AFTER = 5
_SETTLED_AFTER = 10.0  # seconds of life that show a worker can run

_CORES = os.cpu_count() or 1
_USUAL_START = 1.0  # seconds


@dataclass
class Slot:
    """One of the pool's places. A dead worker is replaced at once, unless they keep dying early."""

    due: float = 0
    early_deaths: int = 0  # in a row

    def vacated(self, now: float, *, had_worked: bool) -> None:
        self.early_deaths = 0 if had_worked else self.early_deaths + 1
        excess = min(self.early_deaths - _FREE_RESTARTS, 10)
        self.due = now + (
            min(_FIRST_DELAY * 2 ** (excess - 1), _LONGEST_DELAY) if excess > 0 else 0
        )

    @property
    def hopeless(self) -> bool:
        return self.early_deaths >= _HOPELESS_AFTER


class Roster:
    def __init__(self, settings: Settings, assignment: Assignment) -> None:
        self._settings = settings
        self._assignment = assignment
        self._children: dict[int, Child] = {}
        self._most = settings.worker_bounds[1]  # the directory's. Each of `LONE` comes after them
        self._slots = [Slot() for _ in range(self._most + len(LONE))]

    @property
    def children(self) -> Collection[Child]:
        return list(self._children.values())

    @property
    def at_work(self) -> list[Child]:
        """Of the directory's workers."""
        return [child for child in self._staying if child.activity]

    def has(self, source: Source) -> bool:
        return any(child.source is source for child in self._children.values())

    def resize(self, size: int, now: float) -> None:
        """Move toward `size` workers. One that retires finishes its page and releases its claim."""
        staying = self._staying
        for child in sorted(staying, key=lambda child: (not child.is_busy, child.slot))[size:]:
            child.ask_to_stop()
        free = [number for number in range(self._most) if number not in self._children]
        due = [n for n in free[: max(size - len(staying), 0)] if now >= self._slots[n].due]
        # Starting is all CPU. One for each core at a time gets the first request out soonest.
        starting = [c for c in staying if not c.activity and now - c.started_at < _USUAL_START]
        for number in due[: max(_CORES - len(starting), 0)]:
            self._start(number, now)

    def start_lone(self, source: Source, now: float) -> None:
        if now >= self._slots[slot := self._most + LONE.index(source)].due:
            self._start(slot, now)

    def remove(self, child: Child) -> None:
        del self._children[child.slot]
        child.close()

    def plan_replacement(self, child: Child, now: float) -> None:
        """Raises `RunStopped` if its slot's workers keep crashing before they do any work."""
        saved = child.activity is not None and child.activity.pages_saved > 0
        settled = now - child.started_at >= _SETTLED_AFTER
        slot = self._slots[child.slot]
        slot.vacated(now, had_worked=saved or settled or child.crash is not None)
        if slot.hopeless and child.died_by_itself:
            raise RunStopped(
                f"Workers cannot run: the last one {child.cause_of_death}. Their logs are in "
                f"{files.LOGS.path(self._settings)}. Reinstalling scrape-yp may help."
            )

    @property
    def _staying(self) -> list[Child]:
        return [
            child for child in self.children if not (child.asked_to_stop or child.source in LONE)
        ]

    def _start(self, slot: int, now: float) -> None:
        source = Source.YELLOWPAGES if slot < self._most else LONE[slot - self._most]
        try:
            child = Child(self._settings, self._assignment, source, slot, now)
        except OSError as error:
            raise RunStopped(f"Cannot start a worker: {error.strerror}. Try fewer.") from error
        self._children[slot] = child
