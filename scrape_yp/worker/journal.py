"""A worker's JSONL event log. It is for people to read; the database stays the truth."""

import json
import os
from datetime import UTC, datetime
from enum import StrEnum

from scrape_yp.db.records import Claim
from scrape_yp.settings import Settings
from scrape_yp.worker.files import JOURNAL, append_line


class Event(StrEnum):
    TARGET_START = "target_start"
    PAGE_COMPLETE = "page_complete"
    TARGET_COMPLETE = "target_complete"
    TARGET_ERROR = "target_error"
    HEARTBEAT = "heartbeat"


class Journal:
    """Writes a worker's events. Safe to share between its threads."""

    def __init__(self, settings: Settings, worker_id: str) -> None:
        self._worker_id = worker_id
        self._file = JOURNAL.path(settings) / f"{worker_id}.jsonl"

    def note(self, event: Event, claim: Claim, **details: object) -> None:
        self.write(event, target=claim.path, page=claim.page_current + 1, **details)

    def write(self, event: Event, **details: object) -> None:
        entry = {
            "time": datetime.now(UTC).isoformat(timespec="milliseconds"),
            "event": event,
            "worker": self._worker_id,
            "pid": os.getpid(),
            **details,
        }
        append_line(self._file, json.dumps(entry))
