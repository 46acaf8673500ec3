"""Places as people type them."""

import re
from dataclasses import dataclass

from scrape_yp.errors import InputError
from scrape_yp.leads import states
from scrape_yp.yellowpages.urls import slug

_LONGEST_STATE_NAME = 3  # words
_ABBREVIATIONS = {"st": "Saint", "ste": "Sainte", "ft": "Fort", "mt": "Mount"}


@dataclass(frozen=True, slots=True)
class Place:
    city: str
    state: str

    def __str__(self) -> str:
        return f"{self.city}, {self.state}"


def parse_place(text: str) -> Place:
    words = re.findall(r"[^\s,]+", text)
    for length in range(min(_LONGEST_STATE_NAME, len(words) - 1), 0, -1):
        state, city = states.code_of(" ".join(words[-length:])), " ".join(words[:-length])
        if state and slug(city):
            return Place(spelled_out(city), state)
    raise InputError(f'"{text}" needs a city and its state, such as "Austin, TX".')


def spelled_out(city: str) -> str:
    """The site is reported to know St. Louis only as Saint Louis."""
    if city.islower() or city.isupper():
        city = re.sub(r"[^\s-]+", lambda word: word[0].capitalize(), city)
    short = rf"\b({'|'.join(_ABBREVIATIONS)})(?:\.\s*|[\s-]+)(?=\w)"
    return re.sub(short, lambda m: f"{_ABBREVIATIONS[m[1].lower()]} ", city, flags=re.IGNORECASE)
