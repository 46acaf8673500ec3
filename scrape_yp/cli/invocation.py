"""Spelling out a command so that the user can paste it."""

import shlex
import sys
from collections.abc import Iterable
from pathlib import Path

import click

from db.records import GIVEN_UP, Outcome
from scrape_yp.settings.sources import flag_of
from scrape_yp.words import redacted

_LASTING = (Outcome.INVALID_LOCATION, Outcome.NOT_FOUND, Outcome.DISALLOWED)
_SAY_WHICH_DATA = ("config", "data_dir", "db")


def program_name() -> str:
    script = Path(sys.argv[0])
    if script.name == "run.py":
        return f"python {shlex.quote(str(script))}"
    if script.parent.name == "scripts":
        return f"python {shlex.quote(str(script.parent.with_name('run.py')))}"
    return "scrape-yp"


def command_line(arguments: str) -> str:
    """The command, with whichever flags of this one say where the data is."""
    given = click.get_current_context().params
    flags = [
        f"{flag_of(n)} {shlex.quote(redacted(given[n]))}" for n in _SAY_WHICH_DATA if given.get(n)
    ]
    return " ".join([program_name(), arguments, *flags])


def steps_for_failures(outcomes: Iterable[Outcome]) -> dict[str, str]:
    failed = [outcome for outcome in outcomes if outcome.status in GIVEN_UP]
    steps = {}
    if any(outcome not in _LASTING for outcome in failed):
        steps["To try the failed ones again"] = command_line("reset-failed")
    if flags := " ".join(f"--outcome {outcome}" for outcome in failed if outcome in _LASTING):
        steps["To drop those that cannot work"] = command_line(f"remove {flags}")
    return steps


def how_to_start() -> str:
    add = command_line('-c plumbers -l "Austin, TX" -o leads.xlsx')
    return f"Name what to look for:\n  {add}\nor try it on made-up data:\n  {program_name()} demo"
