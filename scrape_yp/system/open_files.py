"""Raising the limit on open files, which is 256 on macOS. Past it, every visit would fail."""

import sys
from contextlib import suppress

_FOR_A_VISIT = 4  # a socket for IPv4 and one for IPv6, and a pair that curl keeps for itself
_FOR_THE_REST = 48


def make_room(visits: int) -> int:
    """Raise the limit for this many visits at once, if that is allowed. Returns how many fit."""
    if sys.platform != "win32":
        import resource

        wanted = _FOR_THE_REST + visits * _FOR_A_VISIT
        limit, most = (
            wanted if each == resource.RLIM_INFINITY else each
            for each in resource.getrlimit(resource.RLIMIT_NOFILE)
        )
        if limit < wanted:
            with suppress(OSError, ValueError):
                resource.setrlimit(resource.RLIMIT_NOFILE, (min(wanted, most), most))
                limit = min(wanted, most)
        visits = min(max((limit - _FOR_THE_REST) // _FOR_A_VISIT, 1), visits)
    return visits
