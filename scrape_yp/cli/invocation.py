"""Spelling out a command so that the user can paste it."""

import sys
from collections.abc import Callable
from pathlib import Path

import click

from scrape_yp.settings.layers import flag_of
from scrape_yp.system import native
from scrape_yp.words import redacted

_SAY_WHICH_DATA = ("config", "data_dir", "db", "budget_dir")


def program_name() -> str:
    script = Path(sys.argv[0])
    if script.name == "run.py":
        return f"python {native.quote(str(script))}"
    if script.parent.name == "scripts":
        return f"python {native.quote(str(script.parent.with_name('run.py')))}"
    return "scrape-yp"


def speller(**where: str) -> Callable[[str], str]:
    """Spells commands with the flags that say where the data is: these, or this command's own."""
    given = where or click.get_current_context().params
    flags = [
        f"{flag_of(n)} {native.quote(redacted(given[n]))}" for n in _SAY_WHICH_DATA if given.get(n)
    ]
    return lambda arguments: " ".join([program_name(), arguments, *flags])
