"""The stage for `demo`: a site that stumbles a few times, and a folder apart from real data."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from db.errors import explained
from db.records import Search
from scrape_yp.errors import InputError
from scrape_yp.leads.searches import search_for
from scrape_yp.practice import faults
from scrape_yp.practice.directory import Directory
from scrape_yp.practice.site import PracticeSite
from scrape_yp.settings import Settings

_MARKER = "MADE-UP.txt"


@contextmanager
def staged(user: Settings, *, to_watch: bool) -> Iterator[tuple[Settings, list[Search]]]:
    """Yield the settings and the searches to crawl.

    The user's other settings are left out: they could name a real database, site or proxy.
    """
    folder = user.folder / "demo"
    _clear(folder)
    directory = Directory(["plumbers", "Bar & Grills"], ["Austin, TX", "Round Rock, TX"], size=70)
    with PracticeSite(directory) as site:
        site.break_(faults.status(503), r"austin-tx/plumbers\?page=2", times=1)
        site.break_(faults.cut_short, r"austin-tx/bar-grills\?page=3", times=1)
        site.break_(faults.status(429, retry_after="1"), r"rock-tx/plumbers\?page=2", times=1)
        if to_watch:  # a dead letter, which Retry then mends
            site.break_(faults.status(404), r"rock-tx/bar-grills\?page=3", times=1)
        settings = Settings(
            workers=user.workers,
            transport=user.transport,
            data_dir=str(folder),
            base_url=site.url,
            rate=120 if to_watch else 2400,
            retry_base_delay=5 if to_watch else 0.2,
            heartbeat_interval=1,
        )
        yield settings, [*directory.searches(), search_for("dragon tamers", directory.places[0])]


def _clear(folder: Path) -> None:
    with explained(folder):
        if (folder / _MARKER).exists():
            for entry in folder.iterdir():
                if entry.is_dir() and not entry.is_symlink():
                    shutil.rmtree(entry)
                elif entry.name != _MARKER:
                    entry.unlink()
        elif folder.exists() and any(folder.iterdir()):
            raise InputError(
                f"{folder} holds files that the demo did not make. Move them, or choose another "
                "--data-dir."
            )
        folder.mkdir(parents=True, exist_ok=True)
        (folder / _MARKER).write_text("All data here is made up. Each demo empties this folder.\n")
