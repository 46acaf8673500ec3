"""A business, as a page shows it and as it is stored."""

from enum import StrEnum

from msgspec import Struct
from msgspec.structs import fields

from scrape_yp.leads.websites import WebsiteKind


class Company(Struct, frozen=True, omit_defaults=True):
    """A business. The fields are the export's.

    Each card makes several, and a frozen dataclass this wide takes ten times as long to make.
    """

    ypid: str
    name: str
    phone: str | None = None
    street: str | None = None
    city: str | None = None
    state: str | None = None
    zip: str | None = None
    service_area: str | None = None
    website: str | None = None
    domain: str | None = None
    emails: tuple[str, ...] = ()
    categories: tuple[str, ...] = ()
    rating: float | None = None
    review_count: int | None = None
    tripadvisor_rating: float | None = None
    tripadvisor_count: int | None = None
    bbb: str | None = None
    years_in_business: int | None = None
    claimed: bool | None = None
    advertiser: bool | None = None
    price_range: str | None = None
    amenities: tuple[str, ...] = ()
    description: str | None = None
    hours: tuple[str, ...] = ()
    latitude: float | None = None
    longitude: float | None = None
    extra_phones: tuple[str, ...] = ()
    fax: str | None = None
    social_links: tuple[str, ...] = ()
    payment_methods: tuple[str, ...] = ()
    services: tuple[str, ...] = ()
    yp_url: str | None = None
    email_source: str | None = None  # the page that showed the first of `emails`
    website_kind: str | None = None
    website_status: str | None = None
    website_builder: str | None = None
    contact_form: str | None = None
    website_note: str | None = None
    phone_extension: str | None = None

    @property
    def email(self) -> str | None:
        return self.emails[0] if self.emails else None

    @property
    def has_own_website(self) -> bool:
        return self.website_kind == WebsiteKind.OWN


COMPANY_FIELDS = Company.__struct_fields__
LIST_FIELDS = tuple(field.name for field in fields(Company) if field.default == ())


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


class PageText(Struct, frozen=True, omit_defaults=True):
    """As much of a page that a visit asked for as tells whose it is."""

    url: str
    title: str = ""  # each name that it gives itself, on a line of its own
    text: str = ""
    phones: tuple[str, ...] = ()
    has_contacts: bool = False  # of any kind, a form included
    is_real: bool = True  # not if it is missing or empty, or shows an error message


class Finding(Struct, frozen=True, omit_defaults=True):
    """What a visit to a website found, or what a business has taken from all its visits.

    Lists are best first. `leads/ownership.py` makes the second kind from the first.
    """

    status: str
    note: str | None = None  # why it gave no more than it did
    addresses: tuple[Address, ...] = ()
    phones: tuple[str, ...] = ()
    social_links: tuple[str, ...] = ()
    contact_form: str | None = None
    builder: str | None = None
    is_whole: bool = False  # every page that the visit wanted was read, or does not exist
    link: str = ""  # the listed one, with which the visit began
    forwards: tuple[str, ...] = ()  # the pages on other sites that the link led to
    why_missing: str | None = None  # the listed page's fault, if the home page was read instead
    pages: tuple[PageText, ...] = ()
    needs_agreement: bool = False  # the next visit is not trusted as a first one is
    is_doubted: bool = False  # it came from another site, and was never held against the listing

    @property
    def emails(self) -> tuple[str, ...]:
        return tuple(address.email for address in self.addresses)
