"""Radii, counties and states as people name them, and the towns to search in each."""

import re
from collections.abc import Iterable, Sequence
from numbers import Real
from statistics import fmean

from scrape_yp.errors import InputError
from scrape_yp.option_names import as_in, option
from scrape_yp.places import cities, county_names, states, zips
from scrape_yp.places.areas import Area, Named, Point, miles_to, zips_in
from scrape_yp.places.place_names import COUNTY, Place, place_of, split_off_state, town, zip_in
from scrape_yp.places.zips import Zip
from scrape_yp.words import tidy

MAX_MILES = 1000

_PEOPLE_A_ZIP = {"streets": 3000, "boxes": 300, "other": 0}  # for towns too small for `cities`
_HALF_AS_USEFUL_AT = 10  # miles
_BUILT_UP = 3  # miles from the middle of a ZIP


def area_of(near: str | None, miles: object, counties: Sequence[str]) -> Area | None:
    if (near is None) != (miles is None):
        raise InputError(
            "Give both a town to be near and a number of miles" + as_in(near="Dallas, TX", miles=30)
        )
    found = tuple(dict.fromkeys(map(county_names.county_of, counties)))
    names = [f"in {county}, {state}" for county, state in found]
    on_each = (county_names.note_on_namesake(text, found) for text in dict.fromkeys(counties))
    notes = tuple(filter(None, on_each))
    if near is None:
        return Area(" or ".join(names), counties=found, notes=notes) if found else None
    if not (isinstance(miles, Real) and 0 < (radius := float(miles)) <= MAX_MILES):
        raise InputError(f"{option('miles')} must be a number above 0, up to {MAX_MILES:,}.")
    middle, own = _zips_at(near)
    centre = _centre_of(own)
    within = f"within {radius:g} {'mile' if radius == 1 else 'miles'} of {middle}"
    # However small the radius, the town itself is in it.
    nearest = min(_with_streets(own), key=lambda entry: miles_to(entry, centre))
    return Area(" or ".join([within, *names]), centre, radius, found, (nearest.code,), notes=notes)


def location_of(texts: Sequence[str]) -> Area | None:
    """The area for `--located-in`. Each text is a state, a ZIP, a county or a town."""
    codes, whole, parts, towns = list[str](), list[str](), list[Named](), list[Named]()
    for text in texts:
        if state := states.code_of(text):
            whole.append(state)
        elif entry := _zip_named(text):
            codes.append(entry.code)
        elif _means_a_county(text):
            parts.append(county_names.county_of(text))
        elif (place := place_of(text)).is_known:
            towns.append((place.city, place.state))
        else:  # an unknown town would match no business
            raise InputError(
                f"{place.warning} For {option('located_in')}, give a known town or a ZIP."
            )
    name = "in " + " or ".join([*map(", ".join, [*towns, *parts]), *codes, *whole])
    area = Area(name, None, 0, tuple(parts), tuple(codes), tuple(towns), tuple(whole))
    return area if texts else None


def towns_in(area: Area) -> list[Place]:
    return _most_useful_first(zips_in(area), area.centre)


def towns_of(state_codes: Iterable[str]) -> list[Place]:
    return _most_useful_first([entry for state in state_codes for entry in zips.in_state(state)])


def _most_useful_first(inside: list[Zip], centre: Point | None = None) -> list[Place]:
    """The towns of these ZIPs, ranked by their people inside the area and by their nearness."""
    by_town: dict[Named, list[Zip]] = {}
    for entry in inside:
        by_town.setdefault((entry.town, entry.state), []).append(entry)

    def usefulness(name: str, state: str) -> float:
        ours = by_town[name, state]
        guess, whole = map(_people, (ours, zips.gazetteer(state).zips_of(name)))
        if not whole:  # a firm's name, or a town that no longer exists
            return -1
        city = cities.called(name, state)
        people = (city.population if city else min(whole, cities.FLOOR)) * guess / whole
        miles = min(miles_to(entry, centre) for entry in ours) if centre else 0
        return people / (1 + miles / _HALF_AS_USEFUL_AT)

    ranked = sorted((-usefulness(*named), named) for named in by_town)
    return [town(*named) for rank, named in ranked if rank <= 0]


def _people(entries: list[Zip]) -> int:
    return sum(_PEOPLE_A_ZIP[entry.use] for entry in entries)


def _zip_named(text: str) -> Zip | None:
    """The ZIP that the text gives, either alone or after its town."""
    if (entry := zip_in(text)) or not (code := re.search(r"[ ,](\d{5})(-\d{4})?\s*$", text)):
        return entry
    place_of(text)  # which refuses a ZIP of another state
    return zip_in(code[1])


def _means_a_county(text: str) -> bool:
    """Whether the text names a county. A bare name that is also a town's means the town."""
    if not (parts := split_off_state(tidy(text) or "")):
        return False
    name, state = parts
    if county_names.is_other_name(name, state):  # no street address says Queens or Manhattan
        return True
    if county_names.is_full_name(name, state):
        return not zips.gazetteer(state).zips_of(name)  # as Carson City is
    may_be_one = county_names.called(name, state) or COUNTY.search(name)
    return bool(may_be_one) and not place_of(text).is_known


def _zips_at(text: str) -> tuple[str, list[Zip]]:
    """The place's name, and those of its ZIPs whose position is known."""
    if entry := _zip_named(text):
        name, own = f"{entry.code} ({town(entry.town, entry.state)})", [entry]
    else:
        place = place_of(text)
        name, own = str(place), zips.gazetteer(place.state).zips_of(place.city)
        if not own:
            raise InputError(
                f"{place.warning or f'We know no ZIP code of {place}.'} For {option('near')}, "
                "give a known town or a ZIP."
            )
    if not (placed := [entry for entry in own if entry.latitude]):
        raise InputError(f"We do not know where {name} is. Give {option('near')} another ZIP.")
    return name, placed


def _centre_of(own: list[Zip]) -> Point:
    """The mean position of the ZIPs or, if that lies in open country, the most central ZIP's."""
    chosen = _with_streets(own)
    mean = fmean(z.latitude for z in chosen), fmean(z.longitude for z in chosen)
    if min(miles_to(entry, mean) for entry in chosen) <= _BUILT_UP:
        return mean
    points = ((entry.latitude, entry.longitude) for entry in own)
    return min(points, key=lambda point: sum(miles_to(entry, point) for entry in own))


def _with_streets(own: list[Zip]) -> list[Zip]:
    return [entry for entry in own if entry.use == "streets"] or own
