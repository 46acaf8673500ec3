"""The eight types of failure, each with its disposition and what it counts toward."""

from enum import StrEnum
from typing import ClassVar

from scrape_yp.errors import ScrapeError


class FailureType(StrEnum):
    NETWORK = "NETWORK"
    SERVER = "SERVER"
    RATE_LIMIT = "RATE_LIMIT"
    BLOCKED = "BLOCKED"
    NOT_FOUND = "NOT_FOUND"
    PARSE = "PARSE"
    PROXY = "PROXY"
    UNKNOWN = "UNKNOWN"


class Disposition(StrEnum):
    TEMPORARY = "temporary"
    RATE_LIMITED = "rate_limited"
    PERMANENT = "permanent"
    UNKNOWN = "unknown"


class FetchError(ScrapeError):
    """A request gave no usable page.

    `retry_after` is the wait in seconds that the host asked for, and `body` is what it sent.
    """

    type: ClassVar[FailureType] = FailureType.UNKNOWN
    disposition: ClassVar[Disposition] = Disposition.UNKNOWN
    blames_host: ClassVar[bool] = False  # counts toward the breaker
    blames_target: ClassVar[bool] = False  # may use up one of the target's attempts

    def __init__(
        self, message: str, *, retry_after: float | None = None, body: bytes | None = None
    ) -> None:
        super().__init__(message)
        self.retry_after = retry_after
        self.body = body

    @property
    def summary(self) -> str:
        return f"{self.type}: {self}"


class NetworkError(FetchError):
    type = FailureType.NETWORK
    disposition = Disposition.TEMPORARY
    blames_host = blames_target = True


class ServerError(FetchError):
    type = FailureType.SERVER
    disposition = Disposition.TEMPORARY
    blames_host = blames_target = True


class RateLimited(FetchError):
    type = FailureType.RATE_LIMIT
    disposition = Disposition.RATE_LIMITED


class Blocked(FetchError):
    """The site refuses us. That says nothing about the page, so no target fails for it."""

    type = FailureType.BLOCKED
    disposition = Disposition.TEMPORARY
    blames_host = True


class NotFound(FetchError):
    type = FailureType.NOT_FOUND
    disposition = Disposition.PERMANENT


class Disallowed(NotFound):
    """robots.txt forbids the page, so it was not asked for."""


class ParseError(FetchError):
    """Cards could not be read. The rest of their page is kept."""

    type = FailureType.PARSE
    disposition = Disposition.PERMANENT


class ProxyError(FetchError):
    type = FailureType.PROXY
    disposition = Disposition.TEMPORARY


class NoProxyLeft(ProxyError):
    """Every proxy is resting. The host is out of reach, so the crawl pauses as for an outage."""

    blames_host = True


class UnknownError(FetchError):
    blames_host = blames_target = True


class UnknownPage(UnknownError):
    """A whole page arrived, and it is of no kind that we know."""
