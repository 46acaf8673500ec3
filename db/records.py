"""The values that go into the database and come out of it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum

from scrape_yp.leads.company import Listing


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


@dataclass(frozen=True, slots=True)
class Claim:
    """A target as its worker holds it. The fields are columns of `yp_targets`."""

    id: int
    claim_token: str
    kind: str
    path: str
    ypid: str | None
    reading_number: int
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
