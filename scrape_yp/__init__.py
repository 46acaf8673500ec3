"""A Yellow Pages crawler that you can kill at any instant.

The names exported here and by `scrape_yp.resilience` are public. Everything else may change between
releases.
"""

import importlib
import os
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from scrape_yp.project import CrawlResult, Project, ScrapeError

__all__ = ["CrawlResult", "Project", "ScrapeError"]
__version__ = "0.2.0"

# In a checkout made without symbolic links, `db` is a file that holds the link's text.
if os.path.isfile(f"{__path__[0]}/db"):  # noqa: PTH113
    __path__.append(f"{__path__[0]}/..")


def __getattr__(name: str) -> object:
    """Imported only when asked for, so that a worker starts quickly."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module("scrape_yp.project"), name)
