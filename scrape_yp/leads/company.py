"""A business, as a page shows it and as it is stored."""

from collections.abc import Callable, Iterable
from enum import StrEnum
from typing import Annotated

from msgspec import Struct

from scrape_yp.leads.columns import Column, Kind, Merged, Page, declared
from scrape_yp.leads.websites import WebsiteKind

YELLOWPAGES, OVERTURE = "yellowpages", "overture"  # Overture's ids begin with "overture:"
SOURCE_NAMES = {YELLOWPAGES: "Yellow Pages", OVERTURE: "Overture"}

Text = str | None
Texts = tuple[str, ...]

_CARD, _DETAIL, _SITE, _PART_OF_CARD = Page.CARD, Page.DETAIL, Page.WEBSITE, Page.PART_OF_CARD
_ALL, _HIGHEST, _ADDRESS = Merged.ALL, Merged.HIGHEST, Merged.ADDRESS
_NAMED = "contact_last_name"


class Company(Struct, frozen=True, omit_defaults=True):
    """A business. Each field is a column of the database and of the export: see `columns.py`.

    It is a Struct because each card makes several, and a frozen dataclass this wide is ten times
    slower to create.
    """

    ypid: Annotated[str, Column(Kind.CODE, width=12, after="zip")]
    name: Annotated[str, Column(width=36, on=_CARD | _DETAIL)]
    phone: Annotated[Text, Column(Kind.PHONE, width=15, on=_CARD | _DETAIL)] = None
    street: Annotated[Text, Column(width=26, on=_CARD | _DETAIL, merged=_ADDRESS)] = None
    city: Annotated[Text, Column(width=18, on=_CARD | _DETAIL, merged=_ADDRESS)] = None
    state: Annotated[Text, Column(on=_CARD | _DETAIL, merged=_ADDRESS)] = None
    zip: Annotated[Text, Column(Kind.CODE, on=_CARD | _DETAIL, merged=_ADDRESS)] = None
    service_area: Text = None
    website: Annotated[Text, Column(Kind.LINK, width=36, after="email", on=_CARD | _DETAIL)] = None
    domain: Annotated[Text, Column(width=26, goes_with="website")] = None
    emails: Annotated[Texts, Column(width=36, on=_DETAIL | _SITE, merged=_ALL)] = ()
    categories: Annotated[Texts, Column(width=36, on=_PART_OF_CARD | _DETAIL, merged=_ALL)] = ()
    rating: Annotated[float | None, Column(on=_CARD | _DETAIL, merged=_HIGHEST)] = None
    review_count: Annotated[int | None, Column(on=_CARD, merged=_HIGHEST, drifts=True)] = None
    tripadvisor_rating: Annotated[float | None, Column(on=_CARD, drifts=True)] = None
    tripadvisor_count: Annotated[int | None, Column(on=_CARD, drifts=True)] = None
    bbb: Annotated[Text, Column(on=_CARD)] = None
    years_in_business: Annotated[int | None, Column(on=_CARD, merged=_HIGHEST, drifts=True)] = None
    claimed: bool | None = None
    advertiser: bool | None = None
    price_range: Annotated[Text, Column(on=_CARD)] = None
    amenities: Annotated[Texts, Column(width=26, merged=_ALL)] = ()
    description: Annotated[Text, Column(width=36, on=_PART_OF_CARD | _DETAIL)] = None
    hours: Annotated[Texts, Column(width=26, on=_CARD | _DETAIL)] = ()
    latitude: Annotated[float | None, Column(on=_DETAIL, merged=_ADDRESS)] = None
    longitude: Annotated[float | None, Column(on=_DETAIL, merged=_ADDRESS)] = None
    extra_phones: Annotated[Texts, Column(Kind.PHONE, on=_DETAIL | _SITE)] = ()
    fax: Annotated[Text, Column(Kind.PHONE, width=15, on=_DETAIL)] = None
    social_links: Annotated[Texts, Column(width=26, on=_DETAIL | _SITE, merged=_ALL)] = ()
    payment_methods: Annotated[Texts, Column(on=_DETAIL, merged=_ALL)] = ()
    services: Annotated[Texts, Column(width=26, on=_DETAIL, merged=_ALL)] = ()
    yp_url: Annotated[Text, Column(width=26)] = None
    # The page that showed the first of `emails`.
    email_source: Annotated[Text, Column(width=36, goes_with="emails")] = None
    website_kind: Annotated[Text, Column(goes_with="website")] = None
    website_status: Annotated[Text, Column(goes_with="website", from_visit="status")] = None
    website_builder: Annotated[Text, Column(goes_with="website", from_visit="builder")] = None
    contact_form: Annotated[Text, Column(width=36, on=_SITE, from_visit="contact_form")] = None
    website_note: Annotated[Text, Column(width=36, goes_with="website", from_visit="note")] = None
    phone_extension: Annotated[Text, Column(goes_with="phone")] = None
    confidence: Annotated[float | None, Column(merged=_HIGHEST)] = None
    brand: Text = None
    licences: Annotated[Texts, Column(width=26, merged=_ALL)] = ()
    # The `Person` who leads the business.
    contact_title: Annotated[Text, Column(width=18, after="contact_name", goes_with=_NAMED)] = None
    contact_first_name: Annotated[Text, Column(after="contact_title", goes_with=_NAMED)] = None
    contact_last_name: Annotated[Text, Column(after="contact_first_name")] = None
    contact_email: Annotated[
        Text, Column(width=36, after="contact_last_name", goes_with=_NAMED)
    ] = None

    @property
    def source(self) -> str:
        return source_of(self.ypid)

    @property
    def listed_at(self) -> str | None:
        """Where its listing can be seen: its page on the directory, or else its source's name."""
        return OVERTURE if self.source == OVERTURE else self.yp_url

    @property
    def email(self) -> str | None:
        return self.emails[0] if self.emails else None

    @property
    def has_own_website(self) -> bool:
        return self.website_kind == WebsiteKind.OWN


