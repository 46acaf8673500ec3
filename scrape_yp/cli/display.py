"""A crawl as it runs: a live panel on a terminal, plain lines anywhere else."""

import collections
import sys
import time
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from scrape_yp.app.run import CrawlResult
from scrape_yp.cli import terminal
from scrape_yp.report import health
from scrape_yp.report.snapshot import Snapshot
from scrape_yp.supervisor.child import Child
from scrape_yp.system.signals import Signals, Stop

if TYPE_CHECKING:
    from scrape_yp.cli.panel import Panel

_RATE_WINDOW = 120.0
_SETTLED_AFTER = 20.0  # before this, the pace mostly shows how long the workers took to start
# Counting the progress may use at most these shares of our CPU time and of the elapsed time. The
# second limits the load on a database server.
_CPU_SHARE, _TIME_SHARE = 0.002, 0.02
_PANEL_EVERY, _LOOK_EVERY = 0.5, 5.0
_LINE_EVERY, _SAME_LINE_EVERY = 10.0, 600.0


class Display:
    """The supervisor's `Observer`. Everything goes to stderr."""

    def __init__(
        self, count: Callable[[], Snapshot], panel: "Panel | None" = None, *, quiet: bool = False
    ) -> None:
        self._take_snapshot = count
        self._panel = panel
        self._quiet = quiet
        self._samples: collections.deque[tuple[float, int]] = collections.deque()
        self._warned: set[str] = set()
        self._snapshot, self._pace = Snapshot(), ""
        self._count_due = self._last_rest = self._show_due = 0.0
        self._line, self._line_at = "", float("-inf")

    def notice(self, message: str) -> None:
        line = f"{time.strftime('%H:%M:%S')} {terminal.without_controls(message)}"
        if self._panel:
            self._panel.print_above(line)
        elif not self._quiet:
            print(line, file=sys.stderr, flush=True)

    def refresh(self, workers: Collection[Child]) -> None:
        now = time.monotonic()
        if self._quiet or now < self._show_due:
            return
        self._show_due = now + (_PANEL_EVERY if self._panel else _LOOK_EVERY)
        if now >= self._count_due:
            self._count(now)
        if self._panel:
            self._panel.draw(self._snapshot, self._pace, workers)
        else:
            self._print_status(now, workers)

    def _count(self, now: float) -> None:
        cpu_before = time.thread_time()
        self._snapshot = self._take_snapshot()
        cpu, seconds = time.thread_time() - cpu_before, time.monotonic() - now
        rest = max(cpu / _CPU_SHARE, seconds / _TIME_SHARE)
        # Wait for the shorter of the last two rests, since a single count may be slow by chance.
        self._count_due, self._last_rest = now + min(rest, self._last_rest), rest
        self._warn(self._snapshot)
        self._pace = self._measure_pace(now, self._snapshot)

    def _warn(self, snapshot: Snapshot) -> None:
        warnings = {k: v for host in snapshot.hosts for k, v in host.field_warnings().items()}
        for field in warnings.keys() - self._warned:
            self.notice(warnings[field])
        self._warned = set(warnings)

    def _measure_pace(self, now: float, snapshot: Snapshot) -> str:
        self._samples.append((now, snapshot.pages))
        while len(self._samples) > 2 and now - self._samples[0][0] > _RATE_WINDOW:
            self._samples.popleft()
        since, pages_then = self._samples[0]
        if snapshot.job.visits_left and not snapshot.job.pages_left:
            return f"about {snapshot.time_left(1)} left"
        if now - since < _SETTLED_AFTER and snapshot.rate and snapshot.job.has_work:
            return f"about {snapshot.time_left(snapshot.rate)} left"
        if snapshot.pages <= pages_then:
            return ""
        rate = (snapshot.pages - pages_then) * 60 / (now - since)
        left = snapshot.time_left(min(rate, snapshot.rate or rate))
        return f"{rate:,.0f} pages a minute, about {left} left"

    def _print_status(self, now: float, workers: Collection[Child]) -> None:
        """Print a status line often while the counts change, and seldom while they do not."""
        line, account = self._snapshot.headline(), health.of(self._snapshot)
        if now - self._line_at >= (_SAME_LINE_EVERY if line == self._line else _LINE_EVERY):
            self._line, self._line_at = line, now
            waits = (w.doing for w in workers if w.is_held_up)
            trouble = str(account) if account.level == "attention" else next(waits, "")
            self.notice("; ".join(filter(None, [line, self._pace, trouble])))


@contextmanager
def watch(count: Callable[[], Snapshot]) -> Iterator[tuple[Display, Stop]]:
    """The command line's `Watch`."""
    with Signals(wake_for_children=True) as signals:
        if not terminal.can_draw():
            yield Display(count, quiet=terminal.is_quiet()), signals
            return
        from scrape_yp.cli.panel import Panel  # rich is slow to import

        with Panel() as panel:
            yield Display(count, panel), signals


def sum_up(result: CrawlResult, outputs: Collection[str]) -> int:
    """Print the summary, unless --quiet hides it, and return the exit code."""
    if result.needs_attention or not terminal.is_quiet():
        terminal.say(result.lines, err="-" in outputs)
    return result.exit_code
