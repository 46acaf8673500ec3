"""Writing leads to the file that the user named."""

import os
import sys
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO, Self

from scrape_yp.db.lead_queries import Lead
from scrape_yp.db.overview import TargetRecord
from scrape_yp.errors import InputError
from scrape_yp.export import text_formats
from scrape_yp.export.excel_limits import Written
from scrape_yp.settings import user_path
from scrape_yp.system.atomic_file import replacing
from scrape_yp.system.storage_errors import explained
from scrape_yp.words import counted

FORMATS = ("xlsx", "csv", "jsonl")

_SQLITE_MARK = b"SQLite format 3"


@dataclass(frozen=True, slots=True)
class Exported:
    rows: int
    lines: list[str]  # what to tell the user


@dataclass(frozen=True, slots=True)
class Destination:
    path: Path | None  # None for stdout
    format: str
    plain: bool = False

    @classmethod
    def parse(cls, name: str, format_: str | None = None, *, plain: bool = False) -> Self:
        """Check a destination now, so that a crawl of days does not end on a misspelt folder."""
        path = None if name == "-" else user_path(name)
        if format_ not in (None, *FORMATS):
            raise InputError(f"The format cannot be {format_!r}. Give {', '.join(FORMATS)}.")
        format_ = format_ or (path.suffix.lower().removeprefix(".") if path else "csv")
        if format_ not in FORMATS:
            endings = ", ".join(f".{ending}" for ending in FORMATS)
            raise InputError(
                f"Cannot tell the format of {name}. End the name with one of {endings}."
            )
        if format_ == "xlsx" and (plain or path is None):
            raise InputError(
                "A workbook needs a file name, and has no --plain form. Use CSV for that."
            )
        if path:
            _check_writable(path)
        return cls(path, format_, plain)

    def write(self, leads: Iterable[Lead], searches: Iterable[TargetRecord] = ()) -> Exported:
        """Only a workbook has room for the `searches`."""
        if self.path is None:
            with explained(Path("stdout")):
                written = self._write_text(leads, sys.stdout.buffer)
                sys.stdout.buffer.flush()
        elif self.format == "xlsx":
            from scrape_yp.export.workbook import write_workbook  # slow to import

            with replacing(self.path) as draft:
                written = write_workbook(leads, searches, draft)
        else:
            with replacing(self.path) as draft, draft.open("wb") as file:
                written = self._write_text(leads, file)
        count = counted(written.rows, "business", "businesses")
        return Exported(
            written.rows, [f"Wrote {count} to {self.path or 'stdout'}.", *written.notes]
        )

    def _write_text(self, leads: Iterable[Lead], file: BinaryIO) -> Written:
        if self.format == "jsonl":
            return text_formats.write_jsonl(leads, file)
        if self.plain:
            return text_formats.write_plain_csv(leads, file)
        return text_formats.write_csv(leads, file, bom=self.path is not None)


def _check_writable(path: Path) -> None:
    with explained(path):
        folder = path.resolve().parent
        if path.exists() and not path.is_file():
            raise InputError(f"{path} is not a regular file. Give the name of a file to write.")
        if path.exists():
            with path.open("rb") as file:
                if file.read(len(_SQLITE_MARK)) == _SQLITE_MARK:
                    raise InputError(f"{path} is a database. Give the export another name.")
        if not folder.is_dir():
            raise InputError(
                f"The folder {path.parent} does not exist. Make it, or choose another."
            )
    if not os.access(folder, os.W_OK):
        raise InputError(f"The folder {folder} is read-only. Choose another.")
