"""Starting a module of ours as a process, and the pipes between it and its parent.

The child's stdin is its *lifeline*. It brings one line of orders, since anyone can read a process's
arguments; then a byte, if the child is to stop; and it closes however the parent dies.
"""

import os
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress

from scrape_yp.system import native

_PIPE_BYTES = 1 << 16
# Without some slack, glibc hands each page's memory back to the kernel, only to ask for it again.
_MALLOC = {"MALLOC_TOP_PAD_": str(8 << 20)}


class ChildProcess:
    """A child process and its pipes. Neither side ever waits for the other to read."""

    def __init__(self, module: str, name: str, orders: bytes, *, detached: bool = False) -> None:
        self._output, theirs = native.message_pipe()
        try:
            # A fresh interpreter, with this one's import path. -P keeps the current folder off it.
            self.process = native.spawn(
                [native.PYTHON, "-P", "-m", module, name],
                detached=detached,
                env={**_MALLOC, **os.environ, "PYTHONPATH": os.pathsep.join(sys.path)},
                stdin=subprocess.PIPE,
                stdout=theirs,
                stderr=theirs,
                bufsize=0,
            )
        except OSError:
            os.close(self._output)
            raise
        finally:
            os.close(theirs)
        assert self.process.stdin is not None
        self._lifeline = self.process.stdin
        self._partial_line = b""
        self._tell(orders + b"\n")

    def lines(self) -> list[bytes]:
        """The whole lines that the child has written since the last call."""
        received = b""
        with suppress(OSError):
            received = os.read(self._output, _PIPE_BYTES)
        *lines, self._partial_line = (self._partial_line + received).split(b"\n")
        return lines

    def ask_to_stop(self) -> None:
        self._tell(b"\n")

    def close(self) -> None:
        self._lifeline.close()
        os.close(self._output)

    def _tell(self, message: bytes) -> None:
        with suppress(OSError):  # it has died already
            self._lifeline.write(message)


class Lifeline:
    """The child's end of its stdin pipe. `orders` is None if the parent has gone already."""

    def __init__(self) -> None:
        # Move stdin to another descriptor: on Windows, a read that waits on stdin can hang any
        # import of a DLL.
        self._pipe = os.fdopen(os.dup(0), "rb")
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        line = self._pipe.readline()
        self.orders = line if line.endswith(b"\n") else None

    def hold(self, on_stop: Callable[[], None]) -> None:
        """From now on, call `on_stop` when the parent asks, and exit as soon as the parent dies.

        A thread does this, so nothing that the main thread does can hold it up.
        """

        def watch() -> None:
            while self._pipe.read(1):
                on_stop()
            os._exit(0)

        threading.Thread(target=watch, name="lifeline", daemon=True).start()


def say(line: bytes) -> None:
    """Write a line to the parent. If the pipe is full or closed, the line is dropped."""
    with suppress(OSError):
        os.write(1, line + b"\n")
