"""Whether a business is in an area, in SQL."""

from collections.abc import Iterable
from functools import lru_cache, reduce
from operator import and_
from typing import Any

from peewee import SQL, fn

from scrape_yp.db.engine.dialect import has_letters, one_of
from scrape_yp.db.models import CompanyRow, Sighting, Target
from scrape_yp.places import zips
from scrape_yp.places.areas import Area, Named, outline, places_around, zips_in
from scrape_yp.words import slug

_MARGIN = 0.04  # degrees, or about three miles, beyond the middles of an area's ZIPs
_AFTER_A_NAME = (" areas", " and surrounding", " & surrounding")
_PUNCTUATION = dict.fromkeys(" .'-\u2018\u2019", "")
_ACCENTS = {"ñ": "n", "ā": "a", "ī": "i"}  # those in the names of searched towns
_AROUND_A_NAME = dict.fromkeys((" area", "greater ", " metropolitan", " metro"), "")
_SHORT_WORDS = {f"{long} ": f"{short} " for short, long in zips.ABBREVIATIONS.items()}


def is_located_in(area: Area) -> Any:
    """Whether a business is in the area by its own ZIP, or else by its own town."""
    drawn = outline(area)
    code = fn.COALESCE(fn.SUBSTR(CompanyRow.zip, 1, 5), "")
    town = _bare(fn.COALESCE(CompanyRow.city.concat(",").concat(CompanyRow.state), ""))
    of_towns = [z.code for name, state in area.towns for z in zips.gazetteer(state).zips_of(name)]
    return (
        one_of(code, drawn.codes)
        | (one_of(town, _spellings(drawn.names)) & ~one_of(code, drawn.codes_outside))
        | one_of(town, _spellings(area.towns))
        | (CompanyRow.city.is_null() & one_of(code, of_towns))
        | one_of(fn.COALESCE(CompanyRow.state, ""), area.states)
    )


@lru_cache(maxsize=8)
def is_in(area: Area) -> Any:
    """For a radius or counties: by its ZIP or town, or else by the place that it says it serves.

    "Lancaster Area" names no state, so it takes that of a search that found the business. If it
    names no known place, the business is in the area if one of the area's searches found it.
    """
    ours = [*outline(area).names, *{(z.county, z.state) for z in zips_in(area) if z.county}]
    around = dict.fromkeys(_AFTER_A_NAME, "") | _AROUND_A_NAME
    served = _bare(fn.COALESCE(CompanyRow.service_area, ""), around)
    code = fn.SUBSTR(fn.COALESCE(CompanyRow.service_area, ""), 1, 5)  # as in "77002 Area"
    state_searched = fn.LOWER(fn.SUBSTR(Target.place, fn.LENGTH(Target.place) - SQL("1")))
    elsewhere = _with_or_without_state(places_around(area)) - _with_or_without_state(ours)
    is_elsewhere = one_of(served, sorted(elsewhere)) | has_letters(code, "[0-9]" * 5)
    placed_there = (
        Sighting.select(Sighting.ypid)
        .join(Target, on=Target.id == Sighting.target_id)
        .where(
            Sighting.ypid == CompanyRow.ypid,
            one_of(served.concat(",").concat(state_searched), spellings := _spellings(ours))
            | one_of(served, spellings)
            | one_of(code, [entry.code for entry in zips_in(area)])
            | (one_of(_bare(Target.place), spellings) & ~is_elsewhere),
        )
    )
    has_no_town = CompanyRow.city.is_null() & CompanyRow.zip.is_null()
    return is_located_in(area) | (has_no_town & fn.EXISTS(placed_there) & _may_lie_in(area))


def _may_lie_in(area: Area) -> Any:
    """False only for a business with no service area whose coordinates are clearly outside."""
    row, inside = CompanyRow, [entry for entry in zips_in(area) if entry.latitude]
    norths, easts = [each.latitude for each in inside], [each.longitude for each in inside]
    is_near = reduce(
        and_,
        (
            column.between(min(values, default=0) - _MARGIN, max(values, default=0) + _MARGIN)
            for column, values in ((row.latitude, norths), (row.longitude, easts))
        ),
    )
    return row.service_area.is_null(False) | row.latitude.is_null() | is_near


def _bare(place: Any, first: dict[str, str] | None = None) -> Any:
    """A place's name in lower case, without spaces, punctuation or accents, such as ofallon,mo."""
    changes = (first or {}) | _PUNCTUATION | _ACCENTS
    return reduce(lambda text, change: fn.REPLACE(text, *change), changes.items(), fn.LOWER(place))


def _with_or_without_state(names: Iterable[Named]) -> set[str]:
    spellings = _spellings(names)
    return {*spellings, *(spelling.rpartition(",")[0] for spelling in spellings)}


def _spellings(names: Iterable[Named]) -> list[str]:
    found, no_punctuation = set(), str.maketrans(_PUNCTUATION)
    for name, state in names:
        long = zips.spelled_out(name).lower()
        short = reduce(lambda text, change: text.replace(*change), _SHORT_WORDS.items(), long)
        for spelling in (long, short, slug(long)):
            found.add(f"{spelling},{state.lower()}".translate(no_punctuation))
    return sorted(found)
