"""The flags that name searches, and those that choose among businesses."""

import functools
from dataclasses import fields
from typing import Any, cast

import click

from scrape_yp.cli.options import with_options
from scrape_yp.cli.terminal import Command
from scrape_yp.leads.filters import UNIQUE_BY, Filter, FilterFlags
from scrape_yp.sources import directory
from scrape_yp.targets import cities
from scrape_yp.targets.request import Request


def _many(*names: str, metavar: str, help: str) -> click.Option:
    return click.Option(names, multiple=True, metavar=metavar, help=f"{help} Repeatable.")


# Each is named for a field of `Request`.
_TARGETS = [
    _many(
        "-c", "--category", "categories", metavar="TEXT",
        help="What to look for, in each of the places.",
    ),
    _many(
        "-l", "--location", "places", metavar="PLACE", help='Where: "Austin, TX", or a ZIP code.'
    ),
    _many("--state", "states", metavar="STATE", help="Every city of this state, such as TX."),
    click.Option(
        ["--min-population"], type=int, metavar="N",
        help=f"With --state: only cities this large. At least {cities.FLOOR}, the default.",
    ),
    _many("--url", "urls", metavar="URL", help="The address of a list of results on the site."),
    _many(
        "--targets", "files", metavar="FILE",
        help="A CSV or XLSX file of targets, or a list of URLs.",
    ),
    click.Option(
        ["--max-pages"], type=click.IntRange(min=1), metavar="N",
        help=f"Pages of {directory.PAGE_SIZE} to fetch for each search. The site stops at "
        f"{directory.LAST_PAGE}.",
    ),
    click.Option(
        ["--details"], is_flag=True,
        help="Each business's own page too, for e-mail addresses: about "
        f"{directory.PAGE_SIZE} times the requests.",
    ),
    click.Option(
        ["--websites"], is_flag=True,
        help="Each business's own website too, for e-mail addresses, outside the directory's rate.",
    ),
    click.Option(
        ["--emails"], is_flag=True,
        help="--websites, and then --details for the businesses that still have no address.",
    ),
    click.Option(["--refresh"], is_flag=True, help="Crawl finished searches again."),
]  # fmt: skip
# Each is named for a key of `FilterFlags`.
_FILTERS = [
    click.Option(["--has-email"], is_flag=True, help="Only businesses with an e-mail address."),
    click.Option(["--has-website"], is_flag=True, help="Only businesses with a website."),
    click.Option(["--no-website"], is_flag=True, help="Only businesses without one."),
    click.Option(
        ["--new-since"], metavar="WHEN",
        help="Only those first seen since: 2026-12-01 (UTC), or 7d.",
    ),
    click.Option(
        ["--unique-by"], type=click.Choice(UNIQUE_BY),
        help="One row for businesses that share this.",
    ),
]  # fmt: skip


def with_targets(function: Command) -> Command:
    """Give a command a `Request`, as `request`."""

    @functools.wraps(function)
    def run(*args: Any, **options: Any) -> Any:
        request = Request(**{field.name: options.pop(field.name) for field in fields(Request)})
        return function(*args, request=request, **options)

    return with_options(run, _TARGETS)


def with_filter(function: Command) -> Command:
    """Give a command a `Filter`, as `only`."""

    @functools.wraps(function)
    def run(*args: Any, **options: Any) -> Any:
        flags = {name: options.pop(name) for name in FilterFlags.__annotations__}
        return function(*args, only=Filter.of(cast(FilterFlags, flags)), **options)

    return with_options(run, _FILTERS)
