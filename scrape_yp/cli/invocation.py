"""Spelling out a command so that the user can paste it."""

import shlex
import sys
from pathlib import Path

import click

from db.census import Census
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


def next_steps(census: Census, *, carry_on: str | None, offer_export: bool) -> list[str]:
    """The closing lines of a report. `carry_on` is what to do if there is work left."""
    failed = [outcome for outcome in census.outcomes if outcome.status in GIVEN_UP]
    steps = {}
    if carry_on and census.targets.unfinished:
        steps["To carry on:"] = carry_on
    if any(outcome not in _LASTING for outcome in failed):
        steps["To try the failed ones again:"] = command_line("reset-failed")
    if flags := " ".join(f"--outcome {outcome}" for outcome in failed if outcome in _LASTING):
        steps["To drop those that cannot work:"] = command_line(f"remove {flags}")
    if offer_export:
        steps["To get the list:"] = command_line("export leads.xlsx")
    width = max(map(len, steps), default=0)
    return ["", *(f"{purpose:{width}}  {step}" for purpose, step in steps.items())] if steps else []


def how_to_start() -> str:
    add = command_line('-c plumbers -l "Austin, TX" -o leads.xlsx')
    return f"Name what to look for:\n  {add}\nor try it on made-up data:\n  {program_name()} demo"
