"""Making the file for a download, on a thread. Only the latest is kept."""

import secrets
import shutil
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from datetime import date
from pathlib import Path
from urllib.parse import quote

from scrape_yp.errors import InputError, ScrapeError
from scrape_yp.leads.lead import Lead
from scrape_yp.option_names import Interface, used_through
from scrape_yp.report.dashboard_status import Document
from scrape_yp.words import slug

Write = Callable[[Path], list[str]]  # fills an empty folder, and returns what to tell the user


def file_stem(job_name: str | None) -> str:
    return f"{slug(job_name or '')[:60] or 'leads'}-{date.today()}"


class Downloads:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._busy = threading.Lock()
        self._state: Document = {"done": True, "told": [], "urls": []}

    @property
    def state(self) -> Document:
        return dict(self._state)

    def start(self, write: Write) -> threading.Thread:
        if not self._busy.acquire(blocking=False):
            raise InputError("Another download is being made. Try again when it is done.")
        self._state = {"done": False, "rows": 0, "of": None}
        thread = threading.Thread(target=self._make, args=(write,), daemon=True)
        thread.start()
        return thread

    @contextmanager
    def track(self, leads: Iterable[Lead], total: int) -> Iterator[Iterable[Lead]]:
        """Count the leads as they are written. This is the `track` of the writing `Workspace`."""

        def counted() -> Iterator[Lead]:
            for lead in leads:
                self._state["rows"] += 1
                yield lead

        self._state["of"] = total
        yield counted()

    @used_through(Interface.PAGE)
    def _make(self, write: Write) -> None:
        folder = self._folder / secrets.token_hex(8)
        result: Document = {"failure": "The file could not be made."}
        try:
            for earlier in self._folder.iterdir():
                shutil.rmtree(earlier)
            folder.mkdir()
            told = write(folder)
            names = sorted((each.name for each in folder.iterdir()), key=lambda n: (len(n), n))
            result = {
                "urls": [f"/downloads/{folder.name}/{quote(name)}" for name in names],
                "told": told,
            }
        except ScrapeError as error:
            result = {"failure": str(error)}
        finally:
            self._state = self._state | result | {"done": True}
            self._busy.release()
