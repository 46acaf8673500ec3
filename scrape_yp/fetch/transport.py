"""What the two HTTP libraries have in common."""

import os
import ssl
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Protocol

from msgspec import Struct

from scrape_yp import __version__
from scrape_yp.errors import InputError
from scrape_yp.resilience.errors import FetchError

USER_AGENT = f"scrape-yp/{__version__}"

_BUNDLE_VARIABLES = ("REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE", "SSL_CERT_FILE")


class Response(Struct, frozen=True):
    status: int
    headers: Mapping[str, str]  # names in lower case; values as Latin-1, so no byte is lost
    body: bytes  # decompressed
    failure: FetchError | None = None  # why `body` is only a beginning


class Transport(Protocol):
    def get(self, url: str, proxy: str | None, headers: Mapping[str, str], limit: int) -> Response:
        """Send one request, following no redirect and ignoring proxies in the environment.

        Raises a `FetchError` if no status arrives. A status and its headers count whatever
        follows them, so trouble after that is the response's `failure`: a body that breaks off,
        outlasts `request_timeout`, or passes `limit` bytes. Reading stops just past the limit.
        """


def header_table(lines: Iterable[tuple[str, str]]) -> dict[str, str]:
    """Headers by lower-case name. Of a repeated header, only the first value is kept.

    Retry-After and Content-Encoding keep all their values, joined by commas.
    """
    table: dict[str, str] = {}
    for name, padded in lines:
        key, value = name.lower(), padded.strip(" \t\r")  # a bare strip would take \xa0 from à
        if key not in table:
            table[key] = value
        elif key in ("retry-after", "content-encoding"):
            table[key] += f", {value}"
    return table


def ca_bundle() -> str | None:
    """The file of trusted certificates that the environment names, if it names one."""
    variable = _bundle_variable()
    return os.environ[variable] if variable else None


def check_ca_bundle() -> None:
    """Refuse a bundle that cannot be read. This is slow, so a command does it, not each worker."""
    if variable := _bundle_variable():
        try:
            ssl.create_default_context(cafile=os.environ[variable])
        except OSError:
            raise InputError(
                f"{variable} names {os.environ[variable]}, which is not a file of PEM "
                "certificates. Correct it, or unset it."
            ) from None


def _bundle_variable() -> str | None:
    """The first variable that names a file. Like OpenSSL, we ignore one whose file is missing."""
    named = (name for name in _BUNDLE_VARIABLES if Path(os.environ.get(name, "")).is_file())
    return next(named, None)
