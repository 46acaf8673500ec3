"""Large changes are committed in short batches, so that they never hold up a running crawl.

Each such change is harmless to repeat, which is how one that was killed half-way is completed.
"""

import time
from collections.abc import Iterator, Sequence
from typing import TypeVar

T = TypeVar("T")

_SIZE = 2000
_BREATHER = 0.003  # flock is not first come, first served: let waiting writers in


def batches(items: Sequence[T]) -> Iterator[Sequence[T]]:
    for start in range(0, len(items), _SIZE):
        yield items[start : start + _SIZE]
        time.sleep(_BREATHER)
