"""The command line: one small module for each command."""

import os
import signal
from collections.abc import Sequence

from scrape_yp.system import cycle_collector

__all__ = ["main"]


def main(args: Sequence[str] | None = None) -> None:
    exit_on_signals()  # before the slow imports, where an exception would show as a traceback
    cycle_collector.pause()
    from scrape_yp.cli.program import run

    run(args)


def exit_on_signals() -> None:
    """Make Ctrl-C end the process at once. This is for the times when there is nothing to save."""
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda received, _: os._exit(128 + received))
