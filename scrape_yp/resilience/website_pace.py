"""When each website may next be asked, for all of a user's crawls on a machine.

One small file holds only the waits that have not run out, so it does not grow with the number of
hosts. It is not synced: a kill keeps it, and a power cut outlasts most of what is in it.
"""

import threading
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

import msgspec

from scrape_yp.system import owner_only
from scrape_yp.system.locks import FileLock, open_record, write_at
from scrape_yp.system.storage_errors import explained

_LONGEST = 86400.0
_PATIENCE = 2.0  # for the lock, whose holder may be another crawl that is suspended

_Waits = dict[str, tuple[float, float]]  # from when, until when
_decode = msgspec.json.Decoder(_Waits).decode


class WebsitePace:
    """The waits, each under the name of a budget. Safe to share between threads.

    Times are in seconds.
    """

    def __init__(self, folder: Path) -> None:
        self._file = folder / "websites.waits"
        self._one_thread = threading.Lock()
        with explained(folder):
            owner_only.make_folder(folder)
        self._lock = FileLock(self._file.with_suffix(".lock"), _PATIENCE)

    def take(self, gaps: Mapping[str, float]) -> float:
        """Take a turn under each of these names and return 0, or else return how long to wait."""
        with self._waits() as (waits, now):
            wait = max((waits[name][1] - now for name in gaps if name in waits), default=0)
            if not wait:
                waits |= {name: (now, now + gap) for name, gap in gaps.items()}
            return wait

    def hold(self, name: str, seconds: float) -> None:
        with self._waits() as (waits, now):
            until = now + min(seconds, _LONGEST)
            waits[name] = now, max(until, waits.get(name, (now, now))[1])

    @contextmanager
    def _waits(self) -> Iterator[tuple[_Waits, float]]:
        with (
            self._one_thread,
            self._lock.held(),
            explained(self._file),
            open_record(self._file) as file,
        ):
            stored: _Waits = {}
            record = file.read()
            with suppress(msgspec.DecodeError, UnicodeDecodeError):
                stored = _decode(record)
            now = time.time()
            # If the clock has stepped back, a wait starts again from now.
            waits = {
                name: (min(since, now), until - max(since - now, 0))
                for name, (since, until) in stored.items()
                if until > now
            }
            yield waits, now
            if waits != stored:
                new = msgspec.json.encode(waits)
                # padded, so the JSON is valid until the cut
                write_at(file, 0, new.ljust(len(record)))
                file.truncate(len(new))
