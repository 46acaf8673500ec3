"""The larger US places, from GeoNames. `scripts/build_cities.py` makes the table."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

from scrape_yp.places.zips import letters

TABLE = Path(__file__).with_name("cities.tsv")
FLOOR = 15_000  # the table has no place with fewer people
POSTAL_NAMES = {
    "New York City": "New York",
    "The Bronx": "Bronx",
    "Lexington-Fayette": "Lexington",
    "City of Milford (balance)": "Milford",
}


@dataclass(frozen=True, slots=True)
class City:
    name: str
    state: str
    population: int


@cache
def everywhere() -> list[City]:
    """Every city, by state and then largest first."""
    lines = TABLE.read_text(encoding="utf-8").splitlines()
    rows = (line.split("\t") for line in lines if not line.startswith("#"))
    return [City(name, state, int(population)) for name, state, population in rows]


def all_called(name: str) -> list[City]:
    """The cities with this name, largest first."""
    return _by_letters().get(letters(name), [])


def called(name: str, state: str) -> City | None:
    return next((city for city in all_called(name) if city.state == state), None)


@cache
def _by_letters() -> dict[str, list[City]]:
    index: dict[str, list[City]] = {}
    for city in sorted(everywhere(), key=lambda city: -city.population):
        index.setdefault(letters(city.name), []).append(city)
    return index | {letters(alias): index[letters(name)] for alias, name in POSTAL_NAMES.items()}
