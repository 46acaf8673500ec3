"""The options that name searches, and those that choose among businesses."""

import functools
from collections.abc import Callable
from typing import Any

import click

from scrape_yp.cli.help import HeadedOption
from scrape_yp.cli.options import with_options
from scrape_yp.cli.terminal import Command
from scrape_yp.errors import InputError
from scrape_yp.leads.flags import Flag, Flags, flags_of
from scrape_yp.option_names import flag_of
from scrape_yp.targets.filter_flags import FilterFlags, WhereFlags, filter_of
from scrape_yp.targets.request import Request


def with_targets(function: Command) -> Command:
    """Give a command a `Request`, as `request`."""
    return _with(function, flags_of(Request), "request", lambda given: Request(**given))


def with_filter(function: Command) -> Command:
    """Give a command a `Filter`, as `filters`."""
    return _with(function, FilterFlags, "filters", filter_of)


def with_area(function: Command) -> Command:
    """Give a command a `Filter` that can only name an area or a source, as `filters`."""
    return _with(function, WhereFlags, "filters", filter_of)


def _with(
    function: Command, flags: Flags, argument: str, make: Callable[[dict[str, Any]], object]
) -> Command:
    @functools.wraps(function)
    def run(*args: Any, **options: Any) -> Any:
        options[argument] = make({name: options.pop(name) for name in flags})
        return function(*args, **options)

    return with_options(run, list(map(_option, flags.values())))


def _option(flag: Flag) -> click.Option:
    how: dict[str, Any] = {"help": flag.help, "metavar": flag.metavar}
    if flag.kind is bool:
        how |= {"is_flag": True}
    elif flag.kind in (int, float):
        how |= {"type": flag.kind, "metavar": "N"}
    elif flag.kind is list:
        how |= {"multiple": True, "help": f"{flag.help} Repeatable."}
    elif flag.metavar == "PLACE":
        how |= {"multiple": True, "callback": _at_most_one}
    if flag.choices and not flag.metavar:
        how |= {"type": click.Choice(flag.choices)}
    option = HeadedOption([*(flag.options or flag_of(flag.name)).split(), flag.name], **how)
    option.heading = flag.heading
    return option


def _at_most_one(_: click.Context, option: click.Parameter, given: tuple[str, ...]) -> str | None:
    if len(given) > 1:
        raise InputError(f"{option.opts[0]} takes one place. Run the command once for each.")
    return given[0] if given else None
