"""Counties as people and the census name them."""

import difflib
import re
from collections.abc import Container
from functools import cache

from scrape_yp.errors import InputError
from scrape_yp.places import counties, states, zips
from scrape_yp.places.areas import Named
from scrape_yp.places.place_names import COUNTY, split_off_state
from scrape_yp.words import tidy

_CITY = re.compile(r" city$", re.IGNORECASE)
_KINDS = "city and county|city and borough|municipality|borough|county|parish|city"
# "City of Richmond", "Richmond, City of", "Richmond (independent city)".
_KIND_FIRST = re.compile(rf"(?P<kind>{_KINDS}) of (?P<name>.+)", re.IGNORECASE)
_KIND_LAST = re.compile(
    rf"(?P<name>.+?)(?:, | \(| (?=indep))(?:independent )?(?P<kind>{_KINDS})(?: of|\))?", re.I
)
_ALSO_CALLED = {
    "NY": {"Brooklyn": "Kings County", "Manhattan": "New York County", "Queens": "Queens County",
           "Staten Island": "Richmond County", "The Bronx": "Bronx County"},
    "VI": {f"St. {saint}{kind}": f"St. {saint} Island"
           for saint in ("Croix", "John", "Thomas") for kind in ("", " Island District")},
    "DC": {"Washington": "District of Columbia"},
}  # fmt: skip
# Former counties that lists from 1970 on still have, and the counties that now hold their land.
_FORMER = {
    "AK": {
        "Aleutian Islands Census Area": "Aleutians East Borough and Aleutians West Census Area",
        "Kobuk Census Area": "Northwest Arctic Borough",
        "Prince of Wales-Outer Ketchikan Census Area": "Prince of Wales-Hyder Census Area",
        "Skagway-Hoonah-Angoon Census Area": "Skagway Municipality and Hoonah-Angoon Census Area",
        "Skagway-Yakutat-Angoon Census Area": "Skagway, Yakutat and Hoonah-Angoon Census Area",
        "Valdez-Cordova Census Area": "Chugach Census Area and Copper River Census Area",
        "Wade Hampton Census Area": "Kusilvak Census Area",
        "Wrangell-Petersburg Census Area": "Wrangell City and Borough and Petersburg Borough",
    },
    "FL": {"Dade County": "Miami-Dade County"},
    "MT": {"Yellowstone National Park": "Gallatin County and Park County"},
    "NV": {"Ormsby County": "Carson City"},
    "SD": {"Shannon County": "Oglala Lakota County", "Washabaugh County": "Jackson County"},
    "VA": {
        "Bedford city": "Bedford County",
        "Clifton Forge city": "Alleghany County",
        "Nansemond County": "Suffolk city",
        "South Boston city": "Halifax County",
    },
}


class FormerCounty(InputError):
    """A county that has been renamed, divided or joined to another."""


def county_of(text: str) -> Named:
    """The county's full name and its state. A bare name that is also a city's means the county."""
    name, state = _name_and_state(text)
    if not (county := called(name, state)):
        raise InputError(
            f'{states.NAMES[state]} has no county called "{name}". {_cure(name, state)}'
        )
    if successors := _FORMER.get(state, {}).get(county):
        raise FormerCounty(f"{county}, {state} no longer exists. Its land is now in {successors}.")
    return county, state


def called(name: str, state: str) -> str | None:
    """The full name of the county, which may be a former one."""
    name, known = _kind_last(name), _by_letters(state)
    return known.get(zips.letters(name)) or known.get(zips.letters(COUNTY.sub("", name)))


def is_full_name(name: str, state: str) -> bool:
    """Whether `name` is a county's full name, as "Collin County" is and "Collin" is not."""
    county = called(name, state)
    return bool(county) and zips.letters(_kind_last(name)) == zips.letters(county or "")


def is_other_name(name: str, state: str) -> bool:
    """Whether `name` is an everyday name for a county, as Manhattan is for New York County."""
    return zips.letters(name) in map(zips.letters, _ALSO_CALLED.get(state, ()))


def note_on_namesake(text: str, named: Container[Named]) -> str | None:
    """A note for the user if a bare name may have meant an independent city that is not `named`."""
    name, state = _name_and_state(text)
    county, city = called(name, state), called(f"{name} city", state) or ""
    is_another = city != county and city in counties.in_state(state) and _CITY.search(city)
    if not is_another or (city, state) in named:
        return None
    return (
        f'"{name}, {state}" is taken as {county}. The city of that name is separate from the '
        f'county. For the city, write "{city}, {state}".'
    )


def _name_and_state(text: str) -> Named:
    if parts := split_off_state(tidy(text) or ""):
        return parts
    raise InputError(f'The county "{tidy(text)}" needs its state, as in "Collin, TX".')


def _kind_last(name: str) -> str:
    name = name[:200].replace(" & ", " and ")
    if not (parts := _KIND_FIRST.fullmatch(name) or _KIND_LAST.fullmatch(name)):
        return name
    return f"{parts['name']} {parts['kind'].lower().removeprefix('city and ')}"


@cache
def _by_letters(state: str) -> dict[str, str]:
    """Each county's full name, by the `letters` of every name that it goes by.

    Where names clash, a county wins over a city or a former county, and a full name wins over both.
    """
    known = [*_FORMER.get(state, {}), *counties.in_state(state)]
    names = _ALSO_CALLED.get(state, {}) | {_CITY.sub("", county): county for county in known}
    names |= {COUNTY.sub("", county): county for county in known}
    return {zips.letters(name): county for name, county in names.items()} | {
        zips.letters(county): county for county in known
    }


def _cure(name: str, state: str) -> str:
    if (around := zips.gazetteer(state).zips_of(name)) and around[0].county:
        return f'That is a town, in "{around[0].county}, {state}".'
    known = _by_letters(state)
    if close := difflib.get_close_matches(zips.letters(COUNTY.sub("", name)), known, n=1):
        return f'Did you mean "{known[close[0]]}, {state}"?'
    return "Check its spelling and its state."
