"""Grouping the listings that match into businesses, without following chains of matches.

If A matches B, and B matches C, A and C may still be different businesses. So two groups are joined
only if all their listings can be of one business: they have alike names, or all have one phone, or
all name one person.
"""

from collections.abc import Hashable, Iterator, Sequence
from itertools import combinations, islice, product

from scrape_yp.leads.matching import (
    Candidate,
    Index,
    Match,
    Place,
    Words,
    are_alike,
    by_content,
    match,
)

_ELSEWHERE = (Match.RESPELT_STREET, Match.MOVED)


class _Group:
    def __init__(self, listing: Candidate) -> None:
        self.ids = [listing.id]
        self.names: set[Words] | None = {listing.words}  # None if some are not alike
        self.places = {_street_and_town(listing): listing.place}  # whatever the ZIP codes
        self.phones = {listing.phone}
        self.pages = {listing.page}
        self.own_sites = {listing.own_site} - {None}
        self.people = {listing.person}
        self.is_gone = bool(listing.gone_at)  # true only if all its listings are gone
        self.trades = listing.trades  # those that all its listings have

    def can_take(self, other: "_Group", why: Match) -> bool:
        if why == Match.RETURNED:
            return self.is_gone or other.is_gone
        places = product(self.places.values(), other.places.values())
        if why not in _ELSEWHERE and any(here.differs_from(there) for here, there in places):
            return False
        has_one_phone = len(self.phones) == 1 and self.phones == other.phones != {None}
        if why == Match.ONE_PERSON:
            return has_one_phone or (len(self.people) == 1 and self.people == other.people)
        if names := self._alike_names(other):
            phones_differ = len((self.phones | other.phones) - {None}) > 1
            are_two = phones_differ and self.people.isdisjoint(other.people)
            has_one_page = len(self.pages) == 1 and self.pages == other.pages and not are_two
            return has_one_phone or has_one_page or len(set(map("".join, names))) == 1
        sites_differ = self.own_sites and other.own_sites and self.own_sites != other.own_sites
        if why == Match.PHONE_AND_STREET:
            return has_one_phone and not (sites_differ and self.trades.isdisjoint(other.trades))
        return has_one_phone and why == Match.RELATED_NAMES

    def take(self, other: "_Group") -> None:
        self.names = self._alike_names(other)
        self.ids += other.ids
        self.places = other.places | self.places
        self.phones |= other.phones
        self.pages |= other.pages
        self.own_sites |= other.own_sites
        self.people |= other.people
        self.trades &= other.trades
        self.is_gone &= other.is_gone

    def _alike_names(self, other: "_Group") -> set[Words] | None:
        if self.names is None or other.names is None:
            return None
        pairs = product(self.names, other.names)
        return self.names | other.names if all(are_alike(*pair) for pair in pairs) else None


class Businesses:
    """Groups of listings. Compare those that share a phone first, as that is the best evidence."""

    def __init__(self) -> None:
        self._groups: dict[int, _Group] = {}

    def compare(self, listings: Sequence[Candidate]) -> None:
        for why, one, other in _pairs(listings):
            groups = (self._groups.get(each.id) or _Group(each) for each in (one, other))
            small, large = sorted(groups, key=lambda group: len(group.ids))
            if small is not large and large.can_take(small, why):
                large.take(small)
                self._groups.update(dict.fromkeys((one.id, other.id, *small.ids), large))

    def with_several_listings(self) -> Iterator[list[int]]:
        """The sorted listing ids of each business that has more than one listing."""
        return (sorted(group.ids) for id_, group in self._groups.items() if id_ == group.ids[0])


def _pairs(listings: Sequence[Candidate]) -> Iterator[tuple[Match, Candidate, Candidate]]:
    """The pairs of listings that match: the surest first, and then those with the closest names."""
    ordered, index = sorted(listings, key=by_content), Index(listings)
    position = {each: n for n, each in enumerate(ordered)}
    found = {each: index.matches(each) for each in ordered}
    unsure = {each for each in ordered if _fits_several_branches(each, list(found[each]))}
    pairs = (
        (why, abs(len(one.letters) - len(other.letters)), position[one], position[other])
        for one in ordered
        for other, why in found[one].items()
        if not (one in unsure or other in unsure) or _say_the_same(one.place, other.place)
    )
    return ((why, ordered[one], ordered[other]) for why, _, one, other in sorted(pairs))


def _fits_several_branches(listing: Candidate, matches: Sequence[Candidate]) -> bool:
    """Whether the listing matches several branches, so that we cannot tell which one it is.

    An old and a new street address of one business do not count as two branches.
    """
    at_each_place = {_street_and_town(each): each for each in (listing, *matches)}.values()
    apart = (pair for pair in combinations(at_each_place, 2) if _are_apart(*pair))
    first_two = list(islice(apart, 2))
    return len(first_two) > 1 or any(match(*pair) is None for pair in first_two)


def _street_and_town(listing: Candidate) -> Hashable:
    return listing.place.street, listing.place.town


def _are_apart(one: Candidate, other: Candidate) -> bool:
    return one.place.differs_from(other.place) and match(one, other) != Match.RESPELT_STREET


def _say_the_same(one: Place, other: Place) -> bool:
    """Whether the two places give the same parts of a street address, and do not differ."""
    return one.parts_given == other.parts_given and not one.differs_from(other)
