"""The live panel that a crawl shows on a terminal. Text is never read as markup."""

from collections.abc import Collection
from typing import Self

from rich.console import Console, Group
from rich.live import Live
from rich.progress_bar import ProgressBar
from rich.text import Text

from scrape_yp.report import health
from scrape_yp.report.snapshot import Snapshot
from scrape_yp.supervisor.child import Child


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
