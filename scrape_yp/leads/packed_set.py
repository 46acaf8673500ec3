"""A set for millions of short strings, such as a state's Do Not Call registry."""

from collections import defaultdict
from collections.abc import Iterator, Set
from zlib import crc32

_BUCKETS = 2**16


class PackedSet(Set[str]):
    """A set that takes little more memory than its strings' text. A `set` takes eight times that.

    A string may not hold a line break. The order depends only on which strings the set has.
    """

    def __init__(self) -> None:
        self._buckets: defaultdict[int, bytearray] = defaultdict(bytearray)
        self._count = 0

    def add(self, text: str) -> bool:
        """Add `text`, and return whether it was new."""
        line = f"\n{text}\n".encode()
        bucket = self._buckets[crc32(line) % _BUCKETS]
        if line in bucket:
            return False
        bucket[-1:] = line  # neighbours share a line break
        self._count += 1
        return True

    def __contains__(self, text: object) -> bool:
        line = f"\n{text}\n".encode()
        return line in self._buckets.get(crc32(line) % _BUCKETS, b"")

    def __iter__(self) -> Iterator[str]:
        for number in sorted(self._buckets):
            yield from sorted(self._buckets[number].decode().split("\n")[1:-1])

    def __len__(self) -> int:
        return self._count
