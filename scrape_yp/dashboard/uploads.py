"""Files that the page has sent."""

import hashlib
import re
import shutil
from pathlib import Path

from scrape_yp.app import enrich
from scrape_yp.errors import InputError
from scrape_yp.system import atomic_file, owner_only
from scrape_yp.system.storage_errors import explained

MAX_BYTES = 20_000_000
KEPT = 20


class Uploads:
    """Uploaded files. The latest few are kept until the dashboard stops."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._paths: dict[str, Path] = {}

    def add(self, name: str, content: bytes) -> str:
        """Store a file and return its id, which ends in the file's name."""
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


class OwnLists:
    """The uploads that a job adds e-mail addresses to. They last as long as that job does."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder.resolve()

    def keep(self, upload: str) -> tuple[str, str]:
        """Copy an upload into the data folder. Returns its path there, and one for the output."""
        path = self._folder.joinpath(*Path(upload).parts[-2:])
        with explained(path):
            owner_only.make_folder(path.parent)
            with atomic_file.replacing(path) as draft:
                shutil.copyfile(upload, draft)
        return str(path), str(path.with_name(enrich.name_for_copy(path)))

    def remove(self, path: str) -> None:
        """Delete a kept upload. A file of the user's own, which a command named, is left alone."""
        if (folder := Path(path).parent).parent == self._folder:
            shutil.rmtree(folder, ignore_errors=True)
