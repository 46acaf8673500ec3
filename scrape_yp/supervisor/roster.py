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

# The sources other than the directory. Each starts with one worker.
OTHER_SOURCES = (Source.OVERTURE, Source.WEBSITE)

_FREE_RESTARTS = 2
_FIRST_DELAY, _LONGEST_DELAY = 0.25, 30.0
_MOST_EARLY_DEATHS = 5
_SETTLED_AFTER = 10.0  # seconds of life that show a worker can run

_CORES = os.cpu_count() or 1
_USUAL_START = 1.0  # seconds
_OTHER_SLOTS = (Source.OVERTURE, *[Source.WEBSITE] * min(_CORES, 2))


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
    def keeps_dying(self) -> bool:
        return self.early_deaths >= _MOST_EARLY_DEATHS


class Roster:
    def __init__(self, settings: Settings, assignment: Assignment) -> None:
        self._settings = settings
        self._assignment = assignment
        self._children: dict[int, Child] = {}
        self._most = settings.worker_bounds[1]  # the most workers that the directory may have
        self._sources = [*[Source.YELLOWPAGES] * self._most, *_OTHER_SLOTS]  # by slot
        self._slots = [Slot() for _ in self._sources]

    @property
    def children(self) -> Collection[Child]:
        return list(self._children.values())

    @property
    def at_work(self) -> list[Child]:
        """The directory's workers that have started up and have not been asked to stop."""
        return [child for child in self._staying if child.activity]

    def could_use_another(self, source: Source, now: float) -> bool:
        """Whether the source has a free slot, and each worker that it has is using a whole core."""
        return bool(self._free_slots(source)) and all(
            child.activity and child.core.is_full(now)
            for child in self._children.values()
            if child.source is source
        )

    def resize(self, size: int, now: float) -> None:
        """Move toward `size` workers. One that retires finishes its page and releases its claim."""
        staying = self._staying
        for child in sorted(staying, key=lambda child: (not child.is_busy, child.slot))[size:]:
            child.ask_to_stop()
        free = self._free_slots(Source.YELLOWPAGES)
        due = [n for n in free[: max(size - len(staying), 0)] if now >= self._slots[n].due]
        # Starting is all CPU. One for each core at a time gets the first request out soonest.
        starting = [c for c in staying if not c.activity and now - c.started_at < _USUAL_START]
        for number in due[: max(_CORES - len(starting), 0)]:
            self._start(number, now)

    def add(self, source: Source, now: float) -> None:
        if now >= self._slots[slot := self._free_slots(source)[0]].due:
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
        if slot.keeps_dying and child.died_by_itself:
            raise RunStopped(
                f"Workers cannot run: the last one {child.cause_of_death}. Their logs are in "
                f"{files.LOGS.path(self._settings)}. Reinstalling scrape-yp may help."
            )

    @property
    def _staying(self) -> list[Child]:
        return [c for c in self.children if c.source is Source.YELLOWPAGES and not c.asked_to_stop]

    def _free_slots(self, source: Source) -> list[int]:
        slots = enumerate(self._sources)
        return [slot for slot, its in slots if its is source and slot not in self._children]

    def _start(self, slot: int, now: float) -> None:
        try:
            child = Child(self._settings, self._assignment, self._sources[slot], slot, now)
        except OSError as error:
            raise RunStopped(f"Cannot start a worker: {error.strerror}. Try fewer.") from error
        self._children[slot] = child
