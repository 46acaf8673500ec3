"""The made-up businesses, and which of them each search lists: the truth to check a crawl by."""

import random
from collections.abc import Collection, Iterable, Sequence
from functools import lru_cache
from typing import Protocol

from msgspec.structs import replace

from scrape_yp.db.records import FollowUp, Search
from scrape_yp.leads.company import Company
from scrape_yp.leads.websites import WebsiteKind
from scrape_yp.places.place_names import Place, place_of
from scrape_yp.sources.yellowpages import urls
from scrape_yp.targets.searches import search_for
from scrape_yp.words import slug

_OWNERS = (
    "Alder", "Birch & Sons", "Cedar Bend", "Dogwood", "El Peñasco", "Foxglove", "Granite",
    "Heron's", "Ironwood", "Juniper", "Kestrel", "Larkspur", "Mesquite", "Nettle Creek", "Osprey",
)  # fmt: skip
_STREETS = ("Sample St", "Example Ave", "Pretend Rd", "Fable Ln", "Madeup Blvd")
_AREA_CODES = (210, 214, 254, 281, 325, 361, 409, 430, 469, 512, 713, 737, 806, 817, 830, 903)
_OVERLAP = 0.2  # of a search's results, the share that lies in the next place


class Hosting(Protocol):
    """Where the businesses' own websites are served: see `websites.py`."""

    def hosting(self, business: Company) -> Company: ...
    def gives_address(self, business: Company) -> bool: ...
    def visited(self, business: Company) -> Company: ...


class Directory:
    """Each category has businesses in each place. A search lists its own, then a neighbour's.

    `size` is the number of results of every search. Any other category has none, and any other
    place is unknown to the site. Without `websites`, theirs have names that lead nowhere.
    """

    def __init__(
        self,
        categories: Sequence[str],
        places: Sequence[str],
        size: int,
        websites: Hosting | None = None,
    ) -> None:
        self.websites = websites
        self.categories = list(categories)
        self.places = [place_of(place) for place in places]
        self.size = size
        self._category_numbers = {slug(name): n for n, name in enumerate(categories)}
        self._place_numbers = {slug(str(place)): n for n, place in enumerate(self.places)}
        self._own = size - (int(size * _OVERLAP) if len(places) > 1 else 0)

    def searches(self, categories: Iterable[str] | None = None) -> list[Search]:
        wanted = self.categories if categories is None else categories
        return [search_for(category, place) for category in wanted for place in self.places]

    def place(self, slug: str) -> Place | None:
        number = self._place_numbers.get(slug)
        return None if number is None else self.places[number]

    def results(self, path: str) -> list[str]:
        """The ypids that a search lists, in order."""
        _, place_slug, category_slug = path.split("/")
        category = self._category_numbers.get(category_slug)
        place = self._place_numbers.get(place_slug)
        if category is None or place is None:
            return []
        everyone = self._own * len(self.places)
        return [f"{category + 1}{(place * self._own + n) % everyone:07}" for n in range(self.size)]

    def business(self, ypid: str) -> Company | None:
        """All that the site knows of a business, as a perfect crawl would store it."""
        category, number = divmod(int(ypid), 10**7)
        if not (0 < category <= len(self.categories) and number < self._own * len(self.places)):
            return None
        business = invent(ypid, self.categories[category - 1], self.places[number // self._own])
        return self.websites.hosting(business) if self.websites else business

    def listed(self, ypid: str) -> Company:
        """The business with only the fields that its card in a list of results shows."""
        business = self.business(ypid)
        assert business is not None
        return replace(
            business,
            emails=(),
            email_source=None,
            latitude=None,
            longitude=None,
            extra_phones=(),
            fax=None,
            social_links=(),
            payment_methods=(),
            services=(),
        )

    def truth(
        self, searches: Iterable[Search] | None = None, lookups: Collection[FollowUp] = ()
    ) -> dict[str, Company]:
        """What a crawl of these searches, or of all, must end up with."""
        wanted = self.searches() if searches is None else searches
        ypids = (ypid for search in wanted for ypid in self.results(search.path))
        return {ypid: self.crawled(ypid, lookups) for ypid in ypids}

    def needs_its_page(self, ypid: str, lookups: Collection[FollowUp]) -> bool:
        if FollowUp.EMAILS in lookups and FollowUp.DETAILS not in lookups and self.websites:
            return not self.websites.gives_address(self.listed(ypid))
        return FollowUp.DETAILS in lookups

    def crawled(self, ypid: str, lookups: Collection[FollowUp]) -> Company:
        business = self.business(ypid) if self.needs_its_page(ypid, lookups) else self.listed(ypid)
        assert business is not None
        if self.websites and FollowUp.WEBSITES in lookups:
            return self.websites.visited(business)
        return business


@lru_cache(maxsize=20_000)
def invent(ypid: str, category: str, place: Place) -> Company:
    """Phones are in the 555-01xx range and domains under .example, so none can be anyone's."""
    dice = random.Random(ypid)

    def chance(share: float) -> bool:
        return dice.random() < share

    def phone() -> str:
        return f"+1{dice.choice(_AREA_CODES)}55501{dice.randrange(100):02}"

    name = f"{dice.choice(_OWNERS)} {category.title()} {int(ypid) % 10**7 + 1}"
    handle = slug(name)
    domain = f"{handle}.example" if chance(0.6) else None
    travels, rated, advised = chance(0.08), chance(0.4), chance(0.15)
    business = Company(
        ypid=ypid,
        name=name,
        phone=phone(),
        street=None if travels else f"{dice.randrange(1, 9999)} {dice.choice(_STREETS)}",
        city=None if travels else place.city,
        state=None if travels else place.state,
        zip=None if travels else f"{dice.randrange(1000, 99999):05}",
        service_area=f"{place.city} Area" if travels else None,
        website=f"https://www.{domain}" if domain else None,
        domain=domain,
        emails=(f"hello@{handle}.example",) if chance(0.7) else (),
        categories=(category.title(), *(("Goods, Services & Repair",) if chance(0.3) else ())),
        rating=dice.randrange(2, 11) / 2 if rated else None,
        review_count=dice.randrange(1, 80) if rated else None,
        tripadvisor_rating=dice.randrange(2, 11) / 2 if advised else None,
        tripadvisor_count=dice.randrange(1, 900) if advised else None,
        bbb="A+" if chance(0.1) else None,
        years_in_business=dice.randrange(1, 70) if chance(0.5) else None,
        claimed=chance(0.5),
        advertiser=chance(0.1),
        price_range="$$" if chance(0.2) else None,
        amenities=("Wheelchair accessible", "Free estimates") if chance(0.2) else (),
        description=f"A made-up business in {place.city}." if chance(0.3) else None,
        hours=("Mo-Fr 09:00-17:00", "Sa 10:00-14:00") if chance(0.6) else (),
        latitude=round(dice.uniform(29, 33), 5),
        longitude=round(dice.uniform(-99, -95), 5),
        extra_phones=("+18005550199",) if chance(0.2) else (),
        fax=phone() if chance(0.2) else None,
        social_links=(f"https://social.example/{handle}",) if chance(0.3) else (),
        payment_methods=("visa", "cash") if chance(0.5) else (),
        services=("Repairs", "Advice") if chance(0.4) else (),
        yp_url=f"{urls.SITE}/{slug(str(place))}/mip/{handle}-{ypid}",
        website_kind=WebsiteKind.OWN if domain else None,
    )
    return replace(business, email_source=business.yp_url) if business.emails else business
