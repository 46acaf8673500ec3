"""Reading a link as a browser does, where Python's own functions read it differently."""

import re
from urllib.parse import unquote, urljoin

import idna

_UP_TO_THE_QUERY = re.compile(r"[^?#]*")
_SLASHES_BEFORE_A_HOST = re.compile(r"^(https?:)?/{2,}", re.IGNORECASE)
_WEB_SCHEME = re.compile(r"(https?:)/*", re.IGNORECASE)


def absolute(base: str, link: str) -> str:
    """Where `link` leads from the page at `base`. Raises `ValueError` if it is malformed."""
    link = _SLASHES_BEFORE_A_HOST.sub(r"\1//", with_forward_slashes(link.strip()))
    # In "https:joes.example", what follows is a host, unless the page has that scheme too.
    if (scheme := _WEB_SCHEME.match(link)) and not base.lower().startswith(scheme[1].lower()):
        link = f"{scheme[1]}//{link[scheme.end() :]}"
    return urljoin(base, link)


def with_forward_slashes(link: str) -> str:
    """To a browser a backslash is a slash, except in the query and the fragment."""
    return _UP_TO_THE_QUERY.sub(lambda start: start[0].replace("\\", "/"), link, count=1)


def ascii_host(host: str) -> str:
    """The host as DNS knows it. Raises `ValueError` if it has no such spelling.

    Browsers use IDNA 2008. Python's own codec is IDNA 2003, which takes straße.example for
    strasse.example, and that may be somebody else's domain.
    """
    host = unquote(host)
    return host.lower() if host.isascii() else idna.encode(host, uts46=True).decode()
