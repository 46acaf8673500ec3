"""Which listings are of one business.

Names are compared by their words, and never by a score: ABC Plumbing is one letter from ABD
Plumbing, and Joe's Plumbing LLC is five from Joes Plumbing.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from scrape_yp.leads import zips
from scrape_yp.words import plain_words, slug

_FORMS_OF_BUSINESS = frozenset(
    {
        "the", "and", "inc", "incorporated", "llc", "llp", "lp", "ltd", "limited", "co", "company",
        "corp", "corporation", "pllc", "pc", "pa",
    }
)  # fmt: skip
_SHORT = {
    "street": "st", "saint": "st", "avenue": "ave", "av": "ave", "road": "rd", "drive": "dr",
    "boulevard": "blvd", "lane": "ln", "court": "ct", "place": "pl", "parkway": "pkwy",
    "highway": "hwy", "freeway": "fwy", "expressway": "expy", "circle": "cir", "trail": "trl",
    "terrace": "ter", "square": "sq", "plaza": "plz", "north": "n", "south": "s", "east": "e",
    "west": "w", "northeast": "ne", "northwest": "nw", "southeast": "se", "southwest": "sw",
    "first": "1st", "second": "2nd", "third": "3rd", "brothers": "bros", "mister": "mr",
    "services": "svc", "service": "svc", "svcs": "svc", "center": "ctr", "associates": "assoc",
}  # fmt: skip
_UNIT = re.compile(  # after at least a number and a name, as Fl 50 is a highway
    r"(?i)(\S+\s+\S.*?)\s*(?:[,#]|\s(?:ste|suite|unit|apt|bldg|building|fl|floor|rm|room)\b).*"
)
_TOLL_FREE = re.compile(r"\+18(00|33|44|55|66|77|88)")


class Candidate(NamedTuple):
    """As much of a listing as tells it from another."""

    id: int
    name: str
    street: str | None
    city: str | None
    state: str | None
    zip: str | None


class Businesses:
    """Gathers listings into businesses, none of which gets two branches' addresses."""

    def __init__(self) -> None:
        self._members: dict[int, list[int]] = {}  # all of one business's ids have the same list
        self._street: dict[int, str] = {}  # by the first of those

    def compare(self, listings: Sequence[Candidate], phone: str | None) -> None:
        """These listings all have this phone, or with None all have one domain."""
        streets = {each.id: street_of(each.street) for each in listings}
        for same in _at_one_address(listings, streets):
            self._join(same, streets)
        is_local = phone is not None and not _TOLL_FREE.match(phone)
        for named in _of_one_name(listings, townless_too=is_local):
            addresses = {streets[each.id] for each in named} - {""}
            spellings = {each.name.lower() for each in named if streets[each.id]}
            # Branches have one name to the letter, or add a word to it. An old listing and a new
            # one have the same words, written differently.
            is_respelt = len(spellings) == 2 and len({"".join(_stems(n)) for n in spellings}) == 1
            if is_local and len(addresses) == 2 and is_respelt:
                self._join(named, streets, has_moved=True)
            elif len(addresses) > 1:
                self._join([each for each in named if not streets[each.id]], streets)
            else:
                self._join(named, streets)

    def with_several_listings(self) -> Iterator[list[int]]:
        """The ids of each, in order."""
        lists = self._members.items()
        return (sorted(ids) for id_, ids in lists if id_ == ids[0] and len(ids) > 1)

    def _join(
        self, listings: Sequence[Candidate], streets: dict[int, str], *, has_moved: bool = False
    ) -> None:
        for other in listings[1:]:
            ours, theirs = (self._of(each.id, streets) for each in (listings[0], other))
            both = {self._street[ours[0]], self._street[theirs[0]]} - {""}
            is_one_street = streets[other.id] == streets[listings[0].id] != ""
            if ours is not theirs and (len(both) < 2 or is_one_street or has_moved):
                self._street[ours[0]] = min(both, default="")
                ours += theirs
                self._members.update(dict.fromkeys(theirs, ours))

    def _of(self, id_: int, streets: dict[int, str]) -> list[int]:
        self._street.setdefault(id_, streets[id_])
        return self._members.setdefault(id_, [id_])


def words_of(name: str) -> list[str]:
    """Those that every spelling of a business's name has."""
    words = plain_words(name.replace(".", ""))
    return [_SHORT.get(word, word) for word in words if word not in _FORMS_OF_BUSINESS]


def _at_one_address(
    listings: Iterable[Candidate], streets: dict[int, str]
) -> Iterable[list[Candidate]]:
    places = defaultdict(list)
    for each in listings:
        if street := streets[each.id]:
            for where in {_town(each), (each.zip or "")[:5]} - {""} or {""}:
                places[street, where].append(each)
    return places.values()


def _of_one_name(listings: Sequence[Candidate], *, townless_too: bool) -> Iterator[list[Candidate]]:
    """In one town. A business that travels shows none, and may go with the only one there is."""
    towns = {each.id: _town(each) for each in listings}
    known = set(towns.values()) - {""}
    stand_in = min(known, default="anywhere") if townless_too and len(known) < 2 else ""
    # Under its first letters, so that a call centre's thousand names are not all compared.
    found: dict[tuple[str, str], list[tuple[list[str], list[Candidate]]]] = defaultdict(list)
    for each in listings:
        town, words = towns[each.id] or stand_in, _stems(each.name)
        if town and words:
            names = found[town, "".join(words)[:4]]
            alike = next((known for known in names if _alike(known[0], words)), None)
            if alike is None:
                names.append((words, [each]))
            else:  # its longest name stands for it, so that a short one joins no two others
                alike[0].extend(words[len(alike[0]) :])
                alike[1].append(each)
    return (named for names in found.values() for _, named in names)


def _alike(one: list[str], other: list[str]) -> bool:
    """Or one goes on where the other ends, as with Joe's Plumbing & Heating."""
    shared = min(len(one), len(other))
    return "".join(one) == "".join(other) or (shared > 1 and one[:shared] == other[:shared])


def _stems(name: str) -> list[str]:
    return [word.removesuffix("s") if len(word) > 3 else word for word in words_of(name)]


def street_of(address: str | None) -> str:
    """Without its suite. Empty unless it has a number, as a post box or a mere road has not."""
    words = slug(_UNIT.sub(r"\1", (address or "")[:200])).split("-")
    return " ".join(_SHORT.get(word, word) for word in words) if words[0][:1].isdigit() else ""


def _town(listing: Candidate) -> str:
    return zips.letters(f"{listing.city}, {listing.state or ''}") if listing.city else ""
