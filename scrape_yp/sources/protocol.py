"""What a worker asks of a source."""

from collections.abc import Mapping
from typing import Protocol, TypeVar

from msgspec import Struct, field

from scrape_yp.db.records import Claim, Cursor, Deferral, Outcome
from scrape_yp.leads.company import Listing
from scrape_yp.resilience import FetchError, RetryPolicy
from scrape_yp.resilience.classifier import Content


class Reading(Protocol):
    """What a source has made of one response."""

    @property
    def content(self) -> Content: ...

    @property
    def listings(self) -> tuple[Listing, ...]: ...


class Step(Struct, frozen=True):
    """What follows from a page. All of it commits together, or none."""

    cursor: Cursor
    listings: tuple[Listing, ...] = ()
    doubt: str | None = None  # why the answer is odd. It is believed only if it comes again
    # Parts that a page normally has: for how many cards this one lacked each. 0 ends a streak.
    lacking: Mapping[str, int] = field(default_factory=dict)
    warnings: tuple[str, ...] = ()
    unreadable_cards: int = 0
    past_the_edge: tuple[Listing, ...] = ()  # the town's own, listed after its neighbours'


P = TypeVar("P", bound=Reading)


class Source(Protocol[P]):
    def read(self, body: bytes, status: int) -> P:
        """Recognise and parse a response. Never raises."""

    def is_challenge(self, body: bytes) -> bool:
        """Whether what came in place of robots.txt is a block."""

    def next_step(self, claim: Claim, page: P, unseen: int) -> Step:
        """`unseen` is how many of the page's listings the target has not found before."""

    def after_failure(
        self, claim: Claim, error: FetchError, good_pages: int, policy: RetryPolicy
    ) -> Deferral | Outcome:
        """Either when to try again, or the outcome with which to give the target up.

        `good_pages` is a running count of the answers that show our own connection to work.
        """
