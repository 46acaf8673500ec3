"""What to do when a request fails, and how fast requests may go.

The names exported here are public.
"""

from scrape_yp.resilience.errors import (
    Blocked,
    Disposition,
    FailureType,
    FetchError,
    NetworkError,
    NotFound,
    ParseError,
    ProxyError,
    RateLimited,
    ServerError,
    UnknownError,
)
from scrape_yp.resilience.retry import RetryPolicy, retry_with_backoff

__all__ = [
    "Blocked",
    "Disposition",
    "FailureType",
    "FetchError",
    "NetworkError",
    "NotFound",
    "ParseError",
    "ProxyError",
    "RateLimited",
    "RetryPolicy",
    "ServerError",
    "UnknownError",
    "retry_with_backoff",
]
