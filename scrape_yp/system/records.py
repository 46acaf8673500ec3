"""Small files that are written in place, with one call that no kill can land inside."""

import os
from io import FileIO
from pathlib import Path


def open_record(path: Path) -> FileIO:
    """To read and write. It is made if it is missing, and never emptied."""
    return FileIO(path, "r+", opener=lambda name, flags: os.open(name, flags | os.O_CREAT, 0o666))


def write_at(file: FileIO, offset: int, data: bytes) -> None:
    file.seek(offset)
    file.write(data)
