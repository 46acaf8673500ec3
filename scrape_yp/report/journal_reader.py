"""Reading the workers' journals while they are written, rotated, pruned or torn by a kill."""

import os
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path
from typing import Any

from scrape_yp.sources.values import loose_json, table
from scrape_yp.words import tidy

Entry = dict[str, Any]

_COMMON = ("time", "worker", "event", "pid")


class JournalReader:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        # By worker and inode, not by name: rotation renames a file that may be half read.
        self._offsets: dict[tuple[str, int], int] = {}

    def new_lines(self) -> list[bytes]:
        """The whole lines written since the last call, sorted by the time they start with."""
        lines: list[bytes] = []
        offsets: dict[tuple[str, int], int] = {}
        for path in sorted(self._folder.glob("*.jsonl*"), reverse=True):
            with (
                suppress(FileNotFoundError, IsADirectoryError, PermissionError),
                path.open("rb") as file,
            ):
                key = (path.name.partition(".")[0], os.fstat(file.fileno()).st_ino)
                start = file.seek(self._offsets.get(key, 0))
                whole, newline, _torn = file.read().rpartition(b"\n")
                offsets[key] = start + len(whole) + len(newline)
                lines += whole.splitlines()
        self._offsets = offsets
        return sorted(lines, key=lambda line: line.partition(b",")[0])


def matches(entry: Entry, worker: str, events: Collection[str], target: str) -> bool:
    """A worker is named by its id, its slot (`w1`) or its pid. What is empty matches all."""
    names = ("", entry["worker"], str(entry["worker"]).partition("-")[0], str(entry["pid"]))
    is_wanted = not events or entry["event"] in events
    return is_wanted and worker in names and target in str(entry.get("target") or "")


def parse(line: bytes) -> Entry | None:
    entry = table(loose_json(line.decode(errors="replace")))
    return entry if all(key in entry for key in _COMMON) else None


def as_text(entry: Entry) -> str:
    details = (f"{k}={v}" for k, v in entry.items() if k not in _COMMON and v is not None)
    return tidy(f"{entry['time']} {entry['worker']} {entry['event']} {' '.join(details)}") or ""
