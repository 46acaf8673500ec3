"""Turning a row of Overture's table into a business, and finding which towns it belongs to."""

import math
import re
from functools import cache, lru_cache

from msgspec import Struct

from scrape_yp.leads.cleaning import clean, e164, real_website
from scrape_yp.leads.company import OVERTURE, Company, Listing, unique
from scrape_yp.leads.mailboxes import is_a_strangers, is_unread
from scrape_yp.leads.websites import WebsiteKind, kind_of
from scrape_yp.places import zips
from scrape_yp.places.areas import miles_to
from scrape_yp.places.place_names import town
from scrape_yp.places.states import NAMES, code_of
from scrape_yp.places.zips import Zip
from scrape_yp.sources.overture.trades import in_words
from scrape_yp.words import MAX_NAME, tidy

# The only columns that are read. [] marks a list.
COLUMNS = (
    "id", "names.primary", "taxonomy.hierarchy[]", "confidence", "websites[]", "emails[]",
    "phones[]", "socials[]", "addresses[].freeform", "addresses[].locality", "addresses[].postcode",
    "addresses[].region", "addresses[].country", "brand.names.primary", "operating_status",
    "sources[].dataset", "sources[].license", "bbox.xmin", "bbox.ymin",
)  # fmt: skip

_US = ("US", "USA", "UNITED STATES")
_TERRITORIES = ("PR", "GU", "VI", "AS", "MP")  # which have country codes of their own
_MOST_ITEMS = 100
_ID = re.compile(r"[\w-]{1,100}", re.ASCII)
_ZIP = re.compile(r"(?:[A-Z]{2} )?(\d{5})(?:[- ]?\d{0,4})?", re.ASCII)

Texts = list[str | None] | None


class _Names(Struct):
    primary: str | None = None


class _Brand(Struct):
    names: _Names | None


class _Taxonomy(Struct):
    hierarchy: Texts


class _Address(Struct):
    freeform: str | None
    locality: str | None
    postcode: str | None
    region: str | None
    country: str | None


class _Origin(Struct):
    dataset: str | None
    license: str | None


class _Corner(Struct):
    xmin: float | None
    ymin: float | None


class Place(Struct):
    id: str | None
    names: _Names | None
    taxonomy: _Taxonomy | None
    confidence: float | None
    websites: Texts
    emails: Texts
    phones: Texts
    socials: Texts
    addresses: list[_Address | None] | None
    brand: _Brand | None
    operating_status: str | None
    sources: list[_Origin | None] | None
    bbox: _Corner | None

    @property
    def categories(self) -> tuple[str, ...]:
        """From the most general to the most specific."""
        return _texts(self.taxonomy.hierarchy) if self.taxonomy else ()

    @property
    def is_closed(self) -> bool:
        return self.operating_status == "permanently_closed"


class Location(Struct, frozen=True):
    street: str | None
    city: str | None
    state: str
    zip: str | None
    towns: frozenset[str]  # the towns that it belongs to, as `town_key` gives them


def town_key(place: str) -> str:
    """A key that is the same for every spelling of a town such as "St. Louis, MO"."""
    name, _, state = place.rpartition(", ")
    return f"{zips.letters(name)},{state}"


def ypid_of(place_id: str | None) -> str:
    return f"{OVERTURE}:{place_id}"


def location_of(place: Place) -> Location | None:
    """Where the place is, or None unless its street address shows it to be in the US."""
    if not (address := next(filter(None, place.addresses or ()), None)):
        return None
    country, region = ((tidy(each) or "").upper() for each in (address.country, address.region))
    postcode = _ZIP.fullmatch(tidy(address.postcode) or "")
    entry = zips.of_code(postcode[1]) if postcode else None
    state = country if country in _TERRITORIES else code_of(region.removeprefix("US-"))
    # With no country, the state decides, unless the postcode is not one of that state's.
    is_in_a_state = state and (entry.state == state if entry else not tidy(address.postcode))
    if country not in (*_US, *_TERRITORIES) and (country or not is_in_a_state):
        return None
    if not (state := state or (entry.state if entry else _nearest_state(place))):
        return None
    code = postcode[1] if postcode and postcode[1][:3] in _zip_prefixes(state) else None
    city, towns = _town_and_keys(tidy(address.locality) or "", state, code)
    if not towns and (nearest := _nearest(place, zips.in_state(state))):
        towns = frozenset([town_key(f"{nearest.town}, {state}")])
    return Location(tidy(address.freeform), city, state, code, towns)


