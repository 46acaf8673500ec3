"""Crawls that outlive whoever started them. `cli/detached.py` is their process."""

import json
import threading
import time
from contextlib import closing, suppress

import msgspec
from msgspec import Struct

from scrape_yp.app import jobs
from scrape_yp.app.enrich import Enrichment
from scrape_yp.app.workspace import Workspace
from scrape_yp.db.jobs import runs
from scrape_yp.db.jobs.runs import RunRecord
from scrape_yp.db.queue import leases
from scrape_yp.errors import InputError
from scrape_yp.leads.filters import Filter
from scrape_yp.settings.layers import Choices
from scrape_yp.system.children import ChildProcess
from scrape_yp.targets.request import Request

_POLL = 0.05
_MOST_AT_ONCE = 3
_SLACK = 10.0

_starting = threading.Lock()  # so that a double click starts one crawl


class Order(Struct, frozen=True):
    """What to start: a `request` or an `enrichment`, which make a job, or else the job of this
    `name`, or the last run, or `everything` that is queued.
    """

    request: Request | None = None
    filters: Filter = Filter()
    name: str | None = None
    columns: str | None = None
    crm: str | None = None
    enrichment: Enrichment | None = None
    is_a_rerun: bool = False
    older_than: str | None = None
    only: tuple[int, ...] = ()  # to work only these of a stored job's targets
    everything: bool = False


class Answer(Struct, frozen=True):
    """The one line that the process writes, once it is under way or has given up."""

    told: list[str]
    error: str | None = None
    job_id: int | None = None


def start(workspace: Workspace, order: Order) -> Answer:
    """Start a crawl in its own process. It shares the request budget with any that are running."""
    with _starting:
        running, is_new = running_runs(workspace), order.request or order.enrichment
        if running and not is_new:
            with workspace.open() as database:
                ours = jobs.find(workspace, database, order.name).id if order.name else None
            if ours is None or ours in [run.job_id for run in running]:
                return Answer(["A crawl is running already."], job_id=ours)
        if len(running) >= _MOST_AT_ONCE:
            raise InputError(f"{len(running)} jobs are running already. Wait for one, or stop it.")
        return _spawn(workspace.choices, order)


def stop(workspace: Workspace, job_id: int | None = None) -> bool:
    """Ask one job, or all, to stop as Ctrl-C would. Returns at once whether any was running."""
    if running := running_runs(workspace, job_id):
        with workspace.open() as database:
            for run in running:  # first, since a suspended one may hold the write lock
                run.wake()
            runs.ask_to_stop(database, None if job_id is None else [run.id for run in running])
    return bool(running)


def stop_and_wait(workspace: Workspace, job_id: int) -> None:
    deadline = time.monotonic() + 2 * workspace.settings.shutdown_grace + _SLACK
    while stop(workspace, job_id):
        if time.monotonic() > deadline:
            raise InputError("The job has not stopped yet. Try again in a minute.")
        time.sleep(10 * _POLL)


def running_runs(workspace: Workspace, job_id: int | None = None) -> list[RunRecord]:
    """The live runs, or only this job's. A run on another machine is known by its heartbeats."""
    if not workspace.exists():
        return []
    with workspace.open() as database:
        workers = leases.living(database, workspace.settings.lease_timeout)
        running = runs.alive(database) or (runs.unended(database)[-1:] if workers else [])
    return [run for run in running if job_id is None or run.job_id in (job_id, None)]


def _spawn(choices: Choices, order: Order) -> Answer:
    order = msgspec.structs.replace(order, filters=order.filters.as_stored())
    orders = json.dumps(msgspec.to_builtins([choices, order])).encode()
    child = ChildProcess("scrape_yp.cli.detached", "crawl", orders, detached=True)
    threading.Thread(target=child.process.wait, daemon=True).start()  # or it would end as a zombie
    with closing(child):
        answer = _answer_of(child)
    if answer.error:
        raise InputError(answer.error)
    return answer


def _answer_of(child: ChildProcess) -> Answer:
    while True:
        has_ended = child.process.returncode is not None  # first, or its last words could be missed
        for line in child.lines():
            with suppress(msgspec.DecodeError, UnicodeDecodeError):
                return msgspec.json.decode(line, type=Answer)
        if has_ended:
            return Answer([], "The crawl could not start. Reinstalling scrape-yp may help.")
        time.sleep(_POLL)


def own_job(workspace: Workspace) -> int | None:
    """The id of the job that this process is running. Called by the background process."""
    with workspace.open() as database:
        run = runs.of_this_process(database)
    return run.job_id if run else None
