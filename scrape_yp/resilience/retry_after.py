"""The Retry-After header, in both its forms."""

import re
from collections.abc import Mapping
from datetime import UTC
from email.utils import parsedate_to_datetime

LONGEST = 366 * 86400.0

# Commas part the values of a repeated header, but one also follows the weekday of a date.
_VALUE = re.compile(r"(?:\s*(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,)?[^,]+", re.IGNORECASE)


def seconds_asked(headers: Mapping[str, str], now: float, default: float) -> float | None:
    """The longest wait that a response asks for: None with no header, `default` for junk."""
    header = headers.get("retry-after", "").strip()
    if not header:
        return None
    # A date is measured on the server's own clock where it gives one, since ours may be wrong.
    now = _timestamp(headers.get("date", "")) or now
    values = filter(None, map(str.strip, _VALUE.findall(header)))
    return max((_seconds(value, now, default) for value in values), default=default)


def _seconds(value: str, now: float, default: float) -> float:
    if re.fullmatch(r"\d+", value, re.ASCII):
        return min(float(value), LONGEST)
    if re.fullmatch(r"\d*\.\d+", value, re.ASCII):  # not allowed, but never wait less than it says
        return min(max(float(value), default), LONGEST)
    until = _timestamp(value)
    return min(until - now, LONGEST) if until is not None and until > now else default


def _timestamp(text: str) -> float | None:
    try:
        moment = parsedate_to_datetime(text)
        return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()
    except (ValueError, OverflowError):
        return None
