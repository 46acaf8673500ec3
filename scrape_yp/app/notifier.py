"""Telling someone who is not watching that a run has ended or is paused, through apprise."""

import threading
from collections.abc import Callable, Sequence
from importlib.util import find_spec
from typing import Self

from scrape_yp.errors import InputError, ScrapeError, how_to_install
from scrape_yp.words import printable, redacted

_PATIENCE = 30.0


class Notifier:
    """Sends to apprise URLs, if there are any. They hold keys, so no message ever quotes one."""

    def __init__(self, addresses: Sequence[str], warn: Callable[[str], None]) -> None:
        self._warn = warn
        self._sending: list[threading.Thread] = []
        self._apprise = None
        if not addresses:
            return
        if not find_spec("apprise"):
            raise InputError(f"--notify needs the apprise package. {how_to_install('apprise')}")
        import apprise  # an extra, and slow to import

        self._apprise = apprise.Apprise()
        for position, address in enumerate(addresses, 1):
            if not self._apprise.add(address):
                raise InputError(
                    f"Entry {position} of notify is not a URL that apprise knows. Write it "
                    "as mailto://user:password@gmail.com or ntfy://topic; apprise's manual lists "
                    "the others."
                )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, _: object, error: BaseException | None, __: object) -> None:
        """Tell of an error that ends the run, and wait for all messages to go."""
        if isinstance(error, ScrapeError):
            self.send("stopped early", [str(error)])
        for thread in self._sending:
            thread.join(_PATIENCE)
            if thread.is_alive():
                self._warn("Warning: the notification was not sent in time. Check notify.")

    def send(self, title: str, lines: Sequence[str]) -> None:
        """Send on a thread, so that a slow service holds nothing up."""
        if self._apprise is not None:
            body = printable(redacted("\n".join(lines).strip()))
            thread = threading.Thread(target=self._deliver, args=(title, body), daemon=True)
            thread.start()
            self._sending = [*filter(threading.Thread.is_alive, self._sending), thread]

    def _deliver(self, title: str, body: str) -> None:
        assert self._apprise is not None
        if not self._apprise.notify(body, f"scrape-yp: {title}", body_format="text"):
            self._warn("Warning: a notification could not be sent. Check notify and the network.")
