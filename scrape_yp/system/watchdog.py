"""The limit on what reading one page may cost.

Some markup makes any HTML parser take gigabytes or hours, inside one call that cannot be
interrupted. So a thread watches, and the only cure that it has is to end the process.
"""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import NoReturn

import psutil

# For pages of up to 10 MB. A real one takes 0.01 s, in a process of 50 MB.
CPU_SECONDS = 5
MEGABYTES = 400

_LOOK_EVERY = 0.05


class Watchdog:
    """Watches the CPU time and the memory that are used inside `watching`.

    `give_up` is called on another thread with the limit that was passed, and must end the process.
    """

    def __init__(self, max_page_bytes: int, give_up: Callable[[str], NoReturn]) -> None:
        scale = max(max_page_bytes / 10_000_000, 1)
        self._seconds, self._megabytes = CPU_SECONDS * scale, MEGABYTES * scale
        self._give_up = give_up
        self._is_reading = False
        self._awake = threading.Event()  # left set between pages: waking a thread is not free
        self._cpu_before = 0.0
        threading.Thread(target=self._watch, name="watchdog", daemon=True).start()

    @contextmanager
    def watching(self) -> Iterator[None]:
        self._cpu_before = time.process_time()
        self._is_reading = True
        self._awake.set()
        try:
            yield
        finally:
            self._is_reading = False

    def _watch(self) -> None:
        process = psutil.Process()
        while self._is_reading or self._awake.wait():
            time.sleep(_LOOK_EVERY)
            self._awake.clear()
            if not self._is_reading:
                continue
            if time.process_time() - self._cpu_before > self._seconds:
                self._give_up(f"took over {self._seconds:,.0f} s of CPU to read the page")
            if process.memory_info().rss > self._megabytes * 1e6:
                self._give_up(f"took over {self._megabytes:,.0f} MB of memory to read the page")
