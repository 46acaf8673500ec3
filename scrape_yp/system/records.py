"""Small files that are written in place, with one call that no kill can land inside."""

import os
from io import FileIO
from pathlib import Path

from scrape_yp.system import private


def open_record(path: Path) -> FileIO:
    """To read and write. It is made if it is missing, and never emptied.

    A new one is private, unless its folder is shared, since all who share that must write to it.
    """
    mode = 0o666 if private.is_shared(path.parent) else private.FILE
    return FileIO(path, "r+", opener=lambda name, flags: os.open(name, flags | os.O_CREAT, mode))


def write_at(file: FileIO, offset: int, data: bytes) -> None:
    file.seek(offset)
    file.write(data)
