"""The thread that keeps a worker's leases alive, however long its main thread waits."""

import threading
import time

from loguru import logger
from msgspec.structs import replace

from scrape_yp import storage
from scrape_yp.db.queue import leases
from scrape_yp.errors import StorageError
from scrape_yp.settings import Settings
from scrape_yp.worker.journal import Event, Journal
from scrape_yp.worker.link import SupervisorLink


class Heartbeat(threading.Thread):
    def __init__(
        self,
        settings: Settings,
        worker: leases.WorkerRecord,
        link: SupervisorLink,
        journal: Journal,
    ) -> None:
        super().__init__(name="heartbeat", daemon=True)
        self._settings = settings
        self._worker = worker
        self._link = link
        self._journal = journal

    def run(self) -> None:
        database = None  # its own, for a lock's descriptor excludes nothing once it is shared
        while True:
            time.sleep(self._settings.heartbeat_interval)
            claim, claims, doing = self._link.claim, self._link.claims, self._link.doing
            try:
                database = database or storage.attach(self._settings, patience=None)
                leases.heartbeat(database, replace(self._worker, activity=doing), claims)
            except StorageError as error:  # the main thread will meet it too, and report it
                logger.warning("No heartbeat: {}", error)
            else:
                self._journal.write(Event.HEARTBEAT, target=claim and claim.path, doing=doing)
