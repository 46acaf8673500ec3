"""A database of its own for a drill or a test, on a server that may hold real data."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from urllib.parse import urlsplit

from scrape_yp import storage
from scrape_yp.errors import InputError
from scrape_yp.settings import Settings


@contextmanager
def scratch_database(server_url: str) -> Iterator[str]:
    """Yield the address of a new, empty database, and drop it afterwards."""
    if "dbname=" in server_url:  # it would win over the path, and lead to the real database
        raise InputError("Name the database in the path of --db: postgresql://user@host/name.")
    name = f"scrape_yp_scratch_{secrets.token_hex(4)}"
    with storage.attach_server(Settings(db=server_url), None) as server:
        server.create_database(name)
    try:
        url = urlsplit(server_url)  # whose `geturl` drops the // if there is no host
        yield f"{url.scheme}://{url.netloc}/{name}?{url.query}".removesuffix("?")
    finally:
        with storage.attach_server(Settings(db=server_url), None) as server:
            server.drop_database(name)
