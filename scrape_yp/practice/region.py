"""A practice directory with real towns and ZIPs, whose lists are in the real site's order."""

import random
from collections.abc import Iterable, Sequence
from functools import lru_cache

from msgspec.structs import replace

from scrape_yp.leads.company import Company
from scrape_yp.places import area_names, zips
from scrape_yp.places.areas import miles_to
from scrape_yp.places.place_names import Place, town
from scrape_yp.places.zips import Zip
from scrape_yp.practice.directory import Directory, Hosting, invent
from scrape_yp.words import slug

REACH = 14  # miles. Nine in ten of a real first page lie within it
_MOST_A_ZIP = {"streets": 9, "boxes": 1, "other": 0}
_ADVERTISERS = 2  # from other towns, at the top of a list


class Region(Directory):
    """A search lists its town's businesses, and then those of each town within reach."""

    def __init__(
        self, categories: Sequence[str], state: str, websites: Hosting | None = None
    ) -> None:
        super().__init__(categories, list(map(str, area_names.towns_of([state]))), 0, websites)
        self._state = state
        self._results = lru_cache(maxsize=500)(self._listed_by)

    def results(self, path: str) -> list[str]:
        return self._results(path)

    def business(self, ypid: str) -> Company | None:
        entry, category = zips.of_code(ypid[-6:-1]), int(ypid[:-6] or 0)
        if not (entry and 0 < category <= len(self.categories)) or ypid not in _ids(
            category, entry
        ):
            return None
        business = invent(ypid, self.categories[category - 1], town(entry.town, entry.state))
        if business.city:
            business = replace(business, **_address(ypid, entry))
        business = replace(business, latitude=entry.latitude, longitude=entry.longitude)
        return self.websites.hosting(business) if self.websites else business

    def located(self, category: str, entries: Iterable[Zip]) -> list[str]:
        """The ypids of the businesses that really are in these ZIPs, whatever their cards say."""
        number = self._category_numbers[slug(category)]
        return [ypid for entry in entries for ypid in _ids(number + 1, entry)]

    def _listed_by(self, path: str) -> list[str]:
        _, place_slug, category_slug = path.split("/")
        if category_slug not in self._category_numbers or not (place := self.place(place_slug)):
            return []
        own, *neighbours = (self.located(category_slug, each) for each in self._towns_around(place))
        random.Random(path).shuffle(neighbours)
        others = [ypid for listed in neighbours for ypid in listed]
        return others[:_ADVERTISERS] + own + others[_ADVERTISERS:]

    def _towns_around(self, place: Place) -> list[list[Zip]]:
        """The ZIPs of the town itself, and then of each neighbour as far as they are in reach."""
        own = zips.gazetteer(self._state).zips_of(place.city)
        towns = {own[0].town: own}
        for entry in zips.in_state(self._state):
            if entry not in own and miles_to(entry, (own[0].latitude, own[0].longitude)) <= REACH:
                towns.setdefault(entry.town, []).append(entry)
        return list(towns.values())


def _ids(category: int, entry: Zip) -> list[str]:
    count = random.Random(f"{category} {entry.code}").randint(0, _MOST_A_ZIP[entry.use])
    return [f"{category}{entry.code}{number}" for number in range(count)]


def _address(ypid: str, entry: Zip) -> dict[str, str | None]:
    """Some businesses give another of their ZIP's town names, and some give no ZIP."""
    dice, known = random.Random(f"address {ypid}"), zips.gazetteer(entry.state)
    others = [name for name in entry.other_names if zips.letters(name) in known.others]
    if others and dice.random() < 0.3:
        return {"city": dice.choice(others), "zip": entry.code}
    return {"city": entry.town, "zip": None if dice.random() < 0.03 else entry.code}