COMPANY_COLUMNS = declared(Company)
COMPANY_FIELDS = Company.__struct_fields__


def source_of(ypid: str) -> str:
    return ypid.rpartition(":")[0] or YELLOWPAGES


def fields_where(test: Callable[[Column], object]) -> tuple[str, ...]:
    return tuple(name for name, column in COMPANY_COLUMNS.items() if test(column))


def with_companions(name: str) -> tuple[str, ...]:
    """The field's name, and those of the fields that go with it, unless only a visit fills them."""
    return (name, *fields_where(lambda column: column.goes_with == name and not column.from_visit))


def unique(values: Iterable[str | None]) -> Texts:
    """The value of a list field: each once, in order, and no blanks."""
    return tuple(dict.fromkeys(filter(None, values)))


LIST_FIELDS = fields_where(lambda column: column.holds is tuple)


class Listing(Struct, frozen=True):
    """A company as one page lists it."""

    company: Company
    rank: int | None = None
    is_partial: bool = False  # read from the JSON-LD alone, so that a blank means nothing


class WebsiteStatus(StrEnum):
    LIVE = "live"
    PARKED = "parked"  # or for sale, suspended, or a host's placeholder
    DEAD = "dead"
    REFUSED = "refused"  # by robots.txt, a block, or our own guard


class Address(Struct, frozen=True):
    email: str
    source: str  # the page that showed it
    beside: str = ""  # the words around it, which may name its branch


class Person(Struct, frozen=True):
    """Somebody who owns or leads the business, according to its website."""

    first_name: str
    last_name: str
    title: str  # as in "Owner"
    email: str | None = None  # if a page shows one that is this person's own

    @property
    def name(self) -> str:
        return f"{self.first_name} {self.last_name}"


class PageText(Struct, frozen=True, omit_defaults=True):
    """The parts of a visited page that show which business it belongs to."""

    url: str
    title: str = ""  # each name that it gives itself, on a line of its own
    text: str = ""
    phones: tuple[str, ...] = ()
    has_contacts: bool = False  # of any kind, a form included
    is_real: bool = True  # False if it is missing or empty, or shows an error message


class Finding(Struct, frozen=True, omit_defaults=True):
    """What a visit to a website found, or what a business has taken from all its visits.

    Lists are best first. `leads/ownership.py` makes the second kind from the first.
    """

    status: str
    note: str | None = None  # why the visit found no more than it did
    addresses: tuple[Address, ...] = ()
    phones: tuple[str, ...] = ()
    social_links: tuple[str, ...] = ()
    contact_form: str | None = None
    builder: str | None = None
    is_whole: bool = False  # every page that the visit wanted was read, or does not exist
    link: str = ""  # the listed one, with which the visit began
    forwards: tuple[str, ...] = ()  # the pages on other sites that the link led to
    why_missing: str | None = None  # why the listed page failed, if the home page was read instead
    pages: tuple[PageText, ...] = ()
    needs_agreement: bool = False  # later visits count only if a page matches the listing
    person: Person | None = None
    is_doubted: bool = False  # it came from another site, and was never compared with the listing

    @property
    def emails(self) -> tuple[str, ...]:
        return tuple(address.email for address in self.addresses)
