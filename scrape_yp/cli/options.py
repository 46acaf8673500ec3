"""The flags for settings, which every command takes."""

import functools
import os
from collections.abc import Callable
from typing import Any

import click

from scrape_yp.app.queueing import FAILURES
from scrape_yp.app.workspace import Workspace
from scrape_yp.cli import terminal
from scrape_yp.cli.program_name import program_name
from scrape_yp.cli.terminal import Command
from scrape_yp.export.audiences import AUDIENCES
from scrape_yp.option_names import flag_of
from scrape_yp.report.hints import speller_for
from scrape_yp.settings import Settings, layers
from scrape_yp.sources import overture, yellowpages

WHERE = ("data_dir", "db")
EVERYTHING = tuple(layers.FIELDS)

port_option = click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=8765,
    show_default=True,
    metavar="N",
    help="The dashboard's port. Give 0 for any port that is free.",
)
output_option = click.option(
    "-o",
    "--output",
    "outputs",
    multiple=True,
    metavar="FILE",
    help="The file to write at the end: .xlsx, .csv or .jsonl. Repeatable.",
)
columns_option = click.option(
    "--columns",
    metavar="LIST",
    help="Write only these columns, in this order. Add = to give one a heading of your own, as in "
    "name=Company,phone,email.",
)
for_option = click.option(
    "--for",
    "crm",
    metavar="|".join(AUDIENCES),
    help="Lay the file out for its reader: client is a workbook for a person, mail is a CSV for "
    "a mail-merge tool, and the others are for importing into that CRM.",
)
left_out_option = click.option(
    "--left-out",
    metavar="FILE",
    help="Also write the businesses that were left out to this file, each with the reason.",
)
save_option = click.option(
    "--job",
    "name",
    metavar="NAME",
    help="Save the job under this name, to resume, rerun or deliver it later.",
)
job_option = click.option("--job", "name", metavar="NAME", help="Cover only the job of this name.")
outcome_option = click.option(
    "--outcome",
    "outcomes",
    type=click.Choice(FAILURES),
    multiple=True,
    help="Choose only the searches and pages that failed in this way. Repeatable.",
)


def with_settings(*shown: str) -> Callable[[Command], Command]:
    """Pass a command a `Workspace` as its first argument. Its help lists the `shown` settings."""

    def decorate(function: Command) -> Command:
        @functools.wraps(function)
        def run(config: str | None, preset: str | None, **options: Any) -> Any:
            given = {name: options.pop(name) for name in layers.FIELDS}
            flags = {
                name: _joined(value) for name, value in given.items() if value not in (None, ())
            }
            choices = layers.load(flags, os.environ, config, preset)
            spell = speller_for(program_name(), {**given, "config": config})
            workspace = Workspace(
                choices, spell, terminal.note, terminal.warn, track=terminal.track
            )
            return function(workspace, **options)

        presets = " or ".join(layers.PRESETS)
        params = [
            click.Option(["--config"], metavar="FILE", help="Read settings from this TOML file."),
            click.Option(
                ["--preset"],
                metavar="NAME",
                help=f"Start from a ready-made group of settings: {presets}.",
                hidden=shown != EVERYTHING,
            ),
            *(_option(name, hidden=name not in shown) for name in layers.FIELDS),
        ]
        return with_options(run, params)

    return decorate


def with_options(function: Command, options: list[click.Option]) -> Command:
    """Add options to a command. Its help lists them after those that it already has."""
    vars(function)["__click_params__"] = [
        *options[::-1],
        *getattr(function, "__click_params__", []),
    ]
    return function


def _option(name: str, *, hidden: bool) -> click.Option:
    sites = {"base_url": yellowpages.SITE, "overture_url": overture.CATALOGUE}
    default = sites.get(name) or getattr(Settings(), name)
    is_list = isinstance(default, tuple | dict)
    shown_default = "" if is_list or default == "" else f"  [default: {default}]"
    return click.Option(
        [flag_of(name)],
        metavar="LIST" if is_list else "TEXT" if isinstance(default, str) else "N",
        multiple=is_list,
        help=layers.describe(name) + shown_default,
        hidden=hidden,
    )


def _joined(value: str | tuple[str, ...]) -> str:
    return value if isinstance(value, str) else " ".join(value)
