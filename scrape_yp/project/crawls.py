"""Running a `Project`'s crawls, each on a thread, so that they can be interrupted safely."""

import logging
import signal
import threading
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import nullcontext
from dataclasses import dataclass

from scrape_yp.app.run import CrawlResult as RunResult
from scrape_yp.app.working import Watch
from scrape_yp.option_names import Interface, used_through
from scrape_yp.system.signals import Stop

log = logging.getLogger("scrape_yp")


@dataclass(frozen=True, slots=True)
class CrawlResult:
    """`exit_code` is the command line's: 0 if all is done, 1 if some failed, 3 if it stopped."""

    exit_code: int
    reason: str | None  # why it stopped early
    summary: str


class Crawls:
    """The crawls that one `Project` is running."""

    def __init__(self) -> None:
        self._running: set[Stop] = set()

    def stop(self) -> None:
        for stop in list(self._running):
            stop.request(signal.SIGINT)

    def run(self, crawl_with: Callable[[Watch], RunResult]) -> CrawlResult:
        """Crawl on a thread, which no signal interrupts, so the caller's handlers can stay."""
        stop, outcome = Stop(), Future[RunResult]()

        @used_through(Interface.PYTHON)
        def work() -> None:
            try:
                outcome.set_result(crawl_with(lambda _: nullcontext((_Log(), stop))))
            except BaseException as error:
                outcome.set_exception(error)

        self._running.add(stop)
        threading.Thread(target=work, name="scrape-yp", daemon=True).start()
        interruption = None
        while not outcome.done():
            try:
                outcome.exception()
            except BaseException as error:  # a second one hurries it, as on the command line
                interruption = error
                stop.request(signal.SIGINT)
        self._running.remove(stop)
        if interruption:
            raise interruption
        result = outcome.result()
        return CrawlResult(result.exit_code, result.reason, "\n".join(result.lines).strip())


class _Log:
    """The supervisor's `Observer`."""

    def notice(self, message: str) -> None:
        log.info(message)

    def refresh(self, workers: object) -> None:
        """There is no screen to draw."""
