"""The headings that people give a column of targets, and the role that each stands for."""

import re
from collections.abc import Callable, Iterable, Iterator

from scrape_yp.places import states
from scrape_yp.sheets.rows import Row
from scrape_yp.words import slug

CENSUS_HEADING = "Geographic Area"  # of the places, in its workbooks of population
PLACE_ROLES = {"location", "city", "zip", "county"}

_HEADINGS = {
    "category": "category categories keyword keywords searchterm searchterms search term query "
    "queries industry trade niche businesstype businesscategory categoryname what",
    "location": "location locations place places where citystate cityandstate geolocationterms "
    "geographicarea geographicareaname slug",
    "city": "city cities town towns cityname citytown municipality primarycity placename",
    "state": "state st statecode statename stateid stateabbr stateabbreviation stateprovince "
    "stateshort statefull stname usps states stusps stab stabbr stabr statealpha stateordistrict "
    "stateorequivalent stateorterritory",
    "state number": "statefp statefips statefipscode fipsstate",
    "county": "county counties countyname ctyname countyfull countyorequivalent countyequivalent "
    "countyorcity countycity parish parishname boroughorcensusarea censusarea planningregion",
    "zip": "zip zips zipcode zipcodes postalcode postcode zippostalcode",
    "url": "url urls link links starturl starturls searchurl",
}
_ROLES = {heading: role for role, headings in _HEADINGS.items() for heading in headings.split()}
_IN_THE_CENSUS = {"STNAME": "state", "USPS": "state", "STUSPS": "state", "STATEFP": "state number"}
_FOOTNOTE = re.compile(
    r"\s*(?:(?:foot)?notes?|sources?|suggested citation)\s*:|.{201}", re.I | re.S
)


def role_of(heading: str) -> str | None:
    """What a heading stands for. Anything in brackets is a remark or a footnote, and is ignored."""
    bare = re.split(r"\(|(?<=\w) ?\[", heading[:100])[0]
    return _ROLES.get(slug(bare).replace("-", ""))


def roles_of(headings: list[str]) -> list[str | None]:
    """The role of each heading.

    The census's tables are special: their PLACE column holds numbers.
    """
    bare = [heading.strip(' "[]') for heading in headings]
    if "NAME" in bare and {"SUMLEV", "GEO_ID", "GEOID", "PLACE", "place"} & set(bare):
        name = "NAMELSAD" if "NAMELSAD" in bare else "NAME"  # the first adds "County" or "city"
        return [_IN_THE_CENSUS.get(h) or ("location" if h == name else None) for h in bare]
    return list(map(role_of, headings))


def is_comment(cells: list[str]) -> bool:
    """Whether the row is a comment that starts with #. Neither #N/A nor "#1 Plumbers" is one."""
    return bool(cells and re.match(r"\s*#(?!\d|[A-Z/0]+[!?]?$)", cells[0]))


def header_score(cells: list[str]) -> int:
    """How many roles the row names. The row with the most is the header."""
    if is_comment(cells) and cells[0].strip() != "#" and not role_of(cells[0]):
        return 0
    score = len({role for role in roles_of(cells) if role})
    is_a_town = score == 1 and len(cells) == 2 and role_of(cells[0]) and states.code_of(cells[1])
    return 0 if is_a_town and cells[1].strip().upper() != "ID" else score  # such as Industry, CA


def without_remarks(header: Row, rows: Iterable[Row], note: Callable[[str], None]) -> Iterator[Row]:
    """A table's rows, without comments, further rows of headings, and the notes below it."""
    is_wide, is_at_top, is_below = sum(map(bool, header.cells)) > 1, True, False
    for row in rows:
        if row.cells == header.cells or is_comment(row.cells):
            continue  # the headings come again if two files were joined
        if is_at_top and _goes_on_with_headings(header, row):
            continue
        is_at_top = False
        is_alone = is_wide and not any(map(str.strip, row.cells[1:]))
        if is_below := is_alone and (is_below or bool(_FOOTNOTE.match(row.cells[0]))):
            note("The notes below the table are skipped.")
        else:
            yield row


def _goes_on_with_headings(header: Row, row: Row) -> bool:
    """Whether this is a second row of headings, as the census's tables have for labels or years."""
    has_years = all(re.fullmatch(r"\s*((19|20)\d\d|Census|.*Base)?\s*", cell) for cell in row.cells)
    return "Geographic Area Name" in row.cells or (has_years and CENSUS_HEADING in header.cells)
