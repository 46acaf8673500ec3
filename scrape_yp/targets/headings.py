"""The headings that people give a column of targets, and the role that each stands for."""

import re

from scrape_yp.targets import states
from scrape_yp.words import slug

_HEADINGS = {
    "category": "category categories keyword keywords searchterm searchterms search term query "
    "queries industry trade niche businesstype businesscategory categoryname what",
    "location": "location locations place places where citystate cityandstate geolocationterms "
    "geographicarea geographicareaname slug",
    "city": "city cities town towns cityname citytown municipality primarycity placename",
    "state": "state st statecode statename stateid stateabbr stateabbreviation stateprovince "
    "stateshort statefull stname usps states",
    "county": "county counties countyname ctyname parish",
    "zip": "zip zips zipcode zipcodes postalcode postcode zippostalcode",
    "url": "url urls link links starturl starturls searchurl",
}
_ROLES = {heading: role for role, headings in _HEADINGS.items() for heading in headings.split()}


def role_of(heading: str) -> str | None:
    return _ROLES.get(slug(heading[:100].partition("(")[0]).replace("-", ""))


def roles_of(headings: list[str]) -> list[str | None]:
    """In the census's own tables, only NAME and STNAME hold names. The others hold its codes."""
    bare = [heading.strip(' "[]') for heading in headings]
    if "NAME" in bare and {"SUMLEV", "GEO_ID", "GEOID", "PLACE", "place"} & set(bare):
        return [{"NAME": "location", "STNAME": "state", "USPS": "state"}.get(h) for h in bare]
    return list(map(role_of, headings))


def is_comment(cells: list[str]) -> bool:
    """Not #N/A, nor "#1 Plumbers"."""
    return bool(cells and re.match(r"\s*#(?!\d|[A-Z/0]+[!?]?$)", cells[0]))


def header_score(cells: list[str]) -> int:
    """How many roles the row names. The row with the most is the header."""
    if is_comment(cells) and cells[0].strip() != "#" and not role_of(cells[0]):
        return 0
    score = len({role for role in roles_of(cells) if role})
    is_a_town = score == 1 and len(cells) == 2 and role_of(cells[0]) and states.code_of(cells[1])
    return 0 if is_a_town and cells[1].strip().upper() != "ID" else score  # such as Industry, CA
