"""A part of the map, and the ZIPs and towns that are in it."""

import math
from collections import Counter
from dataclasses import dataclass, field
from functools import lru_cache

from scrape_yp.places import counties, zips
from scrape_yp.places.zips import Zip

_EARTH = 3958.8  # its radius, in miles
_LARGE = 4  # a town is large if it has this many ZIPs with streets

Point = tuple[float, float]  # latitude, longitude
Named = tuple[str, str]  # a name and its state


@dataclass(frozen=True, slots=True)
class Area:
    """The union of a circle, counties, ZIPs, towns and states.

    Stored as JSON: never rename a field.
    """

    name: str  # as it is shown: "within 30 miles of Dallas, TX"
    centre: Point | None = None
    miles: float = 0
    counties: tuple[Named, ...] = ()
    codes: tuple[str, ...] = ()
    towns: tuple[Named, ...] = ()  # by the name in an address, whatever its ZIP
    states: tuple[str, ...] = ()
    notes: tuple[str, ...] = field(default=(), compare=False)  # on how its names were understood


@dataclass(frozen=True, slots=True)
class Outline:
    """An area as ZIP codes and town names, which a street address can be compared with."""

    codes: list[str]
    # The towns of those ZIPs, for a street address that has no ZIP or an unknown one.
    names: list[Named]
    codes_outside: list[str]  # the other ZIPs of those names


@lru_cache(maxsize=16)
def zips_in(area: Area) -> list[Zip]:
    named = [entry for code in area.codes if (entry := zips.of_code(code))]
    for county, state in area.counties:
        named += counties.in_state(state).get(county, [])
    if centre := area.centre:
        reach = math.degrees(area.miles / _EARTH)  # a quick test first, of latitude alone
        level = (entry for entry in zips.everywhere() if abs(entry.latitude - centre[0]) <= reach)
        named += [entry for entry in level if miles_to(entry, centre) <= area.miles]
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


def places_around(area: Area) -> list[Named]:
    """The places that a business found in the area may mean, when it names one with no state.

    They are the towns and counties of its states, the towns across a border nearby, and large
    towns anywhere. Small ones far away are left out: the "Bay Area" is not Bay, Arkansas.
    """
    inside = [entry for entry in zips_in(area) if entry.latitude]
    states = {entry.state for entry in inside}
    squares = {  # of one degree, or some 60 miles
        (entry.latitude // 1 + north, entry.longitude // 1 + east)
        for entry in inside
        for north in (-1, 0, 1)
        for east in (-1, 0, 1)
    }
    found, sizes = set[Named](), Counter[Named]()
    for entry in zips.everywhere():
        if entry.state in states or (entry.latitude // 1, entry.longitude // 1) in squares:
            others = entry.other_names if entry.use == "streets" else ()
            found |= {(name, entry.state) for name in (entry.town, entry.county, *others) if name}
        sizes[entry.town, entry.state] += entry.use == "streets"
    return sorted(found | {town for town, size in sizes.items() if size >= _LARGE})


def miles_to(entry: Zip, point: Point) -> float:
    return miles_between((entry.latitude, entry.longitude), point)


def miles_between(here: Point, there: Point) -> float:
    one, other = math.radians(here[0]), math.radians(there[0])
    east = math.radians(here[1] - there[1])
    chord = (
        math.sin((other - one) / 2) ** 2 + math.cos(one) * math.cos(other) * math.sin(east / 2) ** 2
    )
    return 2 * _EARTH * math.asin(math.sqrt(chord))
