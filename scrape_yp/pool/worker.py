"""A worker process: claim a target, work it, and again, until it is told to stop."""

import os
from typing import NoReturn

import msgspec
from loguru import logger

from db import leases
from db.errors import DatabaseAway, StorageError
from db.queue import Queue
from scrape_yp.errors import InputError, RunStopped, exit_code_of
from scrape_yp.pool import liveness, messages, signals, storage
from scrape_yp.pool.crawler import Crawler
from scrape_yp.pool.heartbeat import Heartbeat
from scrape_yp.pool.journal import Journal
from scrape_yp.pool.logs import log_to_file
from scrape_yp.pool.presence import Interrupted, Presence
from scrape_yp.resilience.gate import open_gate
from scrape_yp.settings import Settings

_FIRST_POLL, _USUAL_POLL, _SLOWEST_POLL = 0.02, 0.25, 1.0
_RECONNECT_EVERY = 0.5


def main(worker_id: str, encoded_settings: bytes) -> None:
    settings = msgspec.json.decode(encoded_settings, type=Settings)
    log_to_file(settings, worker_id)
    logger.info("Started as process {}.", os.getpid())
    try:
        with signals.Signals() as stop_signals:
            _run(worker_id, settings, stop_signals)
    except Interrupted:
        logger.info("Stopped on request.")
    except (RunStopped, InputError, StorageError) as error:
        logger.error("{}", error)
        messages.send(messages.Halt(str(error), exit_code_of(error)))
    except Exception:
        logger.exception("Crashed.")
        raise
    os._exit(0)  # every write is durable already, and tidying up would only delay the supervisor


def _run(worker_id: str, settings: Settings, stop_signals: signals.Signals) -> None:
    # Workers wait for locks without limit. It is the supervisor's job to free one that is stuck.
    database = storage.attach(settings, patience=None)
    gate = open_gate(settings, database, patience=None)
    queue = Queue(database, worker_id, settings.host)
    presence = Presence(settings, queue, gate, stop_signals)
    journal = Journal(settings, worker_id)
    crawler = Crawler(settings, queue, gate, presence, journal)

    me = liveness.this_process(worker_id)
    Heartbeat(settings, me, presence, journal).start()
    signals.unmask()

    was_away = False
    while True:
        try:
            if was_away:  # whether our last commit landed is unknown, so go by the stored cursor
                leases.reap_worker(database, worker_id)
            leases.heartbeat(database, me, None)  # before any claim, so each has a known process
            _work(queue, crawler, presence, settings.gap)
        except DatabaseAway:
            was_away = True
            presence.nap(_RECONNECT_EVERY, "waiting for the database")


def _work(queue: Queue, crawler: Crawler, presence: Presence, gap: float) -> NoReturn:
    longest_poll = min(max(gap / 4, _USUAL_POLL), _SLOWEST_POLL)  # a slow crawl is in no hurry
    poll = _FIRST_POLL
    presence.say("looking for work", waiting=True)
    while True:
        presence.check()
        if claim := queue.claim():
            crawler.work(claim)
            presence.say("looking for work", waiting=True)
            poll = _FIRST_POLL
        else:
            presence.nap(poll, "idle: no target is due")
            poll = min(poll * 2, longest_poll)
