"""Whether two listings are of one business, judged by those two alone."""

import json
import re
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass
from enum import IntEnum, auto
from functools import cached_property
from typing import NamedTuple

from scrape_yp.leads import chains, streets
from scrape_yp.leads.business_names import words_of
from scrape_yp.leads.company import OVERTURE, source_of
from scrape_yp.leads.mailboxes import is_webmail
from scrape_yp.leads.websites import WebsiteKind, kind_of, own_domain, site_of
from scrape_yp.places import zips

Words = tuple[str, ...]

_KEPT_PER_KEY = 8  # so that a call centre's thousandth listing costs no more than its tenth
_WORDS_COMPARED = 12

_TOLL_FREE = re.compile(r"\+18(00|33|44|55|66|77|88)")
_DEGREES = "md|dds|dmd|dvm|dpm|phd|esq|cpa|lcsw|aprn"
_PRACTITIONER = re.compile(rf"(?i)^dr |\b({_DEGREES})\b| (do|dc|od)$")
_TITLES = frozenset({"dr", "do", "dc", "od", *_DEGREES.split("|")})


class Match(IntEnum):
    """Why two listings are of one business, from the surest reason to the least sure."""

    NAME_AND_STREET = auto()
    RESPELT_STREET = auto()
    MOVED = auto()
    NAME_AND_TOWN = auto()
    ONE_PERSON = auto()  # at one street address
    RELATED_NAMES = auto()  # with one phone at one street address
    PHONE_AND_STREET = auto()
    RETURNED = auto()  # one is gone, and the other has come since


class Place(NamedTuple):
    street: streets.Street | None
    town: str
    zip: str

    @property
    def parts_given(self) -> tuple[bool, bool]:
        return bool(self.street), bool(self.town)

    def differs_from(self, other: "Place") -> bool:
        """Whether the street or the town differs.

        A part that either leaves blank does not count.
        """
        if self.street and other.street and not self.street.is_same(other.street):
            return True
        return self.is_in_another_town_than(other)

    def is_in_another_town_than(self, other: "Place") -> bool:
        """Two names with one ZIP code are one town, since a suburb may go by its city's name."""
        are_named = self.town and other.town
        return bool(are_named and self.town != other.town and (self.zip or None) != other.zip)


@dataclass(eq=False)
class Candidate:
    """The fields of a stored listing that are needed to match it with others."""

    id: int
    name: str
    phone: str | None
    domain: str | None
    website: str | None
    street: str | None
    city: str | None
    state: str | None
    zip: str | None
    email: str | None = None
    gone_at: float | None = None
    categories: str | None = None  # as JSON
    first_seen: float = 0
    last_seen: float = 0
    ypid: str = ""

    def __post_init__(self) -> None:
        words = words_of(self.name)[:_WORDS_COMPARED] or self.name.casefold().split()
        self.words = tuple(word.removesuffix("s") if len(word) > 3 else word for word in words)
        self.letters = "".join(self.words)
        # The same for Smith, John DDS as for Dr. John Smith.
        self.person = tuple(sorted(word for word in self.words if word not in _TITLES))
        city = (self.city or "").partition(",")[0]
        town = zips.letters(f"{city}, {self.state or ''}") if city else ""
        self.place = Place(streets.parse(self.street), town, (self.zip or "")[:5])
        self.has_local_phone = bool(self.phone and not _TOLL_FREE.match(self.phone))
        self.page = (self.website or "").lower().partition("//")[2].removeprefix("www.").rstrip("/")

    @cached_property
    def own_site(self) -> str | None:
        """The domain of the listing's own website, or else that of its e-mail address.

        It is None for a doctor or a lawyer, who may have a website besides that of the practice.
        """
        if self.is_practitioner:
            return None
        if self.website and kind_of(self.website) == WebsiteKind.OWN:
            return own_domain(self.website) or site_of(self.website)
        host = (self.email or "").rpartition("@")[2]
        return None if is_webmail(host) else own_domain(f"//{host}")

    @cached_property
    def trades(self) -> frozenset[str]:
        return frozenset(json.loads(self.categories or "[]"))

    @cached_property
    def is_practitioner(self) -> bool:
        return bool(_PRACTITIONER.search(self.name.replace(".", "")))

    @cached_property
    def is_brand(self) -> bool:
        return chains.is_chain(self.name, self.state, self.domain, ())

    @cached_property
    def first_word(self) -> str:
        """The first word of the name that is not part of the town's name."""
        of_town = words_of(self.city or "")
        return next((word for word in self.words if word not in of_town), self.letters)


