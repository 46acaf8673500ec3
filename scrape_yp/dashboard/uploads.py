"""Files that the page has sent. They last as long as the dashboard does."""

import hashlib
import re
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
        digest = hashlib.sha256(content).hexdigest()[:12]
        id_, path = f"{digest}-{name}", self._folder / digest / name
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
