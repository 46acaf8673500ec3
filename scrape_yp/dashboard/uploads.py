"""Files that the page has sent. They last as long as the dashboard does."""

import hashlib
import re
from collections.abc import Callable
from pathlib import Path

from scrape_yp.errors import InputError
from scrape_yp.system.storage_errors import explained

MAX_BYTES = 20_000_000
KEPT = 20


class Uploads:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._paths: dict[str, Path] = {}

    def add(self, name: str, content: bytes) -> str:
        """Returns its id, which ends in its name."""
        name = re.sub(r"[^\w .,&'()-]", "_", name)[-60:].strip(". ") or "file"
        id_ = f"{hashlib.sha256(content).hexdigest()[:12]}-{name}"
        path = self._folder / id_
        with explained(path):
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)
        self._paths[id_] = path
        for old in list(self._paths)[:-KEPT]:
            self._paths.pop(old).unlink()
        return id_

    def path(self, id_: str) -> str:
        if id_ not in self._paths:
            name = id_.partition("-")[2] or "That file"
            raise InputError(f"{name} is no longer here. Remove it, and choose it again.")
        return str(self._paths[id_])

    def by_name(self, text: str, reword: Callable[[str], str]) -> str:
        """A message, with each file's name in place of its path, and only the rest reworded."""
        for path in list(self._paths.values()):
            if len(parts := text.split(str(path))) > 1:
                name = path.name.partition("-")[2]
                return name.join(self.by_name(part, reword) for part in parts)
        return reword(text)
