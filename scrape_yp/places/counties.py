"""The counties, and whatever the census counts as one, with the ZIPs of each."""

from functools import cache

from scrape_yp.places import zips
from scrape_yp.places.zips import Zip

# The ZIP table gives each ZIP to one county. These cities of Virginia belong to no county, but
# share their ZIPs with a larger one, so the table leaves them a few post office boxes at most.
_SHARED_IN_VIRGINIA = {
    "Covington city": ("24426",),
    "Emporia city": ("23847",),
    "Fairfax City": ("22030", "22031", "22032"),
    "Lexington city": ("24450",),
    "Manassas Park city": ("20111", "20113"),
    "Martinsville City": ("24112",),
    "Williamsburg City": ("23185",),
}
# Since 2022 the census has divided Connecticut into planning regions. Each is given here as the
# counties and the post offices that it takes. A post office that is named leaves its county.
_REGIONS_OF_CONNECTICUT = {
    "Capitol": "Hartford County, Tolland County",
    "Greater Bridgeport": "Bridgeport, Easton, Fairfield, Monroe, Southport, Stevenson, Stratford, "
    "Trumbull",
    "Lower Connecticut River Valley": "Middlesex County, Hadlyme, Old Lyme, South Lyme",
    "Naugatuck Valley": "Ansonia, Beacon Falls, Bethlehem, Bristol, Cheshire, Derby, Middlebury, "
    "Naugatuck, Oakville, Oxford, Pequabuck, Plymouth, Prospect, Seymour, Shelton, South Britain, "
    "Southbury, Terryville, Thomaston, Waterbury, Watertown, Wolcott, Woodbury",
    "Northeastern Connecticut": "Windham County, Voluntown",
    "Northwest Hills": "Litchfield County, Burlington, East Hartland, West Hartland",
    "South Central Connecticut": "New Haven County",
    "Southeastern Connecticut": "New London County, North Windham, South Windham, Willimantic, "
    "Windham",
    "Western Connecticut": "Fairfield County, Bridgewater, Gaylordsville, New Milford",
}


@cache
def in_state(state: str) -> dict[str, list[Zip]]:
    """The ZIPs of each county, by its full name: Collin County, Orleans Parish, Richmond City."""
    found: dict[str, list[Zip]] = {}
    for entry in zips.in_state(state):
        if entry.county:
            found.setdefault(entry.county, []).append(entry)
    if state == "VA":
        for city, codes in _SHARED_IN_VIRGINIA.items():
            found.setdefault(city, []).extend(filter(None, map(zips.of_code, codes)))
    if state == "CT":
        parts = _REGIONS_OF_CONNECTICUT.items()
        regions = {part: region for region, names in parts for part in names.split(", ")}
        for entry in zips.in_state(state):
            region = regions.get(entry.town) or regions[entry.county]
            found.setdefault(f"{region} Planning Region", []).append(entry)
    return found
