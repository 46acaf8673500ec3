"""Places as people type them."""

import re
from dataclasses import dataclass, field, replace
from functools import cache, lru_cache

from scrape_yp.errors import InputError
from scrape_yp.targets import cities, states
from scrape_yp.words import slug

_LONGEST_STATE_NAME = 3  # words
_ABBREVIATIONS = {"st": "Saint", "ste": "Sainte", "ft": "Fort", "mt": "Mount"}
_SHORT_WORD = re.compile(rf"\b({'|'.join(_ABBREVIATIONS)})(?:\.\s*|[\s-]+)(?=\w)", re.IGNORECASE)
# A spreadsheet drops leading zeros, and may add ".0".
_ZIP = re.compile(r"(\d{3,5})(?:[- ]\d{4}|\.0+)?|(\d{4,5})\d{4}", re.ASCII)
_ZIP_AND_COUNTRY = re.compile(
    r"([, ]+\d{5}(-\d{4})?)?([, ]+(u\.?s\.?(a\.?)?|united states( of america)?))?$", re.IGNORECASE
)
# "Port Washington" is not a town called Port in Washington.
_HALF_A_NAME = {
    "port",
    "fort",
    "ft",
    "mount",
    "mt",
    "lake",
    "new",
    "north",
    "south",
    "east",
    "west",
}
_WELL_KNOWN = 100_000  # people


@dataclass(frozen=True, slots=True)
class Place:
    city: str
    state: str
    inferred_from: str | None = field(default=None, compare=False)  # to be shown to the user

    def __str__(self) -> str:
        return f"{self.city}, {self.state}"


@lru_cache(maxsize=100_000)
def parse_place(text: str) -> Place:
    """A city with its state, a ZIP code, or a large city whose name no other has."""
    text = text.strip(" ,")
    if digits := _ZIP.fullmatch(text):
        return _place_of_zip((digits[1] or digits[2]).zfill(5))
    name = _ZIP_AND_COUNTRY.sub("", text)
    return _city_and_state(name) or _only_city_called(name)


def state_code(text: str) -> str:
    if code := states.code_of(text):
        return code
    raise InputError(f'"{text}" is not a US state. Give its name or its two letters, such as TX.')


def places_in(state: str, min_population: int) -> list[Place]:
    if min_population < cities.FLOOR:
        raise InputError(
            f"--min-population cannot be below {cities.FLOOR:,}: the table of cities stops there. "
            "List smaller towns in a file, and give it with --targets."
        )
    large = (city for city in cities.everywhere() if city.population >= min_population)
    if places := [Place(_spelled_out(city.name), state) for city in large if city.state == state]:
        return places
    raise InputError(
        f"The table has no city of {min_population:,} people in {states.NAMES[state]}. Lower "
        "--min-population, or name the towns with -l."
    )


def _city_and_state(text: str) -> Place | None:
    words = list(re.finditer(r"[^\s,]+", text))
    for word in words[1:][-_LONGEST_STATE_NAME:]:
        before, state = text[: word.start()], states.code_of(text[word.start() :])
        city = before.strip(" ,")
        if not state or ("," not in before and slug(city) in _HALF_A_NAME):
            continue
        if not re.search("[a-z]", slug(city)):
            raise InputError(f'The city in "{text}" has no Latin letters. Write it in English.')
        if re.search(r"[,;|]|^\d+ ", city):
            raise InputError(f'"{text}" is not one city and its state, such as "Austin, TX".')
        return _usual(city, state)
    return None


def _only_city_called(text: str) -> Place:
    matches = _cities_by_letters().get(_letters(text), [])
    if len(matches) == 1 and matches[0].population >= _WELL_KNOWN:
        return Place(_spelled_out(matches[0].name), matches[0].state, inferred_from=f'"{text}"')
    if matches:
        options = " or ".join(f'"{city.name}, {city.state}"' for city in matches[:3])
        raise InputError(f'Which state is "{text}" in? Write it as {options}.')
    if code := states.code_of(text):
        raise InputError(f'"{text}" is a whole state. Name a city, or use --state {code}.')
    raise InputError(f'"{text}" needs its state, as in "Austin, TX", or a ZIP code in its place.')


def _place_of_zip(code: str) -> Place:
    import zipcodes  # its table takes 60 MB

    for entry in zipcodes.matching(code):
        if entry["state"] in states.NAMES:
            return replace(_usual(entry["city"], entry["state"]), inferred_from=f"ZIP {code}")
    raise InputError(f"{code} is not the ZIP code of a US town. Check it, or name the city.")


def _usual(city: str, state: str) -> Place:
    """One spelling for each city. The post office writes Mc Lean and O Fallon, for instance."""
    known = (c.name for c in _cities_by_letters().get(_letters(city), []) if c.state == state)
    joined = re.sub(r"(?i)\b(?:(mc)|(o)) (?=\w)", lambda word: word[1] or f"{word[2]}'", city)
    return Place(_spelled_out(next(known, joined)), state)


def _letters(city: str) -> str:
    return slug(_spelled_out(city)).replace("-", "")


def _spelled_out(city: str) -> str:
    """The site is reported to know St. Louis only as Saint Louis."""
    if city.islower() or city.isupper():
        city = re.sub(r"[^\s-]+", lambda word: word[0].capitalize(), city)
    return _SHORT_WORD.sub(lambda short: f"{_ABBREVIATIONS[short[1].casefold()]} ", city)


@cache
def _cities_by_letters() -> dict[str, list[cities.City]]:
    index: dict[str, list[cities.City]] = {}
    for city in sorted(cities.everywhere(), key=lambda city: -city.population):
        index.setdefault(_letters(city.name), []).append(city)
    for alias, name in cities.POSTAL_NAMES.items():
        index[_letters(alias)] = index[_letters(name)]
    return index
