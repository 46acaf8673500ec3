"""Whether a business is a branch of a brand. `scripts/build_brands.py` makes the table."""

import gzip
import re
from collections.abc import Container, Iterator
from functools import cache
from itertools import accumulate
from pathlib import Path

from scrape_yp.leads.business_names import words_of
from scrape_yp.places import zips

TABLE = Path(__file__).with_name("brands.tsv.gz")

# A domain is taken for a chain's when its stored businesses have street addresses in this many
# states or towns.
STATES, TOWNS = 3, 6

_BRANCH = re.compile(r"(?i) (?:of|at|by|in|-|\u2013) | ?[#:(|]| (?:store |no\.? )?\d+$")
_SIDES = re.compile(r"(?i)\b((north|south)?(east|west)?|central|greater|downtown) | county$")


def is_chain(name: str, state: str | None, domain: str | None, widespread: Container[str]) -> bool:
    """`widespread` holds the domains that the stored data shows to be chains'."""
    if domain and (is_a_brands_domain(domain) or domain in widespread):
        return True
    for key in _brand_keys(name, state):
        is_there = not (states := _table()["name"][key]) or (state or "?") in states
        # An unrelated business of the same name has a website that is not named after the brand.
        if is_there and (not domain or key[:8] in domain.replace("-", "").replace("and", "")):
            return True
    return False


def is_a_brands_domain(domain: str) -> bool:
    return domain in _table()["domain"]


def _brand_keys(name: str, state: str | None) -> Iterator[str]:
    """The brands that match the whole name, or the part of it before a branch's name.

    After a brand of only one word, the branch's name must be a town or a number.
    """
    brands, beginnings = _table()["name"], list(accumulate(words_of(name)))
    if brands.keys().isdisjoint(beginnings):  # as for nearly all
        return
    if beginnings[-1] in brands:
        yield beginnings[-1]
    brand, *branch = _BRANCH.split(name, 1)
    if branch and (key := key_of(brand)) in brands:
        place = _SIDES.sub("", branch[0]).strip(" )")
        is_a_place = not place.strip("0123456789") or zips.gazetteer(state or "").zips_of(place)
        if is_a_place or len(words_of(brand)) > 1:
            yield key


def key_of(name: str) -> str:
    return "".join(words_of(name))


@cache
def _table() -> dict[str, dict[str, str]]:
    """Brands' names and domains.

    Each name maps to the states where it is a brand, or "" for all.
    """
    table: dict[str, dict[str, str]] = {"name": {}, "domain": {}}
    for line in gzip.decompress(TABLE.read_bytes()).decode().splitlines():
        kind, key, *states = line.split("\t")
        table[kind][key] = "".join(states)
    return table
