"""The values that go into the database and come out of it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum

from msgspec import Struct


class Status(StrEnum):
    PLANNED = "PLANNED"
    IN_PROGRESS = "IN_PROGRESS"
    DONE = "DONE"
    FAILED = "FAILED"
    STUCK = "STUCK"


UNFINISHED = (Status.PLANNED, Status.IN_PROGRESS)
GIVEN_UP = (Status.FAILED, Status.STUCK)


class Kind(StrEnum):
    SEARCH = "search"  # a category in a place: many pages
    DETAIL = "detail"  # one business's own page


class Outcome(StrEnum):
    """Why a target ended as it did."""

    COMPLETE = "complete"
    EMPTY = "empty"
    CAPPED = "capped"
    REMOVED = "removed"
    SHORT = "short"
    UNCONFIRMED = "unconfirmed"
    INVALID_LOCATION = "invalid_location"
    NOT_FOUND = "not_found"
    DISALLOWED = "disallowed"
    REPEATING = "repeating"
    LAYOUT_CHANGED = "layout_changed"
    RETRIES_EXHAUSTED = "retries_exhausted"
    KILLS_WORKERS = "kills_workers"

    @property
    def status(self) -> Status:
        if self in (Outcome.COMPLETE, Outcome.EMPTY, Outcome.CAPPED, Outcome.REMOVED):
            return Status.DONE
        return Status.STUCK if self is Outcome.KILLS_WORKERS else Status.FAILED


@dataclass(frozen=True, slots=True)
class Search:
    """A category in a place. `path`, such as /austin-tx/plumbers, is its identity."""

    path: str
    category: str
    place: str


class Company(Struct, frozen=True):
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
    phone_extension: str | None = None


COMPANY_FIELDS = Company.__struct_fields__


class Listing(Struct, frozen=True):
    """A company as one page lists it."""

    company: Company
    rank: int | None = None


@dataclass(frozen=True, slots=True)
class Filter:
    """Which businesses are wanted."""

    has_email: bool = False
    has_website: bool | None = None
    new_since: float | None = None
    unique_by: str | None = None  # phone, domain or email: of those that share one, the oldest
    words: str | None = None  # each must occur in the name, a category, the place or a contact


@dataclass(frozen=True, slots=True)
class Claim:
    """A target as its worker holds it. The fields are columns of `yp_targets`."""

    id: int
    claim_token: str
    kind: str
    path: str
    ypid: str | None
    lap: int
    priority: int
    scope: str | None
    page_current: int
    page_target: int
    next_page_url: str
    stale_pages: int
    listed: int
    site_total: int | None
    failures: int
    attempts: int
    unknown_pages: int
    odd_answers: int
    good_pages_at_failure: int | None


@dataclass(frozen=True, slots=True)
class Checkpoint:
    """Everything that one page changes. It commits as a whole."""

    listings: tuple[Listing, ...]
    page_current: int
    next_page_url: str
    newly_found: int = 0
    stale_pages: int = 0
    listed: int = 0
    site_total: int | None = None
    resolved_place: str | None = None
    # Parts that a page normally has: for how many cards this one lacked each. 0 ends a streak.
    lacking: Mapping[str, int] = field(default_factory=dict)
    outcome: Outcome | None = None  # None while there are pages to go
    error: str | None = None  # with an outcome that gives the target up


@dataclass(frozen=True, slots=True)
class Deferral:
    """When to try a failed page again, and what the failure did to the target's counts."""

    delay: float
    attempts: int
    unknown_pages: int
    to_back: bool = False
    odd_answer: bool = False
