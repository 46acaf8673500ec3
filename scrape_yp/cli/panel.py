"""A crawl's live panel and an export's bar, for a terminal. Text is never read as markup."""

from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from typing import Self, TypeVar

from rich.console import Console, Group
from rich.live import Live
from rich.progress import Progress
from rich.progress_bar import ProgressBar
from rich.text import Text

from scrape_yp.report import health
from scrape_yp.report.snapshot import Snapshot
from scrape_yp.supervisor.child import Child

T = TypeVar("T")


class Panel:
    def __init__(self) -> None:
        self._console = Console(stderr=True)
        self._live = Live(
            console=self._console, auto_refresh=False, transient=True, redirect_stdout=False
        )
        self._drawn: object = None

    def __enter__(self) -> Self:
        self._live.start()
        self._console.show_cursor()  # kill -9 would leave it hidden
        return self

    def __exit__(self, *_: object) -> None:
        self._live.stop()

    def print_above(self, line: str) -> None:
        self._console.print(Text(line), soft_wrap=True)

    def draw(self, snapshot: Snapshot, pace: str, workers: Collection[Child]) -> None:
        headline = snapshot.headline()
        account = health.of(snapshot)
        pauses = [str(account)] if account.level == "attention" else []
        rows = [f"  {w.id}  {w.doing}" for w in sorted(workers, key=lambda worker: worker.slot)]
        if (content := (headline, pace, pauses, rows)) == self._drawn:
            return  # drawing is most of what a waiting supervisor would spend
        self._drawn = content
        panel = Group(
            Text(f"\n{headline}", style="bold"),
            ProgressBar(total=1, completed=snapshot.job.share_done, width=30),
            Text(f" {pace}"),
            *(Text(pause, style="yellow") for pause in pauses),
            *(Text(row, no_wrap=True, overflow="ellipsis") for row in rows),
        )
        self._live.update(panel, refresh=True)


@contextmanager
def row_bar(rows: Iterable[T], total: int) -> Iterator[Iterable[T]]:
    """A progress bar that stays until the file is complete. A workbook takes a while to close."""
    console = Console(stderr=True)
    with Progress(console=console, transient=True, refresh_per_second=2) as bar:
        console.show_cursor()
        task = bar.add_task(f"Writing {total:,} businesses", total=total)

        def tracked() -> Iterator[T]:
            yield from bar.track(rows, total, task_id=task, update_period=0.5)
            bar.update(task, description="Finishing the file")

        yield tracked()
