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
        Flag(
            "Keep only the first N leads. A crawl stops once it has them.", int, within=(1, 10**9)
        ),
    ] = None
    has_email: Annotated[bool, Flag("Keep only businesses with an e-mail address.")] = False
    mailable: Annotated[
        bool,
        Flag(
            "Keep only businesses with an e-mail address, and not one at a domain that "
            "--check-emails found unable to take mail."
        ),
    ] = False
    has_phone: Annotated[bool, Flag("Keep only businesses with a phone number.")] = False
    has_contact: Annotated[
        bool, Flag("Keep only businesses with a phone number or an e-mail address.")
    ] = False
    has_street: Annotated[bool, Flag("Keep only businesses with a street address.")] = False
    has_website: Annotated[
        bool | None,
        Flag("Keep only businesses with a website."),
        Flag("Keep only businesses that have no website.", name="no_website"),
    ] = None
    website_is: Annotated[
        tuple[str, ...],
        Flag(
            f"Keep only businesses whose website is any of: {', '.join(_WEBSITE_IS)}.", list,
            "A,B", choices=_WEBSITE_IS,
        ),
    ] = ()  # fmt: skip
    area: Annotated[
        Area | None,  # it also names the towns to search
        Flag(
            'The town or ZIP code at the middle of the area, such as "Dallas, TX".', str, "PLACE",
            name="near",
        ),
        Flag("How many miles around --near the area reaches.", float, name="miles"),
        Flag('A county to cover, such as "Collin, TX".', list, "COUNTY", name="county"),
    ] = None  # fmt: skip
    located_in: Annotated[
        Area | None,
        Flag(
            "Keep only businesses whose own street address or town is in this town, ZIP code, "
            "county or state.", list, "PLACE",
        ),
    ] = None  # fmt: skip
    min_years: Annotated[
        int | None,
        Flag(
            "Keep only businesses that have been open for N years or more.", int, within=(0, 1000)
        ),
    ] = None
    min_rating: Annotated[
        float | None, Flag("Keep only businesses rated N stars or more.", float, within=(0, 5))
    ] = None
    min_reviews: Annotated[
        int | None, Flag("Keep only businesses with N reviews or more.", int, within=(0, 10**9))
    ] = None
    min_confidence: Annotated[
        float | None,
        Flag(
            "Leave out Overture's businesses whose score is under N, such as 0.5. The score, from "
            "0 to 1, is how sure Overture is that a business exists.",
            float,
            within=(0, 1),
        ),
    ] = None
    source: Annotated[
        tuple[str, ...],  # it also names the sources to search
        Flag(
            f"Where businesses come from: {YELLOWPAGES} (what a crawl reads by default) or "
            f"{OVERTURE} (open map data, and much faster).", list, "NAME",
            choices=tuple(SOURCE_NAMES),
        ),
    ] = ()  # fmt: skip
    no_chains: Annotated[bool, Flag("Leave out the branches of national chains.")] = False
    exclude: Annotated[
        tuple[ContactList, ...],
        Flag(
            "Leave out businesses whose phone number, e-mail address or website is in this CSV or "
            "XLSX file.", list, "FILE",
        ),
    ] = ()  # fmt: skip
    new_since: Annotated[
        float | None,
        Flag(
            "Keep only businesses first found since a date, such as 2026-12-01 (UTC), or within an "
            "age, such as 7d.",
            date,
            "WHEN",
        ),
    ] = None
    changed_since: Annotated[
        float | None,
        Flag(
            "Keep only businesses that have changed since a date, or within an age such as 7d.",
            date,
            "WHEN",
        ),
    ] = None
    new: Annotated[
        bool, Flag("Keep only businesses that are new since the job's previous reading.")
    ] = False
    changed: Annotated[
        bool, Flag("Keep only businesses that have changed since the job's previous reading.")
    ] = False
    gone: Annotated[
        bool | Literal["too"] | None,  # None means not given, and leaves them out too
        Flag("Keep only businesses that are gone: a later reading no longer found them."),
        Flag(
            "Leave out businesses that are no longer listed. This is the default.", name="not_gone"
        ),
        Flag("Also keep businesses that are no longer listed.", name="include_gone"),
    ] = None
    merge: Annotated[
        bool, Flag("Join the listings of one business into one row, with all their contacts.")
    ] = False
    unique_by: Annotated[
        tuple[str, ...] | None,  # keeps the oldest of those that share any of these values
        Flag(
            "Keep only one of the businesses that share a phone number, a domain or an "
            "e-mail address.",
            list,
            choices=("phone", "domain", "email"),
        ),
    ] = None
    search: Annotated[
        str | None,
        Flag(
            "Keep only businesses with all these words in their name, trade, place or contacts.",
            str,
            "WORDS",
        ),
    ] = None
    sort: Annotated[
        str | None,
        Flag(
            f"Sort the rows by one of: {', '.join(orders.ORDERS)}.", str, "ORDER",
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