def are_alike(one: Words, other: Words) -> bool:
    """Whether the names are equal, or one extends the other, as Joe's Plumbing & Heating does."""
    shared = min(len(one), len(other))
    return (shared > 1 and one[:shared] == other[:shared]) or "".join(one) == "".join(other)


def match(one: Candidate, other: Candidate) -> Match | None:
    """Why the two listings are one business, or None. Their order makes no difference."""
    if one.place.is_in_another_town_than(other.place):
        return None
    has_returned = _has_returned(one, other) or _has_returned(other, one)
    return _by_shared_values(one, other) or (Match.RETURNED if has_returned else None)


def _has_returned(old: Candidate, new: Candidate) -> bool:
    """Whether `new` is the gone business `old`, back with the same website or e-mail address."""
    if not old.gone_at or new.first_seen <= old.last_seen or old.is_brand:
        return False
    if source_of(old.ypid) == source_of(new.ypid) == OVERTURE:  # `succession` has ruled it out
        return False
    has_one_site = old.domain and (old.domain, old.page) == (new.domain, new.page)
    here, there = old.place.street, new.place.street
    return bool(has_one_site or (old.email and old.email == new.email)) and bool(
        old.letters == new.letters
        or (old.phone and old.phone == new.phone)
        or (here and there and here.is_same(there))
    )


def _by_shared_values(one: Candidate, other: Candidate) -> Match | None:
    share_a_phone = one.phone is not None and one.phone == other.phone
    share_a_domain = one.domain is not None and one.domain == other.domain
    if not (share_a_phone or share_a_domain):
        is_alike = one.email and (one.email, one.letters) == (other.email, other.letters)
        return _by_place(one, other, False) if is_alike else _by_premises(one, other)
    if are_alike(one.words, other.words):
        # On a mall's domain, Oak Mall Barber has a phone or a page that is not Oak Mall's.
        is_one_page = share_a_domain and one.page == other.page and not (one.phone and other.phone)
        if share_a_phone or is_one_page or one.letters == other.letters:
            return _by_place(one, other, share_a_phone)
    here, there = one.place.street, other.place.street
    if not (here and there and here.is_same(there)):
        return None
    if one.person == other.person and (one.is_practitioner or other.is_practitioner):
        return Match.ONE_PERSON
    # When a business closes, a stranger may take over its phone along with its premises.
    is_either_gone = one.gone_at or other.gone_at
    return _by_phone_and_street(one, other) if share_a_phone and not is_either_gone else None


def _by_premises(one: Candidate, other: Candidate) -> Match | None:
    """Match by name and street alone, as when a business comes back with another phone."""
    here, there = one.place.street, other.place.street
    is_one_zip = one.place.zip and one.place.zip == other.place.zip
    if one.letters != other.letters or (one.domain and other.domain) or not is_one_zip:
        return None
    return Match.NAME_AND_STREET if here and there and here.is_same(there) else None


def _by_place(one: Candidate, other: Candidate, share_a_phone: bool) -> Match | None:
    """Match listings that have alike names, and are not known to be in different towns."""
    here, there = one.place, other.place
    is_local = share_a_phone and one.has_local_phone
    if not (here.street and there.street):  # a business that travels may not even show a town
        return Match.NAME_AND_TOWN if is_local or (here.town and there.town) else None
    if here.street.is_same(there.street):
        return Match.NAME_AND_STREET
    if share_a_phone and here.street.may_be_mistaken_for(there.street):
        return Match.RESPELT_STREET
    # Branches have one name to the letter, or add a word to it. An old listing and a new one have
    # the same words, and are written differently or else the old one is gone.
    is_one_old = one.name.lower() != other.name.lower() or bool(one.gone_at) != bool(other.gone_at)
    return Match.MOVED if is_local and one.letters == other.letters and is_one_old else None


