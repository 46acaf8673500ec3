"""Getting plain, bounded values out of scraped text and embedded JSON."""

import json
import re
from collections.abc import Callable, Iterable
from typing import Any

import msgspec

from scrape_yp.words import tidy

MAX_ITEMS = 100

_NUMBER = re.compile(r"-?\d[\d,]{0,11}(?:\.\d+)?", re.ASCII)
_JSON_READERS: tuple[Callable[[str], Any], ...] = (
    msgspec.json.decode,  # quick
    json.JSONDecoder(strict=False).decode,  # forgiving
)


def distinct(values: Iterable[object]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, map(tidy, values))))[:MAX_ITEMS] if values else ()


def number(value: object, low: float, high: float) -> float | None:
    """The first number in `value`, if it lies in the range."""
    if not isinstance(value, (str, int, float)) or not (match := _NUMBER.search(str(value))):
        return None
    found = float(match[0].replace(",", ""))
    return found if low <= found <= high else None


def count(value: object) -> int | None:
    found = None if value is None else number(value, 0, 1e9)
    return None if found is None else int(found)


def loose_json(source: str | None) -> Any:
    """The parsed value, or None if `source` is not JSON. Raw control characters are accepted."""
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


def unmasked_email(digits: str) -> str:
    """Decode an e-mail address that Cloudflare has hidden: hex bytes, XORed with the first one."""
    try:
        key, *masked = bytes.fromhex(digits)
    except ValueError:
        return ""
    return bytes(byte ^ key for byte in masked).decode(errors="replace")
