"""Which businesses are wanted. `targets/filter_flags.py` makes this from what a user gives."""

from dataclasses import dataclass, fields, replace
from typing import Any, Literal, Self

import msgspec

from scrape_yp.leads.areas import Area
from scrape_yp.leads.contacts import ContactList

NO_WEBSITE = "none"  # among the values of `website_is`


@dataclass(frozen=True, slots=True)
class JobView:
    """The job by whose searches a business is judged to be new or gone."""

    id: int
    since: float | None  # the end of its previous reading, if it has had one


@dataclass(frozen=True, slots=True)
class Filter:
    """Stored as JSON with searches and runs, so a field is never renamed."""

    has_email: bool = False
    has_website: bool | None = None
    new_since: float | None = None
    unique_by: tuple[str, ...] | None = None  # of those that share any of these values, the oldest
    words: str | None = None  # each must occur in the name, a category, the place or a contact
    area: Area | None = None  # it also names the towns to search
    located_in: Area | None = None
    has_phone: bool = False
    has_contact: bool = False
    min_years: int | None = None
    min_rating: float | None = None
    min_reviews: int | None = None
    website_is: tuple[str, ...] = ()
    no_chains: bool = False
    exclude: tuple[ContactList, ...] = ()
    changed_since: float | None = None
    gone: bool | Literal["too"] | None = None  # None, for not given, leaves them out as False does
    merge: bool = False
    limit: int | None = None
    seen_since: float | None = None  # the start of a refresh, in which only fresh rows meet a goal
    new: bool = False
    changed: bool = False
    job: JobView | None = None
    ages: tuple[tuple[str, float], ...] = ()  # the times that were given as an age, in seconds
    also: "Filter | None" = None  # a job's own conditions, where further filters name the same

    @classmethod
    def decode(cls, stored: str) -> Self:
        return msgspec.json.decode(stored, type=cls)

    def encode(self) -> str:
        return msgspec.json.encode(self.as_stored()).decode()

    def as_stored(self) -> "Filter":
        """Without the contacts of its lists, which may be many."""
        return replace(
            self, exclude=tuple(replace(each, keys=frozenset()) for each in self.exclude)
        )

    @property
    def compares_businesses(self) -> bool:
        """Whether one business's fate can depend on the others in the list."""
        return bool(self.merge or self.unique_by or self.limit)

    def known_from_cards(self) -> "Filter":
        """As much of it as can be told of one business before its own pages are read."""
        return replace(
            self, has_email=False, has_contact=False, words=None, changed_since=None,
            unique_by=None, merge=False, limit=None, seen_since=None, new=False, changed=False, job=None,
            ages=(),
        )  # fmt: skip

    def over(self, earlier: "Filter") -> "Filter":
        """`earlier`, with whatever this one sets. The files of both apply."""
        given = (field for field in fields(self) if getattr(self, field.name) != field.default)
        both = replace(earlier, **{field.name: getattr(self, field.name) for field in given})
        lists = {each.path: each for each in (*earlier.exclude, *self.exclude)}
        ages = {name: age for name, age in earlier.ages if getattr(self, name) is None}
        return replace(
            both, exclude=tuple(lists.values()), ages=tuple((ages | dict(self.ages)).items())
        )

    def narrowing(self, job: "Filter") -> "Filter":
        """Those that pass both. Only what this one says of gone businesses replaces the job's."""
        both = replace(
            self.over(job),
            limit=min(filter(None, (self.limit, job.limit)), default=None),
            unique_by=tuple({*(job.unique_by or ()), *(self.unique_by or ())}) or None,
        )
        replaced = {
            field.name: value
            for field in fields(job)
            if (value := getattr(job, field.name)) not in (field.default, getattr(both, field.name))
            and field.name not in ("limit", "unique_by", "exclude", "gone", "ages")
        }
        return replace(both, also=Filter(gone="too", **replaced) if replaced else None)

    def as_of(self, now: float) -> "Filter":
        """With each time that was given as an age, such as 7d, counted back from `now`."""
        times: dict[str, Any] = {name: now - age for name, age in self.ages}
        return replace(self, **times)
