"""The larger US places, from GeoNames. `scripts/build_cities.py` makes the table."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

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
    """By state, and largest first."""
    lines = TABLE.read_text(encoding="utf-8").splitlines()
    rows = (line.split("\t") for line in lines if not line.startswith("#"))
    return [City(name, state, int(population)) for name, state, population in rows]
