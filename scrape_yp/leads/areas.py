"""A part of the map, and the ZIPs and towns that it comes to."""

import math
from dataclasses import dataclass
from functools import lru_cache

from scrape_yp.leads import zips
from scrape_yp.leads.zips import Zip

_EARTH = 3958.8  # its radius, in miles

Point = tuple[float, float]  # latitude, longitude
Named = tuple[str, str]  # a name and its state


@dataclass(frozen=True, slots=True)
class Area:
    """All of these together. Stored as JSON, so a field is never renamed."""

    name: str  # as it is shown: "within 30 miles of Dallas, TX"
    centre: Point | None = None
    miles: float = 0
    counties: tuple[Named, ...] = ()
    codes: tuple[str, ...] = ()
    towns: tuple[Named, ...] = ()  # by the name in an address, whatever its ZIP
    states: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Outline:
    """An area, as an address is held against it."""

    codes: list[str]
    # For an address with no ZIP, or one that the table lacks: the names that those ZIPs go by.
    names: list[Named]
    codes_outside: list[str]  # the other ZIPs of those names


@lru_cache(maxsize=16)
def zips_in(area: Area) -> list[Zip]:
    named = [entry for code in area.codes if (entry := zips.of_code(code))]
    for county, state in area.counties:
        named += [entry for entry in zips.in_state(state) if entry.county == county]
    if centre := area.centre:
        named += [entry for entry in zips.everywhere() if miles_to(entry, centre) <= area.miles]
    return list(dict.fromkeys(named))


def outline(area: Area) -> Outline:
    inside = zips_in(area)
    codes = {entry.code for entry in inside}
    names = {(entry.town, entry.state) for entry in inside}
    for entry in inside:  # but not a name that is a town of its own
        others = zips.gazetteer(entry.state).others
        names |= {(name, entry.state) for name in entry.other_names if zips.letters(name) in others}
    theirs = {entry.code for name, state in names for entry in zips.gazetteer(state).zips_of(name)}
    return Outline(sorted(codes), sorted(names), sorted(theirs - codes))


def miles_to(entry: Zip, point: Point) -> float:
    one, other = math.radians(entry.latitude), math.radians(point[0])
    east = math.radians(entry.longitude - point[1])
    chord = (
        math.sin((other - one) / 2) ** 2 + math.cos(one) * math.cos(other) * math.sin(east / 2) ** 2
    )
    return 2 * _EARTH * math.asin(math.sqrt(chord))
