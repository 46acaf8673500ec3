"""Street addresses, read so that the ways in which people write one of them compare as equal."""

import re
from itertools import takewhile
from typing import NamedTuple

from scrape_yp.words import plain_words

_KINDS = {
    "street": "st", "str": "st", "avenue": "ave", "av": "ave", "road": "rd", "drive": "dr",
    "boulevard": "blvd", "lane": "ln", "court": "ct", "place": "pl", "parkway": "pkwy",
    "pky": "pkwy", "highway": "hwy", "freeway": "fwy", "expressway": "expy", "circle": "cir",
    "trail": "trl", "terrace": "ter", "square": "sq", "plaza": "plz", "turnpike": "tpke",
    "alley": "aly", "crossing": "xing", "cove": "cv", "bypass": "byp", "wy": "way", "loop": "loop",
    "pike": "pike",
}  # fmt: skip
_SIDES = {
    "north": "n", "south": "s", "east": "e", "west": "w", "northeast": "ne", "northwest": "nw",
    "southeast": "se", "southwest": "sw",
}  # fmt: skip
_ORDINALS = {
    "first": "1st", "second": "2nd", "third": "3rd", "fourth": "4th", "fifth": "5th",
    "sixth": "6th", "seventh": "7th", "eighth": "8th", "ninth": "9th", "tenth": "10th",
    "eleventh": "11th", "twelfth": "12th", "thirteenth": "13th", "fourteenth": "14th",
    "fifteenth": "15th", "sixteenth": "16th", "seventeenth": "17th", "eighteenth": "18th",
    "nineteenth": "19th", "twentieth": "20th", "thirtieth": "30th", "fortieth": "40th",
    "fiftieth": "50th", "sixtieth": "60th", "seventieth": "70th", "eightieth": "80th",
    "ninetieth": "90th",
}  # fmt: skip
ABBREVIATIONS = _KINDS | _SIDES | _ORDINALS | {
    "saint": "st", "mount": "mt", "fort": "ft", "center": "ctr", "centre": "ctr", "creek": "crk",
    "mountain": "mtn", "heights": "hts", "valley": "vly", "point": "pt", "springs": "spgs",
}  # fmt: skip

_ONES = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_TENS = ("twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety")
_UNITS = "ste|suite|suites|unit|apt|bldg|building|fl|flr|floor|rm|room|spc|pmb|lot|dept|office"

_LEADING_UNIT = re.compile(rf"^(?:(?:{_UNITS}) |# ?)#?\S+ (?:- )?(?=\d)")
_NUMBER = re.compile(  # 741A, 100-102, 37-12, 100 1/2, One, and Wisconsin's N56W1234
    rf"(\d+|{'|'.join(_ONES)}|[nsew]\d+ ?[nsew]\d+)(?:-(\d+))?(?:-?[a-z]| 1/2)? (?=\S)"
)
_UNIT = re.compile(rf" (?:\d+(?:st|nd|rd|th) (?:fl|flr|floor)|{_UNITS})\b.*")
_TENS_AND_ONES = re.compile(rf"\b({'|'.join(_TENS)}) (?=\d(?:st|nd|rd|th)\b)")
_HIGHWAY = re.compile(  # US Hwy 6, County Road 6, Farm to Market Rd 6, I-6, TX-6
    r"(?:(?:[a-z]{1,2}|hwy|route|rte|interstate|state|county|farm|market|loop)(?: |(?=\d)))+(\d+)"
)
_KING = re.compile(r"\b(?:dr |rev )*(?:martin l(?:uther)? king|m ?l ?k(?:ing)?)(?: jr)?\b")
_ORDINAL_ENDING = re.compile(r"(?<=\d)(?:st|nd|rd| ?th)\b")
_IS_KIND, _IS_SIDE = frozenset(_KINDS.values()), frozenset(_SIDES.values())


