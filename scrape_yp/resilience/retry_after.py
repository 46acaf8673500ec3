"""The Retry-After header, in both its forms."""

import re
from collections.abc import Mapping
from datetime import UTC
from email.utils import parsedate_to_datetime

LONGEST = 366 * 86400.0


def seconds_asked(headers: Mapping[str, str], now: float, default: float) -> float | None:
    """The wait that a response asks for: None with no header, `default` if it is junk."""
    value = headers.get("retry-after", "").strip()
    if not value:
        return None
    if re.fullmatch(r"\d+", value, re.ASCII):
        return min(float(value), LONGEST)
    if re.fullmatch(r"\d*\.\d+", value, re.ASCII):  # not allowed, but never wait less than it says
        return min(max(float(value), default), LONGEST)
    until = _timestamp(value)
    if until is None:
        return default
    # Measured on the server's own clock where it gives one, since ours may be wrong.
    wait = until - (_timestamp(headers.get("date", "")) or now)
    return min(wait, LONGEST) if wait > 0 else default


def _timestamp(text: str) -> float | None:
    try:
        moment = parsedate_to_datetime(text)
        return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()
    except (ValueError, OverflowError):
        return None
