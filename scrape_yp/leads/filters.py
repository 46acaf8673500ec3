"""Which businesses are wanted. `targets/filter_flags.py` makes this from what a user gives."""

from dataclasses import dataclass, fields, replace
from datetime import date
from typing import Annotated, Any, Literal, Self

import msgspec

from scrape_yp.errors import InputError
from scrape_yp.leads import orders
from scrape_yp.leads.company import OVERTURE, SOURCE_NAMES, YELLOWPAGES, WebsiteStatus
from scrape_yp.leads.contact_lists import ContactList
from scrape_yp.leads.flags import Flag
from scrape_yp.leads.websites import WebsiteKind
from scrape_yp.option_names import option
from scrape_yp.places.areas import Area, Point

NO_WEBSITE = "none"  # among the values of `website_is`
_WEBSITE_IS = (NO_WEBSITE, *map(str, WebsiteKind), *map(str, WebsiteStatus))


@dataclass(frozen=True, slots=True)
class JobView:
    """The job whose searches decide whether a business is new or gone."""

    id: int
    since: float | None  # the end of its previous reading, if it has had one


@dataclass(frozen=True, slots=True)
class Filter:
    """Stored as JSON with searches and runs, so a field is never renamed.

    A new filter needs a field here, with its `Flag`, and its SQL in `db/lists/conditions.py`.
    """

    limit: Annotated[
        int | None,
        Flag("Only the first N. A crawl stops once it has them.", int, within=(1, 10**9)),
    ] = None
    has_email: Annotated[bool, Flag("Only businesses with an e-mail address.")] = False
    mailable: Annotated[
        bool, Flag("Only those with an e-mail address that is not known to be at a dead domain.")
    ] = False
    has_phone: Annotated[bool, Flag("Only those with a phone.")] = False
    has_contact: Annotated[bool, Flag("Only those with a phone or an e-mail address.")] = False
    has_street: Annotated[bool, Flag("Only those with a street address.")] = False
    has_website: Annotated[
        bool | None,
        Flag("Only those with a website."),
        Flag("Only those without one.", name="no_website"),
    ] = None
    website_is: Annotated[
        tuple[str, ...],
        Flag(
            f"Only those whose website is any of: {', '.join(_WEBSITE_IS)}.", list, "A,B",
            choices=_WEBSITE_IS,
        ),
    ] = ()  # fmt: skip
    area: Annotated[
        Area | None,  # it also names the towns to search
        Flag(
            'The town or ZIP code at the middle of the area: "Dallas, TX".', str, "PLACE",
            name="near",
        ),
        Flag("How far from it to go.", float, name="miles"),
        Flag('An area, such as "Collin, TX".', list, "COUNTY", name="county"),
    ] = None  # fmt: skip
    located_in: Annotated[
        Area | None,
        Flag(
            "Only businesses whose own street address or town is in this town, ZIP, county or "
            "state.", list, "PLACE",
        ),
    ] = None  # fmt: skip
    min_years: Annotated[
        int | None, Flag("Only those so long in business.", int, within=(0, 1000))
    ] = None
    min_rating: Annotated[
        float | None, Flag("Only those with so many stars.", float, within=(0, 5))
    ] = None
    min_reviews: Annotated[
        int | None, Flag("Only those with so many reviews.", int, within=(0, 10**9))
    ] = None
    min_confidence: Annotated[
        float | None,
        Flag("Of Overture's places, only those that it is so sure of: 0.5.", float, within=(0, 1)),
    ] = None
    source: Annotated[
        tuple[str, ...],  # it also names the sources to search
        Flag(
            f"Where businesses come from: {YELLOWPAGES}, which a crawl reads unless it is told "
            f"otherwise, or {OVERTURE}.", list, "NAME", choices=tuple(SOURCE_NAMES),
        ),
    ] = ()  # fmt: skip
    no_chains: Annotated[bool, Flag("Leave out national brands' branches.")] = False
    exclude: Annotated[
        tuple[ContactList, ...],
        Flag(
            "Leave out those whose phone, e-mail address or domain is in this CSV or XLSX file.",
            list, "FILE",
        ),
    ] = ()  # fmt: skip
    new_since: Annotated[
        float | None, Flag("Only those first seen since: 2026-12-01 (UTC), or 7d.", date, "WHEN")
    ] = None
    changed_since: Annotated[
        float | None, Flag("Only those that have changed since.", date, "WHEN")
    ] = None
    new: Annotated[bool, Flag("Only those that are new since the job's previous reading.")] = False
    changed: Annotated[
        bool, Flag("Only those that have changed since the job's previous reading.")
    ] = False
    gone: Annotated[
        bool | Literal["too"] | None,  # None means not given, and leaves them out too
        Flag("Only those that a refresh no longer found."),
        Flag("Leave those out, as is the default.", name="not_gone"),
        Flag("Keep those in the list, with all the others.", name="include_gone"),
    ] = None
    merge: Annotated[
        bool, Flag("One row for each business, with the contacts of all its listings.")
    ] = False
    unique_by: Annotated[
        tuple[str, ...] | None,  # keeps the oldest of those that share any of these values
        Flag("One row for businesses that share this.", list, choices=("phone", "domain", "email")),
    ] = None
    search: Annotated[
        str | None,
        Flag("Only those with each word in their name, trade, place or contacts.", str, "WORDS"),
    ] = None
    sort: Annotated[
        str | None,
        Flag(
            f"The order of the rows: {', '.join(orders.ORDERS)}.", str, "ORDER",
            choices=orders.ORDERS,
        ),
    ] = None  # fmt: skip
    synonyms: tuple[tuple[str, str], ...] = ()  # the directory's words for those of `search`
    final_sort: str | None = None  # applied after the limit, so it only reorders the rows
    measured_from: Point | None = None  # the centre for `miles`, if there is no `area`
    undelivered: bool = False  # only those that the `job` has not delivered
    seen_since: float | None = None  # when a refresh began: only rows seen since count for a goal
    job: JobView | None = None
    ages: tuple[tuple[str, float], ...] = ()  # the times that were given as an age, in seconds
    # A job's own conditions, where further filters set the same fields.
    also: "Filter | None" = None

    @classmethod
    def decode(cls, stored: str) -> Self:
        return msgspec.json.decode(stored, type=cls)

    def encode(self) -> str:
        return msgspec.json.encode(self.as_stored()).decode()

    def as_stored(self) -> "Filter":
        """This filter without the contacts of its `exclude` lists, which may be very many."""
        return replace(
            self, exclude=tuple(replace(each, keys=frozenset()) for each in self.exclude)
        )

    @property
    def compares_businesses(self) -> bool:
        """Whether keeping one business can depend on the others in the list."""
        return bool(self.merge or self.unique_by or self.limit)

    @property
    def centre(self) -> Point | None:
        areas = (self.area, self.also and self.also.area)
        return next((area.centre for area in areas if area and area.centre), self.measured_from)

    def check_order(self) -> None:
        if orders.MILES in (self.sort, self.final_sort) and not self.centre:
            raise InputError(
                f"{option('sort', orders.MILES)} needs a place to measure from. Give "
                f"{option('near')} and {option('miles')} too."
            )

    def for_its_sources(self) -> "Filter":
        """This filter with `merge` on if it names Overture, which often lists a business twice."""
        if OVERTURE in self.source:
            return replace(self, source=tuple(sorted(self.source)), merge=True)
        return self

    def known_from_cards(self) -> "Filter":
        """The conditions that can be checked for one business before its own pages are read."""
        return replace(
            self, has_email=False, has_contact=False, search=None, changed_since=None,
            unique_by=None, merge=False, limit=None, seen_since=None, new=False, changed=False,
            job=None, ages=(), sort=None, final_sort=None, undelivered=False, mailable=False,
            synonyms=(),
        )  # fmt: skip

    def over(self, earlier: "Filter") -> "Filter":
        """`earlier`, with each field that this filter sets replaced. Both `exclude` lists apply."""
        given = (field for field in fields(self) if getattr(self, field.name) != field.default)
        both = replace(earlier, **{field.name: getattr(self, field.name) for field in given})
        lists = {each.path: each for each in (*earlier.exclude, *self.exclude)}
        ages = {name: age for name, age in earlier.ages if getattr(self, name) is None}
        return replace(
            both, exclude=tuple(lists.values()), ages=tuple((ages | dict(self.ages)).items())
        )

    def narrowing(self, job: "Filter") -> "Filter":
        """A filter for the businesses that pass both this one and the `job`'s.

        Only `gone` replaces the job's value. If this filter has an order but no limit, the job's
        own order still picks the rows within the job's limit, and they are sorted afterwards.
        """
        both = replace(
            self.over(job),
            limit=min(filter(None, (self.limit, job.limit)), default=None),
            unique_by=tuple({*(job.unique_by or ()), *(self.unique_by or ())}) or None,
        )
        if self.sort and not self.limit:
            both = replace(both, sort=job.sort, final_sort=self.sort)
        replaced = {
            field.name: value
            for field in fields(job)
            if (value := getattr(job, field.name)) not in (field.default, getattr(both, field.name))
            and field.name not in ("limit", "unique_by", "exclude", "gone", "ages", "sort")
        }
        return replace(both, also=Filter(gone="too", **replaced) if replaced else None)

    def as_of(self, now: float) -> "Filter":
        """This filter with each age, such as 7d, turned into a time counted back from `now`."""
        times: dict[str, Any] = {name: now - age for name, age in self.ages}
        return replace(self, **times)
