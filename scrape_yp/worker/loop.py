"""A worker process: claim a target, work it, and again, until it is told to stop."""

import json
import os
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import NoReturn

import msgspec
from loguru import logger
from msgspec.structs import replace

from scrape_yp import storage
from scrape_yp.db.queue import counters, leases
from scrape_yp.db.queue.claims import Queue
from scrape_yp.db.records import Claim, Source
from scrape_yp.errors import (
    DatabaseAway,
    ExitCode,
    InputError,
    RunStopped,
    StorageError,
    exit_code_of,
)
from scrape_yp.leads.filters import Filter
from scrape_yp.resilience.gate import HostGate
from scrape_yp.settings import Settings
from scrape_yp.sources import directory_host, overture_host
from scrape_yp.system import native
from scrape_yp.system.signals import Signals
from scrape_yp.worker import messages
from scrape_yp.worker.crawler import Crawler
from scrape_yp.worker.files import LOGS, append_line
from scrape_yp.worker.journal import Event, Journal
from scrape_yp.worker.messages import Assignment, State
from scrape_yp.worker.supervisor_link import Interrupted, SupervisorLink

_FIRST_POLL, _USUAL_POLL, _SLOWEST_POLL = 0.02, 0.25, 1.0
_RECONNECT_EVERY = 0.5
_UNUSED_FOR = 2.5  # longer than a worker naps while it waits for a token


def main(worker_id: str, orders: bytes, stop: Signals) -> None:
    values, *others = json.loads(orders)
    settings = Settings(**values)
    assignment, source = msgspec.convert(others, tuple[Assignment, Source])
    _log_to_file(settings, worker_id)
    logger.info("Started as process {}.", os.getpid())
    try:
        _run(worker_id, settings, assignment, source, stop)
    except Interrupted:
        logger.info("Stopped on request.")
    except (RunStopped, InputError, StorageError) as error:
        logger.error("{}", error)
        messages.send(messages.Halt(str(error), exit_code_of(error), isinstance(error, RunStopped)))
    except Exception:
        logger.exception("Crashed.")
        raise
    os._exit(0)  # every write is durable already, and tidying up would only delay the supervisor


def _log_to_file(settings: Settings, name: str) -> None:
    """Give this process its own log. A shared one would need a lock that a kill could jam."""
    file = LOGS.path(settings) / f"{name}.log"
    logger.remove()
    logger.add(
        lambda message: append_line(file, message.removesuffix("\n")),
        format="{time:YYYY-MM-DD HH:mm:ss.SSS} {level: <7} {message}",
        diagnose=False,  # it would print local variables, passwords among them
        backtrace=False,
    )


def _run(
    worker_id: str, settings: Settings, assignment: Assignment, source: Source, stop: Signals
) -> None:
    # Workers wait for locks without limit. It is the supervisor's job to free one that is stuck.
    database = storage.attach(settings, patience=None)
    host = (overture_host if source is Source.OVERTURE else directory_host)(settings)
    counted_as = counters.WEBSITES if source is Source.WEBSITE else host.name
    queue = Queue(database, worker_id, counted_as, assignment.scope, assignment.sources)
    link = SupervisorLink(settings, queue, stop)
    journal = Journal(settings, worker_id)
    work: Callable[[], None]
    if source is Source.WEBSITE:
        from scrape_yp.worker.visitor.loop import Visitor  # only this worker needs it

        work = Visitor(settings, queue, link, journal).work
    elif source is Source.OVERTURE:
        from scrape_yp.worker.overture.loop import OvertureReader  # imports pyarrow, which is slow

        work = OvertureReader(settings, host, queue, link, journal).work
    else:
        crawler = Crawler(settings, host, queue, link, journal)
        work = partial(_crawl, queue, crawler, link, host.gap)
        if assignment.goal:
            work = partial(_crawl_to_goal, queue, assignment, crawler, link)

    me = leases.WorkerRecord.of_this_process(worker_id)
    threading.Thread(target=_beat, args=(settings, me, link, journal), daemon=True).start()
    native.unmask()  # only now, so that no other thread gets a signal

    was_away = False
    while True:
        try:
            if was_away:  # whether our last commit landed is unknown, so go by the stored cursor
                leases.reap_worker(database, worker_id)
            leases.heartbeat(database, me)  # before any claim, so each has a known process
            return work()
        except DatabaseAway:
            was_away = True
            link.nap(_RECONNECT_EVERY, "waiting for the database")


def _beat(
    settings: Settings, me: leases.WorkerRecord, link: SupervisorLink, journal: Journal
) -> NoReturn:
    """The heartbeat thread keeps the leases alive, however long the main thread waits."""
    # The thread needs its own connection: a lock does not keep apart threads that share it.
    database = None
    while True:
        time.sleep(settings.heartbeat_interval)
        claim, claims, doing = link.claim, link.claims, link.doing
        try:
            database = database or storage.attach(settings, patience=None)
            leases.heartbeat(database, replace(me, activity=doing), claims)
        except StorageError as error:  # the main thread will meet it too, and report it
            logger.warning("No heartbeat: {}", error)
        else:
            journal.write(Event.HEARTBEAT, target=claim and claim.path, doing=doing)


def _crawl(queue: Queue, crawler: Crawler, link: SupervisorLink, gap: float) -> NoReturn:
    longest_poll = min(max(gap / 4, _USUAL_POLL), _SLOWEST_POLL)  # a slow crawl is in no hurry
    while True:
        link.say("looking for work", State.IDLE)
        poll, idle_since = _FIRST_POLL, time.monotonic()
        link.check()
        while not (claim := queue.claim() or _out_of_turn(queue, crawler.gate, idle_since)):
            link.nap(poll, "idle: no target is due", State.IDLE)
            poll = min(poll * 2, longest_poll)
        crawler.work(claim)


def _crawl_to_goal(
    queue: Queue, assignment: Assignment, crawler: Crawler, link: SupervisorLink
) -> None:
    from scrape_yp.db.jobs.goal import Goal, GoalReached  # only this worker needs it

    goal = Goal(queue, assignment.run_id, Filter.decode(assignment.goal or ""))
    with suppress(GoalReached):
        while True:
            link.say("looking for work", State.IDLE)
            link.check()
            if claim := goal.claim():
                crawler.work(claim, one_page=True)
            else:
                link.nap(_USUAL_POLL, "idle: waiting for websites or a retry", State.IDLE)
    messages.send(messages.Halt("The goal of --limit is reached.", ExitCode.OK))


def _out_of_turn(queue: Queue, gate: HostGate, idle_since: float) -> Claim | None:
    """Claim an older job's search, if the newer job that outranks it leaves the budget unused."""
    if time.monotonic() - idle_since > _UNUSED_FOR and gate.has_gone_unused(_UNUSED_FOR):
        return queue.claim_from(queue.order.out_of_turn)
    return None