class Street(NamedTuple):
    """`30 W 26th St` has the number 30, the name 26, the kind st and the side w."""

    number: str
    name: str
    kinds: frozenset[str]
    sides: frozenset[str]

    def is_same(self, other: "Street") -> bool:
        """People leave out the kind or the side, but St is not Ave, and North is not South."""
        return (
            (self.number, self.name) == (other.number, other.name)
            and _agree(self.kinds, other.kinds)
            and _agree(self.sides, other.sides)
        )

    def may_be_mistaken_for(self, other: "Street") -> bool:
        """Whether the two may differ only by a misspelling, Rd for Dr, or a highway's name."""
        if self.number != other.number or not _agree(self.sides, other.sides):
            return False
        if self.name.isdigit() and other.name.isdigit():  # 5th St, 6th St and 5th Ave all exist
            return self.is_same(other)
        short, long = sorted((self.name, other.name), key=len)
        return short[0] == long[0] or short in long or "hwy" in self.kinds | other.kinds


def parse(address: str | None) -> Street | None:
    """The parts of a street address, or None if it has no house number, as with a post box."""
    number, *words = street_words(address) or [""]
    sides: set[str] = set()
    while len(words) > 1 and words[0] in _IS_SIDE and not _is_only_an_ending(words[1:]):
        sides.update(words.pop(0))
    if not words:
        return None
    text = _KING.sub("mlk", " ".join(words))
    if highway := _HIGHWAY.match(text):
        name, ending = [highway[1]], ["hwy", *text[highway.end() :].split()]
    else:
        name, ending = _name_and_ending(_ORDINAL_ENDING.sub("", text).split())
    ending = list(takewhile(lambda word: word in _IS_KIND or word in _IS_SIDE, ending))
    sides.update(*_IS_SIDE.intersection(ending))
    return Street(number, "".join(name), _IS_KIND.intersection(ending), frozenset(sides))


def street_words(address: str | None) -> list[str]:
    """The house number and the street, abbreviated, without a building's name or a suite."""
    text = " ".join((address or "")[:200].lower().replace(".", " ").split())
    text = re.sub(r"^(\d+),", r"\1", text)
    parts = [_LEADING_UNIT.sub("", part.strip()) for part in text.split(",")]
    # One Lincoln Plaza is a building's name if another part has a number in digits.
    for part in sorted(parts, key=lambda part: not part[:1].isdigit()):
        if number := _NUMBER.match(part):
            return [_house_number(*number.groups()), *_without_suite(part[number.end() :])]
    return []


def _without_suite(text: str) -> list[str]:
    words = plain_words(re.split("[#(]", text)[0])
    street = " ".join(ABBREVIATIONS.get(word, word) for word in words)
    street = _TENS_AND_ONES.sub(lambda tens: str(_TENS.index(tens[1]) + 2), street)
    # A suite comes after a name, and a side is no name: the Fl of "W Fl 50" is not a floor.
    start = street.find(" ") + 1 if street.partition(" ")[0] in _IS_SIDE else 0
    return (street[:start] + _UNIT.sub("", street[start:])).split()


def _house_number(first: str, second: str | None) -> str:
    if first in _ONES:
        return str(_ONES.index(first) + 1)
    # 100-102 is a range, but in Queens 37-12 is one number, which is also written 3712.
    is_one_number = second and len(first) <= 2 and len(second) == 2
    return f"{first}{second}" if is_one_number else first.replace(" ", "")


def _name_and_ending(words: list[str]) -> tuple[list[str], list[str]]:
    """Split a street's words into its name and what follows, such as St or NW.

    The first word always belongs to the name, as in St Marks Pl. So does the E of Ave E.
    """
    start = 2 if words[0] in _IS_KIND and words[1:2] and words[1] not in _IS_KIND else 1
    for end in range(start, len(words)):
        is_a_suite = any(map(str.isdigit, words[end])) and not _IS_KIND.intersection(words[end:])
        if words[end] in _IS_KIND or is_a_suite or _IS_SIDE.issuperset(words[end:]):
            return words[:end], words[end:]
    return words, []


def _is_only_an_ending(words: list[str]) -> bool:
    """Whether the word before these is the name itself, as in North St, but not in N Ave A."""
    return words[0] in _IS_KIND and (len(words) == 1 or words[1] in ("ne", "nw", "se", "sw"))


def _agree(one: frozenset[str], other: frozenset[str]) -> bool:
    return one <= other or other <= one
