"""Finding businesses by words, however either side has spelt them."""

import operator
import re
import unicodedata
from functools import reduce
from typing import Any

from peewee import fn

from scrape_yp.db.engine.dialect import has_letters
from scrape_yp.db.models import CompanyRow, Sighting, Target
from scrape_yp.places.zips import ABBREVIATIONS

_SEARCHED = (
    "name", "categories", "street", "city", "state", "zip", "service_area", "phone",
    "extra_phones", "website", "emails",
)  # fmt: skip
_IGNORED = "'\u2019."
_SAME = [*ABBREVIATIONS.items(), ("&", "and")]
_PHONE = re.compile(r"\+?[\d(). -]*\d[\d(). -]*")


def _plain(letter: str) -> str:
    return unicodedata.normalize("NFD", letter)[0].lower()


_ACCENTED = [letter for letter in map(chr, range(0xC0, 0x180)) if _plain(letter).isascii()]


def all_of(text: str) -> Any:
    """Each word must be in its name, categories, address or contacts, or in what was crawled."""
    words = re.sub(f"[{_IGNORED}]", "", unicodedata.normalize("NFC", text))
    anywhere = reduce(operator.and_, map(_has, re.findall(r"[^\s,;()\[\]\\^/+-]+", words) or [" "]))
    if not _PHONE.fullmatch(text):
        return anywhere
    digits = re.sub(r"\D", "", text)
    as_phone = CompanyRow.phone.contains(digits) | CompanyRow.extra_phones.contains(digits)
    return as_phone if len(digits) > 9 else as_phone | anywhere


def _has(word: str) -> Any:
    spellings = next((same for same in _SAME if word.lower() in same), [word])
    patterns = ["".join(map(_any_case, spelling)) for spelling in sorted(spellings)]
    parts: Any = (fn.COALESCE(getattr(CompanyRow, name), "") for name in _SEARCHED)
    row = _bare(reduce(lambda text, part: text.concat(" ").concat(part), parts))
    found_by = (
        Sighting.select(Sighting.ypid)
        .join(Target, on=Target.id == Sighting.target_id)
        .where(Sighting.ypid == CompanyRow.ypid, has_letters(_bare(Target.category), patterns[0]))
    )
    return reduce(
        operator.or_, [*(has_letters(row, each) for each in patterns), fn.EXISTS(found_by)]
    )


def _bare(text: Any) -> Any:
    return reduce(lambda rest, mark: fn.REPLACE(rest, mark, ""), _IGNORED, text)


def _any_case(letter: str) -> str:
    """And with any accent. Neither database folds those by itself."""
    plain = _plain(letter)
    accented = (each for each in _ACCENTED if _plain(each) == plain)
    return "[" + "".join(sorted({letter, plain, plain.upper()[0], *accented})) + "]"
