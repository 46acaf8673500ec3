"""Which of the places that a release of Overture has added are old ones under a new id.

A pair becomes one stored business for good, so only clear matches are paired.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from scrape_yp.leads.company import Company
from scrape_yp.leads.matching import Candidate
from scrape_yp.words import slug

# What the old and the new place must share, from the surest sign to the least sure.
_ONE_BRANCH = (("name", "street", "phone"), ("name", "street"))
# Branches share these, and so do neighbours. They count only if no other listed place has them.
_IF_UNIQUE = (
    ("first word", "street", "phone"), ("name", "local phone"), ("name", "position"),
    ("phone", "website"), ("phone", "email"), ("street", "website"), ("street", "email"),
    ("name", "website"), ("name", "email"), ("name", "no phone or street"),
)  # fmt: skip


@dataclass(eq=False)
class Listed:
    """A place, and the first and the last reading in which one search listed it."""

    company: Company
    first_reading: int
    last_reading: int

    @cached_property
    def marks(self) -> dict[str, Hashable]:
        it = self.company
        listing = Candidate(
            0, it.name, it.phone, it.domain, it.website, it.street, it.city, it.state, it.zip
        )
        street, is_chain = listing.place.street, it.brand or listing.is_brand
        return {
            "name": listing.letters,
            "first word": listing.first_word,
            "street": (street.number, street.name) if street else slug(it.street or ""),
            "phone": it.phone,
            "local phone": listing.has_local_phone and it.phone,
            "position": it.latitude and (it.latitude, it.longitude),
            "website": not is_chain and it.domain and listing.page,
            "email": not is_chain and it.email,
            "no phone or street": not (it.phone or it.street or is_chain),
        }


def pairs(missed: Sequence[Listed], listed: Sequence[Listed]) -> Iterator[tuple[Listed, Listed]]:
    """Pair each place that a reading has `missed` with any `listed` place that replaces it."""
    paired = set[Listed]()

    def may_succeed(old: Listed, new: Listed) -> bool:
        return paired.isdisjoint((old, new)) and new.first_reading > old.last_reading

    # Overture repeats some places. Where nothing tells them apart, any pairing is as good.
    alike = defaultdict(list)
    for each in listed:
        alike[tuple(each.marks.values())].append(each)
    for old in missed:
        if new := next((n for n in alike[tuple(old.marks.values())] if may_succeed(old, n)), None):
            paired |= {old, new}
            yield old, new
    for names in (*_ONE_BRANCH, *_IF_UNIQUE):
        sharing = _by_marks(listed, names)
        for key, (old, *rivals) in _by_marks((m for m in missed if m not in paired), names).items():
            found = [n for n in sharing[key] if names in _IF_UNIQUE or may_succeed(old, n)]
            if not rivals and len(found) == 1 and may_succeed(old, found[0]):
                paired |= {old, found[0]}
                yield old, found[0]


def _by_marks(places: Iterable[Listed], names: Sequence[str]) -> dict[Hashable, list[Listed]]:
    found: dict[Hashable, list[Listed]] = defaultdict(list)
    for each in places:
        if all(key := tuple(each.marks[name] for name in names)):
            found[key].append(each)
    return found
