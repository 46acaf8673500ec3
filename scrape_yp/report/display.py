"""A crawl as it runs: a live panel on a terminal, plain lines anywhere else."""

import collections
import sys
import time
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress

from rich.console import Console, Group
from rich.live import Live
from rich.progress_bar import ProgressBar
from rich.text import Text

from db.connection import Database
from scrape_yp.pool.child import Child
from scrape_yp.report.snapshot import Snapshot, unfinished
from scrape_yp.settings import Settings
from scrape_yp.words import duration

_RATE_WINDOW = 120.0
_BUSIEST_SHARE = 0.1  # of the supervisor's time, when a million targets make counting slow
_LINE_EVERY, _SAME_LINE_EVERY = 10.0, 600.0


class Display:
    """The supervisor's `Observer`. Everything goes to stderr, and never as markup."""

    def __init__(self, settings: Settings, database: Database, live: Live | None) -> None:
        self._settings = settings
        self._database = database
        self._live = live
        self._samples: collections.deque[tuple[float, int]] = collections.deque()
        self._warned: set[str] = set()
        self._due = 0.0
        self._line, self._line_at = "", float("-inf")

    def notice(self, message: str) -> None:
        line = f"{time.strftime('%H:%M:%S')} {message}"
        with suppress(OSError):  # a closed pipe or a full disk on stderr does not stop the crawl
            if self._live:
                self._live.console.print(Text(line), soft_wrap=True)
            else:
                print(line, file=sys.stderr, flush=True)

    def refresh(self, workers: Collection[Child]) -> None:
        start = time.monotonic()
        if start < self._due:
            return
        snapshot = Snapshot.take(self._settings, self._database)
        self._due = start + max(
            0.25 if self._live else 1, (time.monotonic() - start) / _BUSIEST_SHARE
        )
        self._warn(snapshot)
        pace = self._pace(start, snapshot)
        if self._live:
            self._live.update(_panel(snapshot, pace, workers), refresh=True)
        else:
            self._print_status(start, snapshot, pace, workers)

    def _warn(self, snapshot: Snapshot) -> None:
        warnings = {k: v for host in snapshot.hosts for k, v in host.warnings().items()}
        for field in warnings.keys() - self._warned:
            self.notice(warnings[field])
        self._warned = set(warnings)

    def _pace(self, now: float, snapshot: Snapshot) -> str:
        self._samples.append((now, snapshot.pages))
        while now - self._samples[0][0] > _RATE_WINDOW:
            self._samples.popleft()
        since, pages_then = self._samples[0]
        if snapshot.pages == pages_then:
            return ""
        rate = (snapshot.pages - pages_then) * 60 / (now - since)
        left = duration(snapshot.pages_left * 60 / min(rate, self._settings.host_rate))
        return f"{rate:,.0f} pages a minute, about {left} left"

    def _print_status(
        self, now: float, snapshot: Snapshot, pace: str, workers: Collection[Child]
    ) -> None:
        """Often while the counts change, and seldom while they do not."""
        line = snapshot.headline()
        if now - self._line_at >= (_SAME_LINE_EVERY if line == self._line else _LINE_EVERY):
            self._line, self._line_at = line, now
            waits = (_doing(w) for w in workers if _doing(w).startswith("waiting"))
            self.notice("; ".join(filter(None, [line, pace, next(waits, "")])))


@contextmanager
def showing(settings: Settings, database: Database) -> Iterator[Display]:
    console = Console(stderr=True)
    if not (sys.stderr.isatty() and console.is_interactive):
        yield Display(settings, database, None)
        return
    with Live(console=console, auto_refresh=False, transient=True, redirect_stdout=False) as live:
        console.show_cursor()  # kill -9 would leave it hidden
        yield Display(settings, database, live)


def _doing(worker: Child) -> str:
    return worker.activity.doing if worker.activity else "starting"


def _panel(snapshot: Snapshot, pace: str, workers: Collection[Child]) -> Group:
    total = snapshot.pages + (snapshot.pages_left if unfinished(snapshot.targets) else 0)
    pauses = (Text(pause, style="yellow") for host in snapshot.hosts if (pause := host.pause()))
    return Group(
        Text(snapshot.headline(), style="bold"),
        ProgressBar(total=max(total, 1), completed=snapshot.pages, width=40),
        Text(f" {pace}"),
        *pauses,
        *(
            Text(f"  {worker.id}  {_doing(worker)}", no_wrap=True, overflow="ellipsis")
            for worker in sorted(workers, key=lambda worker: worker.slot)
        ),
    )
