"""The rules of a robots.txt: the group for `scrape-yp`, or else the one for `*`."""

import math

from protego import Protego

PATH = "/robots.txt"
MAX_AGE = 86400.0
MAX_BYTES = 512 * 1024  # RFC 9309 lets a crawler stop reading at 500 KiB

_AGENT = "scrape-yp"


class Robots:
    def __init__(self, text: str) -> None:
        self._rules = Protego.parse(text)

    def allows(self, url: str) -> bool:
        return self._rules.can_fetch(url, _AGENT)

    @property
    def crawl_delay(self) -> float:
        """In seconds. At most a day, since the file is read again by then."""
        delay = self._rules.crawl_delay(_AGENT) or 0
        return 0 if math.isnan(delay) else min(max(delay, 0), MAX_AGE)


def decode(body: bytes) -> str:
    """With a byte-order mark left in, protego would miss the first group and allow everything."""
    return body[:MAX_BYTES].decode("utf-8-sig", "replace").replace("\0", "")
