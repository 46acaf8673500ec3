"""The dashboard's key, which keeps out the machine's other accounts."""

import secrets
from pathlib import Path

from scrape_yp.errors import InputError
from scrape_yp.system import owner_only
from scrape_yp.system.storage_errors import explained

FILE = "dashboard.key"
_FORWARDING_PAGE = "open-dashboard.html"
_SHORTEST = 20  # characters


def read_or_make(folder: Path) -> str:
    with explained(path := folder / FILE):
        owner_only.make_folder(folder)
        with open(path, "a+", encoding="ascii", errors="replace", opener=owner_only.opener) as file:
            if not file.tell():
                file.write(secrets.token_hex(24) + "\n")
            file.seek(0)
            key = file.readline(200).strip()
    if not (len(key) >= _SHORTEST and key.isascii() and key.isalnum()):
        raise InputError(f"{path} does not hold a usable key. Delete it, and a new one is made.")
    return key


def forwarding_page(folder: Path, url: str) -> str:
    """Write a private page that sends a browser on to `url`, and return the page's own address.

    A browser must not be started with the key, since other accounts can read its command line.
    """
    with explained(path := folder / _FORWARDING_PAGE):
        with open(path, "w", encoding="ascii", opener=owner_only.opener) as file:
            file.write(f'<meta http-equiv="refresh" content="0; url={url}">\n')
        return path.resolve().as_uri()
