"""Whether a business is in an area, in SQL."""

from collections.abc import Iterable
from functools import reduce
from typing import Any

from peewee import SQL, fn

from scrape_yp.db.dialect import one_of
from scrape_yp.db.models import CompanyRow, Sighting, Target
from scrape_yp.leads import zips
from scrape_yp.leads.areas import Area, Named, outline
from scrape_yp.words import slug

_PUNCTUATION = dict.fromkeys(" .'-", "")
_ACCENTS = {"ñ": "n", "ā": "a", "ī": "i", "\u2018": ""}  # those in the names of searched towns


def is_located_in(area: Area) -> Any:
    """By its ZIP, or else by its town."""
    drawn = outline(area)
    code, town = fn.COALESCE(fn.SUBSTR(CompanyRow.zip, 1, 5), ""), _bare(_own_town())
    return (
        one_of(code, drawn.codes)
        | (one_of(town, _spellings(drawn.names)) & ~one_of(code, drawn.codes_outside))
        | one_of(town, _spellings(area.towns))
        | one_of(fn.COALESCE(CompanyRow.state, ""), area.states)
    )


def is_in(area: Area) -> Any:
    """By its street address or, if it has none, by whether a search there has found it."""
    drawn = outline(area)
    state_searched = fn.SUBSTR(Target.place, fn.LENGTH(Target.place) - SQL("1"))
    found_there = (
        Sighting.select(Sighting.ypid)
        .join(Target, on=Target.id == Sighting.target_id)
        .where(
            Sighting.ypid == CompanyRow.ypid,
            one_of(
                _bare(Target.place, _PUNCTUATION | _ACCENTS),
                _spellings([*drawn.names, *area.towns]),
            )
            | one_of(state_searched, area.states),
        )
    )
    has_no_address = CompanyRow.city.is_null() & CompanyRow.zip.is_null()
    return is_located_in(area) | (has_no_address & fn.EXISTS(found_there))


def _own_town() -> Any:
    return fn.COALESCE(CompanyRow.city.concat(",").concat(CompanyRow.state), "")


def _bare(place: Any, changes: dict[str, str] = _PUNCTUATION) -> Any:
    """Such as ofallon,mo."""
    return reduce(lambda text, change: fn.REPLACE(text, *change), changes.items(), fn.LOWER(place))


def _spellings(names: Iterable[Named]) -> list[str]:
    found = set()
    for name, state in names:
        long = zips.spelled_out(name).lower()
        short = long.replace("saint ", "st ").replace("fort ", "ft ").replace("mount ", "mt ")
        for spelling in (long, short, slug(long)):
            found.add(f"{spelling},{state.lower()}".translate(str.maketrans(_PUNCTUATION)))
    return sorted(found)
