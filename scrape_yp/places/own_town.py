"""Whether a business is one of a town's own, which the directory lists first in its searches."""

from typing import NamedTuple

from scrape_yp.places import zips


class Location(NamedTuple):
    city: str | None
    state: str | None
    zip: str | None
    service_area: str | None = None

    @property
    def is_known(self) -> bool:
        return bool(self.city or self.zip)


def belongs_to(location: Location, place: str) -> bool:
    """Whether the business gives this town's name, or that of a district that shares its ZIPs.

    A business that gives no town of its own is judged by the town that it serves.
    """
    town, _, state = place.rpartition(", ")
    if location.state not in (None, state):
        return False
    name = location.city if location.is_known else location.service_area
    gazetteer, city = zips.gazetteer(state), zips.letters((name or "").removesuffix(" Area"))
    if city in gazetteer.towns:
        return city == zips.letters(town)
    entry = zips.of_code(location.zip)
    possible = [entry] if entry else gazetteer.others.get(city, [])
    return any(zips.letters(entry.town) == zips.letters(town) for entry in possible)
