"""Making the file for a download, on a thread. Only the latest is kept."""

import secrets
import shutil
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from scrape_yp.app.export import OutputFile
from scrape_yp.errors import InputError, ScrapeError
from scrape_yp.export.destination import Exported
from scrape_yp.leads.lead import Lead
from scrape_yp.option_names import Interface, used_through
from scrape_yp.report.dashboard_status import Document

Write = Callable[[OutputFile], Exported]


class Downloads:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._busy = threading.Lock()
        self._state: Document = {"done": True, "told": [], "urls": []}

    @property
    def state(self) -> Document:
        return dict(self._state)

    def start(self, file: OutputFile, rows: int | None, write: Write) -> threading.Thread:
        if not self._busy.acquire(blocking=False):
            raise InputError("Another download is being made. Try again when it is done.")
        self._state = {"done": False, "rows": 0, "of": rows}
        thread = threading.Thread(target=self._make, args=(file, write), daemon=True)
        thread.start()
        return thread

    @contextmanager
    def track(self, leads: Iterable[Lead], total: int) -> Iterator[Iterable[Lead]]:
        """For the `Workspace` that writes the file."""

        def counted() -> Iterator[Lead]:
            for lead in leads:
                self._state["rows"] += 1
                yield lead

        yield counted()

    @used_through(Interface.PAGE)
    def _make(self, file: OutputFile, write: Write) -> None:
        folder = self._folder / secrets.token_hex(8)
        result: Document = {"failure": "The file could not be made."}
        try:
            for earlier in self._folder.iterdir():
                shutil.rmtree(earlier)
            folder.mkdir()
            done = write(replace(file, name=f"{folder}/{file.name}"))
            names = sorted((each.name for each in folder.iterdir()), key=lambda n: (len(n), n))
            result = {
                "urls": [f"/downloads/{folder.name}/{name}" for name in names],
                "told": done.lines,
            }
        except ScrapeError as error:
            result = {"failure": str(error)}
        finally:
            self._state = self._state | result | {"done": True}
            self._busy.release()