def _by_phone_and_street(one: Candidate, other: Candidate) -> Match | None:
    """Match listings that share a phone and a street address, but have different names.

    A clinic's doctors are one business, and so is a roofer who trades under two names. A shop and a
    parcel counter inside it are two.
    """
    if one.first_word == other.first_word and not (one.is_practitioner or other.is_practitioner):
        return Match.RELATED_NAMES
    if one.own_site and other.own_site:
        are_two = one.own_site != other.own_site and one.trades.isdisjoint(other.trades)
    else:
        are_two = _is_a_counter_in(one, other) or _is_a_counter_in(other, one)
    return None if are_two else Match.PHONE_AND_STREET


def _is_a_counter_in(counter: Candidate, shop: Candidate) -> bool:
    """Whether `counter` is a brand's outlet inside `shop`.

    It is not if the shop belongs to the brand: "Bob Ray, State Farm Agent", or a chain's dentist.
    """
    names_the_brand = "".join(counter.words[:2]) in shop.letters
    return counter.is_brand and not (names_the_brand or shop.is_practitioner)


class Index:
    """Finds the listings that match a given one, without comparing it with them all."""

    def __init__(self, listings: Iterable[Candidate]) -> None:
        self._listings: dict[Hashable, list[Candidate]] = defaultdict(list)
        for each in sorted(listings, key=by_content):
            names = [("is", each.letters), *(("begins", start) for start in _beginnings(each))]
            for key in _keys(each, names):
                # Those with no street are counted apart, or they could crowd out those with one.
                last = self._listings[key][-_KEPT_PER_KEY:]
                if len(last) < _KEPT_PER_KEY or last[0].place.parts_given != each.place.parts_given:
                    self._listings[key].append(each)

    def matches(self, listing: Candidate) -> dict[Candidate, Match]:
        """The listings that match, and why. Of very many that share one key, only the first few."""
        names = [("is", start) for start in (listing.letters, *_beginnings(listing))]
        keys = _keys(listing, [*names, ("begins", listing.letters)])
        near = dict.fromkeys(each for key in keys for each in self._listings.get(key, ()))
        near.pop(listing, None)
        return {each: found for each in near if (found := match(listing, each))}


def by_content(each: Candidate) -> tuple[object, ...]:
    """A sort key that ignores the order of arrival, and keeps those with no street together."""
    values = (each.name, each.street, each.city, each.state, each.zip, each.phone, each.website)
    return (each.place.parts_given, *(value or "" for value in values), each.id)


def _beginnings(listing: Candidate) -> list[str]:
    return ["".join(listing.words[:count]) for count in range(2, len(listing.words))]


def _keys(listing: Candidate, names: list[tuple[str, str]]) -> Iterator[Hashable]:
    """Index keys, of which matching listings share at least one.

    Each key holds only a few listings, so narrow keys catch the matches that a full wide key
    misses.
    """
    street, town, code = listing.place
    areas: list[Hashable] = [town, code or town]
    if street:
        areas += [street.number, (street.number, street.name, town)]
    for contact in filter(None, (listing.phone, listing.domain, listing.email)):
        anywhere = [None] if contact == listing.phone else []
        yield from ((contact, area, name) for area in {*areas, *anywhere} for name in names)
        if street:
            yield contact, street.number, street.name, listing.person
    for kept in filter(None, (listing.domain and listing.page, listing.email)):
        yield from ((kept, also) for also in (listing.phone, street and street.number) if also)
    if street:
        yield code, street.number, listing.letters
    if listing.phone and street:
        address = (listing.phone, street.number, street.name)
        yield from (address, (address, town, listing.own_site), (address, listing.first_word))
