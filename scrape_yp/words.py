"""Text, numbers, times and addresses as people should read them."""

import re
import time
import unicodedata
from collections.abc import Sequence
from functools import lru_cache

from scrape_yp.errors import InputError

MAX_NAME = 200
MAX_TEXT = 4000

# Control characters could drive a terminal, and the direction marks could disguise a value.
_UNPRINTABLE = re.compile(
    "[\x00-\x08\x0e-\x1f\x7f-\x9f\u200b\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufeff\ufffe\uffff]"
)
_MARKS = re.compile("['`\u2018\u2019\u02bb\u0300-\u036f]")
_WORD = re.compile("[a-z0-9]+")


def tidy(value: object) -> str | None:
    """One line of printable text, or None if that leaves nothing."""
    if not isinstance(value, str):
        return None
    if not value.isprintable() or "  " in value:
        value = " ".join(_UNPRINTABLE.sub("", value).split())
    return value.strip()[:MAX_TEXT] or None


@lru_cache(maxsize=100_000)
def slug(text: str) -> str:
    return "-".join(plain_words(text))


def plain_words(text: str) -> list[str]:
    """The words in lower case, without accents or apostrophes. Other punctuation splits them."""
    return _WORD.findall(_MARKS.sub("", unicodedata.normalize("NFKD", text)).lower())


def stem(word: str) -> str:
    """A word without its ending, so that "roofers" and "roofing" both give "roof"."""
    return re.sub(r"(?<=...)(ers?|ing|ians?|ists?|istry|ies|ry|y|al|es?|s)$", "", word)


def counted(number: int, singular: str, plural: str = "") -> str:
    return f"{number:,} {singular if number == 1 else plural or singular + 's'}"


def listed(
    names: Sequence[str], most: int | None = None, gap: str = ", ", joint: str = "and"
) -> str:
    """Such as "a, b and c" or, with more than `most` of them, "a, b and 7 more"."""
    if most and len(names) > most:
        names = [*names[: most - 1], f"{len(names) - most + 1:,} more"]
    return f" {joint} ".join(filter(None, [gap.join(names[:-1]), *names[-1:]]))


def duration(seconds: float) -> str:
    if seconds < 10:
        return f"{round(seconds, 1):g} s"
    if seconds < 120:
        return f"{seconds:.0f} s"
    if seconds < 7200:
        return f"{seconds / 60:.0f} min"
    if seconds < 172800:
        return f"{round(seconds / 3600, 1):g} h"
    return f"{round(seconds / 86400, 1):,g} days"


def moment(timestamp: float) -> str:
    text = time.strftime("%Y-%m-%d %H:%M", time.gmtime(max(timestamp, 0)))
    return text.removesuffix(" 00:00")


def redacted(text: str) -> str:
    """`text` without the user name and password of any URL in it."""
    return re.sub(r"(?<=password=)[^&\s]+", "***", re.sub(r"(?<=://)\S*@", "***@", text))


def printable(text: str) -> str:
    """`text`, with escapes for the bytes of any file name in it that is not UTF-8."""
    return text.encode(errors="backslashreplace").decode()


def checked_text(text: str, what: str) -> str:
    """Tidy a category or a place that a user typed, or raise if it cannot be used."""
    name = tidy(text) or ""
    if "\x1b" in text:
        raise InputError(f'The {what} "{name[:40]}" has terminal codes in it. Type it again.')
    if len(name) > MAX_NAME:
        raise InputError(f'The {what} "{name[:40]}..." is over {MAX_NAME} characters. Shorten it.')
    if not slug(name):
        raise InputError(
            f'The {what} "{name}" has no Latin letters or digits. Write it in English.'
        )
    return name
