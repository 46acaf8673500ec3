"""Finding businesses by words, however either side has spelt them."""

import operator
import re
import unicodedata
from collections.abc import Mapping
from functools import reduce
from typing import Any

from peewee import fn

from scrape_yp.db.engine.dialect import has_letters
from scrape_yp.db.lists import in_area
from scrape_yp.db.models import CompanyRow, Sighting, Target
from scrape_yp.places.areas import Area
from scrape_yp.places.place_names import Place, split_off_state, town
from scrape_yp.places.zips import ABBREVIATIONS
from scrape_yp.words import stem

_SEARCHED = (
    "name", "categories", "street", "city", "state", "zip", "service_area", "phone",
    "extra_phones", "website", "emails",
)  # fmt: skip
_LONGEST_TOWN = 4  # words
_IGNORED = "'\u2019."
_SAME = [*ABBREVIATIONS.items(), ("&", "and")]
_PHONE = re.compile(r"\+?[\d(). -]*\d[\d(). -]*")


def _plain(letter: str) -> str:
    return unicodedata.normalize("NFD", letter)[0].lower()


_ACCENTED = [letter for letter in map(chr, range(0xC0, 0x180)) if _plain(letter).isascii()]


def all_of(text: str, synonyms: Mapping[str, str]) -> Any:
    """A condition that a business matches every word of `text`.

    If the text ends in a town and a state, that must be the business's own town, or the one that it
    serves.
    """
    rest, place = _split_off_place(text)
    if place is None:
        return _all_words(text, synonyms)
    serves = has_letters(
        fn.COALESCE(CompanyRow.service_area, "").concat(" "),
        "".join(map(_any_case, f"{place.city} ")),
    ) & (fn.COALESCE(CompanyRow.state, place.state) == place.state)
    is_there = in_area.is_located_in(Area("", towns=((place.city, place.state),))) | serves
    found = is_there & _all_words(rest, synonyms) if rest else is_there
    # Without a comma, it may be a name, as "Denver Co" is.
    return found if "," in text else found | CompanyRow.name.contains(text)


def _split_off_place(text: str) -> tuple[str, Place | None]:
    if parts := split_off_state(text):
        words, state = parts[0].split(), parts[1]
        for start in range(max(len(words) - _LONGEST_TOWN, 0), len(words)):
            if (place := town(" ".join(words[start:]), state)).is_known:
                return re.sub(r"(?i)(^| )(in|near)$", "", " ".join(words[:start]).strip(",")), place
    return text, None


def _all_words(text: str, synonyms: Mapping[str, str]) -> Any:
    """Each word must be in its name, categories, street address or contacts, or be its trade."""
    words = re.sub(f"[{_IGNORED}]", "", unicodedata.normalize("NFC", text))
    each = re.findall(r"[^\s,;()\[\]\\^/+-]+", words) or [" "]
    anywhere = reduce(operator.and_, (_has(word) | _is_its_trade(word, synonyms) for word in each))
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
    return reduce(operator.or_, (has_letters(row, each) for each in patterns))


def _is_its_trade(word: str, synonyms: Mapping[str, str]) -> Any:
    """Whether a word names its trade, as "roofing" does if it is listed or found under Roofers."""
    stems = dict.fromkeys(map(stem, (word.lower(), *synonyms.get(word.lower(), "").split()[:1])))
    patterns = ["".join(map(_any_case, each)) for each in stems]

    def is_in(names: Any) -> Any:
        return reduce(operator.or_, (has_letters(_bare(names), each) for each in patterns))

    found_by = (
        Sighting.select(Sighting.ypid)
        .join(Target, on=Target.id == Sighting.target_id)
        .where(Sighting.ypid == CompanyRow.ypid, is_in(Target.category))
    )
    return is_in(fn.COALESCE(CompanyRow.categories, "")) | fn.EXISTS(found_by)


def _bare(text: Any) -> Any:
    return reduce(lambda rest, mark: fn.REPLACE(rest, mark, ""), _IGNORED, text)


def _any_case(letter: str) -> str:
    """A character class for a letter in either case, with any accent. No database folds those."""
    plain = _plain(letter)
    accented = (each for each in _ACCENTED if _plain(each) == plain)
    return "[" + "".join(sorted({letter, plain, plain.upper()[0], *accented})) + "]"
