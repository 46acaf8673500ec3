"""Output that can cost nothing: a terminal may be closed, full, paused or gone."""

import functools
import io
import os
import queue
import signal
import sys
import threading
from collections.abc import Callable, Iterable
from contextlib import redirect_stderr, suppress
from typing import Any, NoReturn

import click

from scrape_yp.cli.options import Command

_BACKLOG = 2000  # writes

quiet_option = click.option(
    "--quiet", "-q", is_flag=True, help="Print nothing unless something needs attention."
)


class _Outlet(io.RawIOBase):
    """stderr, written by a thread of its own. What cannot be written is dropped."""

    name = "<stderr>"

    def __init__(self) -> None:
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
                    data = data[os.write(2, data) :]
            self.backlog.task_done()


def unattended(function: Command) -> Command:
    """For a command that crawls. It never waits for stderr, and a hang-up does not kill it."""

    @functools.wraps(function)
    def run(*args: Any, **options: Any) -> Any:
        if signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:
            signal.signal(signal.SIGHUP, lambda *_: None)  # the supervisor takes it as a stop
        encoding = sys.stderr.encoding
        stream = io.TextIOWrapper(_Outlet(), encoding, "backslashreplace", write_through=True)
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
    return bool(click.get_current_context().params.get("quiet"))


def chat(lines: Iterable[str]) -> None:
    """On stderr, unless the command was told to be quiet."""
    for line in () if is_quiet() else lines:
        click.echo(line, err=True)


def say(lines: Iterable[str], *, err: bool = False) -> None:
    """Waits for the reader, so it is for when the work is done."""
    _catch_up()
    with suppress(OSError):
        click.echo("".join(f"{line}\n" for line in lines), err=err, nl=False)
    _catch_up()


def giving_up(exit_code: int) -> Callable[[str], NoReturn]:
    """For the `Watchdog` of a command that reads one page itself."""

    def give_up(limit: str) -> NoReturn:
        say([f"Error: It {limit}, which is the limit. No real page of the site does."], err=True)
        os._exit(exit_code)

    return give_up


def _catch_up() -> None:
    outlet = getattr(sys.stderr, "buffer", None)
    if isinstance(outlet, _Outlet):
        outlet.backlog.join()
