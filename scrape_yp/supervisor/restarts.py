"""When a dead worker is replaced: at once, unless workers keep dying for no page's fault."""

from dataclasses import dataclass

_FREE_RESTARTS = 2
_FIRST_DELAY, _LONGEST_DELAY = 0.25, 30.0
_HOPELESS_AFTER = 5
SETTLED_AFTER = 10.0  # seconds of life that show a worker can run


@dataclass
class Slot:
    """One of the pool's places."""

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
