"""Crawls that outlive whoever started them. `cli/detached.py` is their process."""

import json
import threading
import time
from contextlib import closing, suppress
from dataclasses import replace

import msgspec
from msgspec import Struct

from scrape_yp.app import queueing
from scrape_yp.app.workspace import Workspace
from scrape_yp.db import leases, runs, targets
from scrape_yp.errors import InputError
from scrape_yp.leads.filters import Filter
from scrape_yp.settings.layers import Choices
from scrape_yp.settings.recipe import Recipe
from scrape_yp.system.children import ChildProcess
from scrape_yp.targets.request import Request

_POLL = 0.05


class Order(Struct, frozen=True):
    """A new job; or with no `request`, the last run again, or else `everything` queued."""

    request: Request | None = None
    only: Filter = Filter()
    everything: bool = False


class Answer(Struct, frozen=True):
    """The one line that the process writes, once it is under way or has given up."""

    told: list[str]
    error: str | None = None


def start(workspace: Workspace, order: Order) -> list[str]:
    """Returns what to tell the user. A job joins a crawl that is running."""
    recipe = _running(workspace)
    if recipe is None:
        return _spawn(workspace.choices, order)
    if order.request is None:
        return ["A crawl is running already."]
    if order.only.limit or recipe.only.limit:
        raise InputError("A job with a goal needs the crawl to itself. Stop the present one first.")
    notes: list[str] = []
    telling = replace(workspace, note=notes.append, warn=notes.append)
    added = queueing.add(telling, order.request, order.only)
    with workspace.open() as database:
        targets.put_first(database, added.named or [], recipe.scope)
    return [*notes, *added.lines, "It has joined the crawl that is running."]


def stop(workspace: Workspace) -> bool:
    """As Ctrl-C would, and without waiting. Returns whether any crawl was running."""
    if _running(workspace) is None:
        return False
    with workspace.open() as database:
        runs.ask_to_stop(database)
    return True


def _running(workspace: Workspace) -> Recipe | None:
    if not workspace.exists():
        return None
    with workspace.open() as database:
        run, now, lease = runs.last(database), database.now(), workspace.settings.lease_timeout
        has_workers = any(worker.is_alive(now, lease) for worker in leases.workers(database))
    return Recipe.decode(run.recipe) if run and (run.is_alive or has_workers) else None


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
