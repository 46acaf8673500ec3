"""Logs, journals and saved pages. They take bounded space, and can never stop a crawl."""

import os
import threading
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from scrape_yp.settings import Settings
from scrape_yp.system import owner_only

_MB = 1_000_000
_FILE_BYTES = 2 * _MB
_ONE_THREAD = threading.Lock()  # or two could both roll a file over, and lose it


@dataclass(frozen=True, slots=True)
class Folder:
    name: str
    max_files: int
    max_bytes: int

    def path(self, settings: Settings) -> Path:
        return settings.folder / self.name

    def prune(self, settings: Settings) -> None:
        """Delete the oldest files that take the folder over its limits."""
        with suppress(OSError):  # another process may be pruning too
            files = [(file.stat(), file) for file in self.path(settings).iterdir()]
            files.sort(key=lambda entry: entry[0].st_mtime, reverse=True)
            total = 0
            for position, (stat, file) in enumerate(files):
                total += stat.st_size
                if position >= self.max_files or total > self.max_bytes:
                    with suppress(PermissionError):  # Windows keeps a file that is open
                        file.unlink()


LOGS = Folder("logs", 200, 100 * _MB)
JOURNAL = Folder("journal", 200, 100 * _MB)
EVIDENCE = Folder("evidence", 50, 50 * _MB)


def append_line(path: Path, line: str) -> None:
    """Add a line to a log. At 2 MB the file is renamed to NAME.1, and a new one is started.

    On a full disk the line is dropped, since the next database write reports that.
    """
    with _ONE_THREAD, suppress(OSError):
        try:
            if path.stat().st_size + len(line) + len(os.linesep) > _FILE_BYTES:
                # Windows renames no file that is being read. It then grows until a later try.
                with suppress(PermissionError):
                    path.replace(f"{path}.1")
        except FileNotFoundError:  # the first line, or the file was pruned
            owner_only.make_folder(path.parent)
        with open(path, "ab", buffering=0, opener=owner_only.opener) as file:
            file.write((line + os.linesep).encode(errors="replace"))


def keep_evidence(settings: Settings, path: str, body: bytes) -> Path | None:
    """Save the first 1 MB of a page that was not understood. Returns where, if that worked."""
    name = "".join(c if c.isalnum() or c == "-" else "_" for c in path.strip("/"))[-150:]
    file = EVIDENCE.path(settings) / f"{name}.html"
    try:
        owner_only.make_folder(file.parent)
        file.unlink(missing_ok=True)  # an earlier one may not be private
        with open(file, "wb", opener=owner_only.opener) as saved:
            saved.write(body[:_MB])
    except OSError:
        return None
    EVIDENCE.prune(settings)
    return file
