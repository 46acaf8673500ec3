"""Printing that never holds up or ends a crawl, even if the terminal is paused or closed."""

import functools
import io
import os
import queue
import re
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, redirect_stderr, suppress
from typing import Any, NoReturn, TypeVar

import click

from scrape_yp.system import signals
from scrape_yp.system.watchdog import Watchdog

T = TypeVar("T")
Command = Callable[..., Any]

_BACKLOG = 2000  # writes
_ROWS_FOR_A_BAR = 5000
_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")

quiet_option = click.option(
    "--quiet", "-q", is_flag=True, help="Print nothing unless something needs attention."
)


class _Outlet(io.RawIOBase):
    """stderr, written by a thread of its own. What cannot be written is dropped."""

    name = "<stderr>"

    def __init__(self, stream: Any) -> None:
        # Unbuffered, so that it holds no lock at exit. A Windows console's also decodes the bytes.
        self._raw = getattr(stream.buffer, "raw", stream.buffer)
        self.backlog: queue.Queue[bytes] = queue.Queue(_BACKLOG)
        threading.Thread(target=self._drain, name="stderr", daemon=True).start()

    def write(self, data: Any) -> int:
        with suppress(queue.Full):
            self.backlog.put_nowait(bytes(data))
        return len(data)

    def writable(self) -> bool:
        return True

    def isatty(self) -> bool:
        return os.isatty(2)

    def _drain(self) -> None:
        while True:
            data = self.backlog.get()
            with suppress(OSError):
                while data:
                    data = data[self._raw.write(data) or len(data) :]
            self.backlog.task_done()


def unattended(function: Command) -> Command:
    """Let a long-running command survive a hang-up, and never wait for stderr as it works."""

    @functools.wraps(function)
    def run(*args: Any, **options: Any) -> Any:
        signals.outlive_the_terminal()
        encoding = sys.stderr.encoding
        stream = io.TextIOWrapper(
            _Outlet(sys.stderr), encoding, "backslashreplace", write_through=True
        )
        with redirect_stderr(stream):
            try:
                result = function(*args, **options)
            except Exception:  # but not a signal, which must not have to wait for a reader
                _catch_up()
                raise
            _catch_up()
            return result

    return run


def is_quiet() -> bool:
    context = click.get_current_context(silent=True)  # there is none on other threads
    return bool(context and context.params.get("quiet"))


def can_draw() -> bool:
    return not is_quiet() and sys.stderr.isatty() and os.environ.get("TERM") != "dumb"


@contextmanager
def track(rows: Iterable[T], total: int) -> Iterator[Iterable[T]]:
    """A progress bar, on a terminal, for a file that takes more than a moment."""
    if total < _ROWS_FOR_A_BAR or not can_draw():
        yield rows
        return
    from scrape_yp.cli.panel import row_bar  # rich is slow to import

    with row_bar(rows, total) as tracked:
        yield tracked


def without_controls(text: str) -> str:
    """Remove control codes, which text quoted from a site or a file could use on the terminal."""
    return _CONTROLS.sub("", text)


def note(line: str) -> None:
    if not is_quiet():
        warn(line)


def warn(line: str) -> None:
    echo([line], err=True)


def echo(lines: Iterable[str], *, err: bool = False) -> None:
    for line in lines:
        click.echo(without_controls(line), err=err)


def say(lines: Iterable[str], *, err: bool = False) -> None:
    """Print after all earlier output. This can block, so use it only when the work is done."""
    _catch_up()
    with suppress(OSError):
        click.echo(without_controls("".join(f"{line}\n" for line in lines)), err=err, nl=False)
    _catch_up()


def page_limit(max_page_bytes: int, exit_code: int) -> Callable[[], AbstractContextManager[None]]:
    """Guard a command that parses a page itself: exit if that takes too much time or memory."""

    def give_up(limit: str) -> NoReturn:
        say([f"Error: It {limit}, which is the limit. No real page of the site does."], err=True)
        os._exit(exit_code)

    return Watchdog(max_page_bytes, give_up).watching


def _catch_up() -> None:
    outlet = getattr(sys.stderr, "buffer", None)
    if isinstance(outlet, _Outlet):
        outlet.backlog.join()
