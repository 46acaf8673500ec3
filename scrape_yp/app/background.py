"""Crawls that outlive whoever started them. `cli/detached.py` is their process."""

import json
import threading
import time
from contextlib import closing, suppress

import msgspec
from msgspec import Struct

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


class Order(Struct, frozen=True):
    """A new job; or with no `request`, the last run again, or else `everything` queued."""

    request: Request | None = None
    filters: Filter = Filter()
    everything: bool = False


class Answer(Struct, frozen=True):
    """The one line that the process writes, once it is under way or has given up."""

    told: list[str]
    error: str | None = None


def start(workspace: Workspace, order: Order) -> list[str]:
    """Returns what to tell the user. A new job runs beside any other, on the same budget."""
    running = running_runs(workspace)
    if running and order.request is None:
        return ["A crawl is running already."]
    if len(running) >= _MOST_AT_ONCE:
        raise InputError(f"{len(running)} jobs are running already. Wait for one, or stop them.")
    return _spawn(workspace.choices, order)


def stop(workspace: Workspace) -> bool:
    """As Ctrl-C would, and without waiting. Returns whether any crawl was running."""
    if running := running_runs(workspace):
        with workspace.open() as database:
            for run in running:  # first, since a suspended one may hold the write lock
                run.wake()
            runs.ask_to_stop(database)
    return bool(running)


def running_runs(workspace: Workspace) -> list[RunRecord]:
    """Of one on another machine, only its workers' heartbeats can tell."""
    if not workspace.exists():
        return []
    with workspace.open() as database:
        workers = leases.living(database, workspace.settings.lease_timeout)
        unended = runs.unended(database)
    return [run for run in unended if run.is_alive] or (unended[-1:] if workers else [])


def _spawn(choices: Choices, order: Order) -> list[str]:
    orders = json.dumps(msgspec.to_builtins([choices, order])).encode()
    child = ChildProcess("scrape_yp.cli.detached", "crawl", orders, detached=True)
    threading.Thread(target=child.process.wait, daemon=True).start()  # or it would end as a zombie
    with closing(child):
        answer = _answer_of(child)
    if answer.error:
        raise InputError(answer.error)
    return answer.told


def _answer_of(child: ChildProcess) -> Answer:
    while True:
        has_ended = child.process.returncode is not None  # first, or its last words could be missed
        for line in child.lines():
            with suppress(msgspec.DecodeError, UnicodeDecodeError):
                return msgspec.json.decode(line, type=Answer)
        if has_ended:
            return Answer([], "The crawl could not start. Reinstalling scrape-yp may help.")
        time.sleep(_POLL)
