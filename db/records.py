"""The values that go into the database and come out of it."""

from enum import IntEnum, StrEnum

from msgspec import Struct


class Status(StrEnum):
    PLANNED = "PLANNED"
    IN_PROGRESS = "IN_PROGRESS"
    DONE = "DONE"
    FAILED = "FAILED"
    STUCK = "STUCK"


UNFINISHED = (Status.PLANNED, Status.IN_PROGRESS)
GIVEN_UP = (Status.FAILED, Status.STUCK)


class Source(StrEnum):
    """Whose loop works a target."""

    YELLOWPAGES = "yellowpages"
    OVERTURE = "overture"
    WEBSITE = "website"


class Kind(StrEnum):
    SEARCH = "search"  # a category in a place: many pages
    DETAIL = "detail"  # one business's own page on the directory
    WEBSITE = "website"  # a visit to a business's own site


class FollowUp(StrEnum):
    """What a job can want for each business that it finds."""

    DETAILS = "details"
    WEBSITES = "websites"
    EMAILS = "emails"  # the website, and then the detail page if there is still no address
    CONTACTS = "contacts"  # a visit that looks for the owner's name
    CHECK_EMAILS = "check_emails"


# The follow-ups that queue targets. Each is a column of `job_targets`.
QUEUED_LOOKUPS = (FollowUp.DETAILS, FollowUp.WEBSITES, FollowUp.EMAILS, FollowUp.CONTACTS)


class Outcome(StrEnum):
    """Why a target ended as it did."""

    COMPLETE = "complete"
    TOWN_COMPLETE = "town_complete"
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
        if self in ("complete", "town_complete", "empty", "capped", "removed"):
            return Status.DONE
        return Status.STUCK if self is Outcome.KILLS_WORKERS else Status.FAILED


class Doubt(StrEnum):
    """Why a reading of a search may have passed over businesses that the site still lists."""

    REPEATS = "repeats"  # a page repeated a business of an earlier page, so the list was reordered
    GAPS = "gaps"  # the site counted more than it listed
    OTHER_PLACE = "other_place"


class Miss(IntEnum):
    """How sure a search is that it no longer lists a business. 0 means that it does list it."""

    BY_CHANCE = 1  # a search that stops at its town's edge shows a neighbour's only by chance
    CERTAIN = 2
    IN_ITS_OWN_TOWN = 3  # certain, and the search is of the business's own town


class Search(Struct, frozen=True):
    """A category in a place. `path`, such as /austin-tx/plumbers, is its identity."""

    path: str
    category: str
    place: str
    edge: str | None = None  # the category's slug, if it may stop at the town's edge
    source: str = Source.YELLOWPAGES


class Claim(Struct, frozen=True):
    """A target as its worker holds it. The fields are columns of `yp_targets`."""

    id: int
    claim_token: str
    source: str
    host: str | None
    kind: str
    path: str
    category: str
    place: str
    ypid: str | None
    edge: str | None
    is_a_check: bool
    from_elsewhere: int
    reading_number: int
    reading_began: float | None  # when the refresh that it is part of began
    priority: int
    page_current: int
    page_target: int
    next_page_url: str
    stale_pages: int
    listed: int
    site_total: int | None
    resolved_place: str | None
    misplaced: bool
    doubt: str | None
    failures: int
    attempts: int
    unknown_pages: int
    odd_answers: int
    crashes: int
    good_pages_at_failure: int | None
    release_read: str | None
    seeks_person: bool

    @property
    def listed_under(self) -> str | None:
        """The town that the site gives results for, if that is not the one that was asked for."""
        return self.resolved_place if self.misplaced else None

    def deferred(self, delay: float) -> "Deferral":
        """A wait that costs no attempt."""
        return Deferral(delay, self.attempts, self.unknown_pages)


class Scope(Struct, frozen=True):
    """The targets that one job waits for. The job's `rank` gives a floor for their priority."""

    job_id: int
    rank: int
    # If `only` is not empty, the scope is just those targets and any with an id above `newest`.
    only: tuple[int, ...] = ()
    newest: int = 0


class Cursor(Struct, frozen=True):
    """Where a page leaves its target. None leaves a column as it is."""

    page_current: int
    next_page_url: str
    last_listing_id: str | None = None
    newly_found: int = 0
    stale_pages: int = 0
    listed: int = 0
    salvaged: int = 0  # of this page's listings
    site_total: int | None = None
    resolved_place: str | None = None
    misplaced: bool | None = None
    doubt: Doubt | None = None
    own_listed: int = 0  # of this page's listings
    from_elsewhere: int | None = None
    outcome: Outcome | None = None  # None while there are pages to go
    error: str | None = None  # with an outcome that gives the target up


class Deferral(Struct, frozen=True):
    """When to try a failed page again, and what the failure did to the target's counts."""

    delay: float
    attempts: int
    unknown_pages: int
    to_back: bool = False
    odd_answer: bool = False
