"""The process of a crawl with no terminal, which `app/background.py` starts."""

import json
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace

import msgspec

from scrape_yp.app import background, check, crawl
from scrape_yp.app.background import Answer, Order
from scrape_yp.app.workspace import Workspace
from scrape_yp.cli.display import Display
from scrape_yp.errors import ScrapeError, exit_code_of
from scrape_yp.option_names import Interface, used_through
from scrape_yp.report.snapshot import Snapshot
from scrape_yp.settings.layers import Choices
from scrape_yp.system import children, native
from scrape_yp.system.signals import Signals, Stop
from scrape_yp.words import printable, redacted

_MOST_LINES, _LONGEST = 15, 1000  # so that an answer fits the pipe


@used_through(Interface.PAGE)
def main() -> int:
    native.unmask()
    if (orders := children.Lifeline().orders) is None:  # this process outlives its parent
        return 0
    choices, order = msgspec.convert(json.loads(orders), tuple[Choices, Order])
    told: list[str] = []
    workspace = Workspace(choices, "scrape-yp {}".format, told.append, told.append)

    @contextmanager
    def watch(count: Callable[[], Snapshot]) -> Iterator[tuple[Display, Stop]]:
        _answer(told, job_id=background.own_job(workspace))
        if recipe is None:
            check.before_first_crawl(workspace)
        with Signals(wake_for_children=True) as signals:
            yield Display(count, quiet=True), signals

    try:
        with ExitStack() as stack:
            recipe = crawl.last_recipe(workspace)
            is_served = recipe and recipe.choices.values.get("base_url") == choices.given.get(
                "base_url"
            )
            if recipe and recipe.is_demo and not is_served:
                from scrape_yp.practice import demo  # the demo's site ended with the last run

                choices = stack.enter_context(demo.staged_again(workspace.settings))
            result = crawl.as_ordered(replace(workspace, choices=choices), order, watch)
    except ScrapeError as error:
        _answer(told, redacted(printable(str(error))))
        return exit_code_of(error)
    _answer([*told, "There was nothing left to do."], job_id=background.own_job(workspace))
    return result.exit_code


def _answer(told: list[str], error: str | None = None, job_id: int | None = None) -> None:
    """Report to the parent, if it is still there. Later calls write to the null device."""
    lines = [printable(line)[:_LONGEST] for line in told[-_MOST_LINES:]]
    children.say(
        msgspec.json.encode(Answer(lines, error and error[: _LONGEST * _MOST_LINES], job_id))
    )
    for descriptor in (1, 2):
        os.dup2(os.open(os.devnull, os.O_WRONLY), descriptor)


if __name__ == "__main__":
    sys.exit(main())