def business_of(place: Place, where: Location) -> Company | None:
    """The place as a cleaned `Company`, or None if it lacks a name or a usable id."""
    name = tidy(place.names and place.names.primary)
    if not (name and _ID.fullmatch(place.id or "")):
        return None
    phones = [phone for phone in _texts(place.phones) if e164(phone)]
    links = sorted(unique(map(real_website, _texts(place.websites))), key=_is_not_its_own)
    origins = (each for each in place.sources or () if each and each.license)
    latitude, longitude = _position(place) or (None, None)
    company = Company(
        ypid_of(place.id),
        name[:MAX_NAME],
        phone=next(iter(phones), None),
        extra_phones=tuple(phones[1:]),
        street=where.street,
        city=where.city,
        state=where.state,
        zip=where.zip,
        website=next(iter(links), None),
        emails=tuple(each for each in _texts(place.emails) if _may_be_its_own(each, links)),
        social_links=(*_texts(place.socials), *filter(_is_not_its_own, links[1:])),
        categories=tuple(map(in_words, reversed(place.categories[1:] or place.categories))),
        latitude=latitude,
        longitude=longitude,
        confidence=_finite(place.confidence, 3),
        brand=tidy(place.brand and place.brand.names and place.brand.names.primary),
        licences=unique(tidy(f"{each.license} ({each.dataset or 'unnamed'})") for each in origins),
    )
    return clean(Listing(company)).company


@lru_cache(maxsize=20_000)
def _town_and_keys(
    locality: str, state: str, code: str | None
) -> tuple[str | None, frozenset[str]]:
    """The town to show for a place, and the keys of the towns whose searches should list it.

    A place that names a postal town belongs to that town alone. With any other name, it also
    belongs to the town of its ZIP. An unknown name with no ZIP is left blank.
    """
    gazetteer, letters = zips.gazetteer(state), zips.letters(locality)
    names = [locality] if gazetteer.zips_of(locality) else []
    if letters not in gazetteer.towns:
        entry = zips.of_code(code)
        entries = [entry] if entry else gazetteer.others.get(letters, [])
        names += [each.town for each in entries if each.state == state]
    city = town(locality, state).city if letters and names else None
    return city, frozenset(town_key(f"{name}, {state}") for name in names)


@cache
def _zip_prefixes(state: str) -> set[str]:
    return {entry.code[:3] for entry in zips.in_state(state)}


def _nearest(place: Place, entries: list[Zip]) -> Zip | None:
    if not (here := _position(place)):
        return None
    close = (e for e in entries if abs(e.latitude - here[0]) + abs(e.longitude - here[1]) < 1)
    return min(
        (e for e in close if e.use != "other"), key=lambda e: miles_to(e, here), default=None
    )


def _nearest_state(place: Place) -> str | None:
    nearest = _nearest(place, zips.everywhere())
    return nearest.state if nearest and nearest.state in NAMES else None


def _position(place: Place) -> tuple[float, float] | None:
    corner = place.bbox or _Corner(None, None)
    latitude, longitude = _finite(corner.ymin, 5), _finite(corner.xmin, 5)
    return None if latitude is None or longitude is None else (latitude, longitude)


def _finite(number: float | None, digits: int) -> float | None:
    return round(number, digits) if number is not None and math.isfinite(number) else None


def _texts(values: Texts) -> tuple[str, ...]:
    return unique(map(tidy, values[:_MOST_ITEMS])) if values else ()


def _is_not_its_own(link: str) -> bool:
    return kind_of(link) is not WebsiteKind.OWN


def _may_be_its_own(email: str, links: list[str]) -> bool:
    """Overture takes e-mail addresses from websites, so some are a template's or a vendor's."""
    name, _, domain = email.lower().rpartition("@")
    is_own_domain = any(domain in link for link in links[:1])
    return not is_unread(name) and (is_own_domain or not is_a_strangers(name, domain))
