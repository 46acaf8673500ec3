"""The ZIP codes and their towns, spelled as the post office and the directory spell them.

`scripts/build_zips.py` makes the table from the `zipcodes` package. Using that package directly
would cost each process 60 MB.
"""

import gzip
import re
import sys
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

from scrape_yp.words import slug

TABLE = Path(__file__).with_name("zips.tsv.gz")

# The words that the name of a place may have either short or in full.
ABBREVIATIONS = {"st": "saint", "ste": "sainte", "ft": "fort", "mt": "mount"}
_SHORT_WORD = re.compile(rf"\b({'|'.join(ABBREVIATIONS)})(?:\.\s*|[\s-]+)(?=\w)", re.IGNORECASE)


class Zip(NamedTuple):
    code: str
    use: str  # "streets", "boxes", or "other": out of use, or one firm's alone
    town: str
    state: str
    county: str
    latitude: float
    longitude: float
    other_names: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Gazetteer:
    """One state's ZIPs, by the `letters` of each name that they go by."""

    towns: Mapping[str, list[Zip]]
    others: Mapping[str, list[Zip]]  # without the names that are towns

    def zips_of(self, name: str) -> list[Zip]:
        return self.towns.get(key := letters(name)) or self.others.get(key, [])

    def spelling(self, name: str) -> str | None:
        key = letters(name)
        names = (n for z in self.zips_of(name) for n in (z.town, *z.other_names))
        return next((known for known in names if letters(known) == key), None)


@cache
def in_state(state: str) -> list[Zip]:
    return [_parsed(line) for line in _lines_by_state().get(state, "").splitlines()]


def everywhere() -> list[Zip]:
    return [entry for state in _lines_by_state() for entry in in_state(state)]


def of_code(code: str | None) -> Zip | None:
    """The entry for a ZIP code or a ZIP+4, or None if it is unknown."""
    if code and (state := _states_by_code().get(code[:5])):
        return _by_code(state)[code[:5]]
    return None


def county_of(code: str | None) -> str | None:
    """A ZIP's county.

    Unlike `of_code`, this does not cache whole entries, which take 35 MB in all.
    """
    return _counties().get((code or "")[:5]) or None


@cache
def gazetteer(state: str) -> Gazetteer:
    towns: dict[str, list[Zip]] = {}
    others: dict[str, list[Zip]] = {}
    for entry in in_state(state):
        towns.setdefault(letters(entry.town), []).append(entry)
        for key in dict.fromkeys(map(letters, entry.other_names)):
            others.setdefault(key, []).append(entry)
    return Gazetteer(towns, {key: found for key, found in others.items() if key not in towns})


@lru_cache(maxsize=100_000)
def letters(name: str) -> str:
    """What all spellings of a name share: O'Fallon and O Fallon, St. Louis and Saint Louis."""
    return slug(spelled_out(name)).replace("-", "")


def spelled_out(name: str) -> str:
    return _SHORT_WORD.sub(lambda short: f"{ABBREVIATIONS[short[1].casefold()].title()} ", name)


@cache
def _lines_by_state() -> dict[str, str]:
    """The table's text for each state. In the file, a line such as @TX begins each state's part."""
    _credit, *parts = gzip.decompress(TABLE.read_bytes()).decode().split("\n@")
    return {part[:2]: part[3:] for part in parts}


@cache
def _states_by_code() -> dict[str, str]:
    parts = _lines_by_state().items()
    return {line[:5]: state for state, lines in parts for line in lines.splitlines()}


@cache
def _counties() -> dict[str, str]:
    lines = (line for part in _lines_by_state().values() for line in part.splitlines())
    fields = (line.split("\t", 5) for line in lines)
    return {code: sys.intern(county) for code, _, _, _, county, _ in fields}


@cache
def _by_code(state: str) -> dict[str, Zip]:
    return {entry.code: entry for entry in in_state(state)}


def _parsed(line: str) -> Zip:
    code, use, town, state, county, latitude, longitude, *others = line.split("\t")
    return Zip(code, use, town, state, county, float(latitude), float(longitude), tuple(others))
