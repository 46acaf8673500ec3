"""The web address in a cell, or behind it."""

import re
from collections.abc import Sequence
from urllib.parse import urlsplit

from scrape_yp.leads.cleaning import canonical_url
from scrape_yp.leads.websites import has_known_suffix, site_of
from scrape_yp.sheets.table import TableRow, column_of
from scrape_yp.words import tidy

# The first of several addresses, without any remark after it. A path may have commas in it.
_FIRST_ADDRESS = re.compile(
    r"""[<("'\[]*(?P<scheme>https?:[/\\]{2})?"""
    r"(?P<rest>[\w-]+(?:\.[\w-]+)+\.?(?::\d+)?(?:[/\\?#][^\s<>\"]*|(?=[\s,;|>)\"'\]]|$)))",
    re.IGNORECASE,
)
_IP_ADDRESS = re.compile(r"\d{1,3}(?:\.\d{1,3}){3}")
_PIECE = r'"((?:[^"]|"")*)"|\$?([A-Z]{1,3})\$?(\d+)'
_HYPERLINK = re.compile(rf"=\s*HYPERLINK\(((?:\s*+(?:{_PIECE})\s*+&?)+)[,;)]", re.IGNORECASE)


def address_in(text: str) -> str | None:
    """The web address that `text` begins with. Neither joe@gmail.com nor St.Louis is one."""
    if "." not in text or not (first := _FIRST_ADDRESS.match(tidy(text) or "")):
        return None
    url = canonical_url((first["scheme"] or "http://") + first["rest"].rstrip(",;"))
    if url is None or first["scheme"]:
        return url
    host = urlsplit(url).hostname or ""
    is_a_server = _IP_ADDRESS.fullmatch(host) and ":" in first["rest"]  # not a dotted phone
    return url if is_a_server or has_known_suffix(host) else None


def address_at(row: TableRow, column: int) -> str | None:
    """The URL in a cell, or the link behind it.

    If they are on different sites the visible one wins, since typing over a cell leaves its old
    link.
    """
    shown, behind = address_in(row.cell(column)), address_in(row.links.get(column, ""))
    if shown and behind and site_of(shown) != site_of(behind):
        return shown
    return behind or shown


def link_in_formula(formula: str, number: int, cells: Sequence[str]) -> str | None:
    """Where a HYPERLINK in row `number` leads, if that is made of text and cells of the row."""
    if not (call := _HYPERLINK.match(formula)):
        return None
    link = ""
    for text, letters, row in re.findall(_PIECE, call[1], re.IGNORECASE):
        if not letters:
            link += text.replace('""', '"')
        elif int(row) == number and (column := column_of(letters.upper())) < len(cells):
            link += cells[column]
        else:
            return None
    return link or None
