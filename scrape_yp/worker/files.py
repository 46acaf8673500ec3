"""The files kept for people to read. They take bounded space, and can never stop a crawl."""

import logging
from contextlib import suppress
from dataclasses import dataclass
from io import TextIOWrapper
from logging.handlers import RotatingFileHandler
from pathlib import Path

from scrape_yp.settings import Settings
from scrape_yp.system import private

_MB = 1_000_000
_FILE_BYTES = 2 * _MB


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


class LineFile(RotatingFileHandler):
    """A file of lines, each flushed as it is written. At 2 MB it becomes NAME.1 and starts anew."""

    def __init__(self, path: Path) -> None:
        super().__init__(
            path,
            maxBytes=_FILE_BYTES,
            backupCount=1,
            encoding="utf-8",
            errors="replace",
            delay=True,
        )

    def write(self, line: str) -> None:
        self.handle(logging.makeLogRecord({"msg": line}))

    def emit(self, record: logging.LogRecord) -> None:
        path = Path(self.baseFilename)
        with suppress(OSError):
            if not path.exists():  # the first line, or the file was pruned
                private.make_folder(path.parent)
                stream, self.stream = self.stream, None
                if stream:
                    stream.close()
            super().emit(record)

    def _open(self) -> TextIOWrapper:
        return open(
            self.baseFilename,
            "a",
            encoding=self.encoding,
            errors=self.errors,
            opener=private.opener,
        )

    def doRollover(self) -> None:
        """Windows renames no file that is being read. It then grows, until a later line's try."""
        with suppress(PermissionError):
            super().doRollover()

    def handleError(self, record: logging.LogRecord) -> None:
        """On a full disk the line is dropped. The database is what reports that."""

    def close(self) -> None:
        with suppress(OSError):
            super().close()


def keep_evidence(settings: Settings, path: str, body: bytes) -> Path | None:
    """Save the first 1 MB of a page that was not understood. Returns where, if that worked."""
    name = "".join(c if c.isalnum() or c == "-" else "_" for c in path.strip("/"))[-150:]
    file = EVIDENCE.path(settings) / f"{name}.html"
    try:
        private.make_folder(file.parent)
        file.unlink(missing_ok=True)  # an earlier one may not be private
        with open(file, "wb", opener=private.opener) as saved:
            saved.write(body[:_MB])
    except OSError:
        return None
    EVIDENCE.prune(settings)
    return file
