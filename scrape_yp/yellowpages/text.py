"""Getting plain, bounded values out of bytes, markup and embedded JSON."""

import codecs
import json
import re
from collections.abc import Callable, Iterable
from typing import Any

import msgspec
from selectolax.lexbor import LexborHTMLParser, LexborNode

Node = LexborNode | LexborHTMLParser

MAX_TEXT = 4000
MAX_ITEMS = 100

# Control characters could drive a terminal, and the direction marks could disguise a value.
_UNPRINTABLE = re.compile(
    "[\x00-\x08\x0e-\x1f\x7f-\x9f\u200b\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufeff\ufffe\uffff]"
)
_NUMBER = re.compile(r"-?\d[\d,]{0,11}(?:\.\d+)?", re.ASCII)
_JSON_READERS: tuple[Callable[[str], Any], ...] = (
    msgspec.json.decode,  # quick
    json.JSONDecoder(strict=False).decode,  # forgiving
)


def _as_windows_1252(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


codecs.register_error("as_windows_1252", _as_windows_1252)


def as_utf8(body: bytes) -> bytes:
    """Valid UTF-8, with any stray bytes read as Windows-1252. Declared charsets are often wrong."""
    if body.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return body.decode("utf-16", "replace").encode()
    body = body.removeprefix(codecs.BOM_UTF8)
    try:
        body.decode()
    except UnicodeDecodeError:
        return body.decode("utf-8", "as_windows_1252").encode()
    return body


def tidy(value: object) -> str | None:
    """One line of printable text, or None if that leaves nothing."""
    if not isinstance(value, str):
        return None
    if not value.isprintable() or "  " in value:
        value = " ".join(_UNPRINTABLE.sub("", value).split())
    return value.strip()[:MAX_TEXT] or None


def distinct(values: Iterable[object]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, map(tidy, values))))[:MAX_ITEMS] if values else ()


def text_at(node: Node, selector: str, separator: str = "") -> str | None:
    found = node.css_first(selector)
    return tidy(found.text(separator=separator)) if found else None


def texts_at(node: Node, selector: str) -> tuple[str, ...]:
    return distinct([found.text() for found in node.css(selector)])


def attribute_at(node: Node, selector: str, name: str) -> str | None:
    found = node.css_first(selector)
    return found.attrs.get(name) if found else None


def number(value: object, low: float, high: float) -> float | None:
    """The first number in `value`, if it lies in the range."""
    if not isinstance(value, (str, int, float)) or not (match := _NUMBER.search(str(value))):
        return None
    found = float(match[0].replace(",", ""))
    return found if low <= found <= high else None


def count(value: object) -> int | None:
    found = number(value, 0, 1e9)
    return None if found is None else int(found)


def loose_json(source: str | None) -> Any:
    """The value, or None if `source` is not JSON. Raw control characters are let through."""
    if not source:
        return None
    for read in _JSON_READERS:
        try:
            return read(source)
        except (ValueError, RecursionError):
            continue
    return None


def table(value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def listed(value: object) -> list[Any]:
    return value if isinstance(value, list) else [] if value is None else [value]
