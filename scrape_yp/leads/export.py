"""Writing leads to the file that the user named."""

import os
import sys
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO, Self

from db.companies import Lead
from scrape_yp.errors import InputError
from scrape_yp.leads import text_formats
from scrape_yp.leads.atomic_file import replacing

FORMATS = ("csv", "jsonl")


@dataclass(frozen=True, slots=True)
class Destination:
    path: Path | None  # None for stdout
    format: str

    @classmethod
    def parse(cls, name: str, format_: str | None = None) -> Self:
        """Check a destination now, so that a crawl of days does not end on a misspelt folder."""
        if name == "-":
            return cls(None, format_ or "csv")
        path = Path(name).expanduser()
        format_ = format_ or path.suffix.lower().removeprefix(".")
        if format_ not in FORMATS:
            endings = ", ".join(f".{ending}" for ending in FORMATS)
            raise InputError(
                f"Cannot tell the format of {name}. End the name with one of {endings}."
            )
        folder = path.resolve().parent
        if path.exists() and not path.is_file():
            raise InputError(f"{name} is not a regular file. Give the name of a file to write.")
        if not folder.is_dir():
            raise InputError(
                f"The folder {path.parent} does not exist. Make it, or choose another."
            )
        if not os.access(folder, os.W_OK):
            raise InputError(f"The folder {folder} is read-only. Choose another.")
        return cls(path, format_)

    def write(self, leads: Iterable[Lead]) -> int:
        """Returns the number of rows."""
        if self.path is None:
            count = self._write(leads, sys.stdout.buffer)
            sys.stdout.buffer.flush()
            return count
        with replacing(self.path) as file:
            return self._write(leads, file)

    def _write(self, leads: Iterable[Lead], file: BinaryIO) -> int:
        if self.format == "jsonl":
            return text_formats.write_jsonl(leads, file)
        return text_formats.write_csv(leads, file, bom=self.path is not None)
