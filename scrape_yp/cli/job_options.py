"""The flags that name searches, and those that choose among businesses."""

import functools
from dataclasses import fields
from typing import Any, cast

import click

from scrape_yp.cli.options import with_options
from scrape_yp.cli.terminal import Command
from scrape_yp.errors import InputError
from scrape_yp.sources import directory
from scrape_yp.targets import cities
from scrape_yp.targets.filter_flags import UNIQUE_BY, WEBSITE_IS, FilterFlags, filter_of
from scrape_yp.targets.request import Request


def _many(*names: str, metavar: str, help: str) -> click.Option:
    return click.Option(names, multiple=True, metavar=metavar, help=f"{help} Repeatable.")


def _at_most_one(_: click.Context, option: click.Parameter, given: tuple[str, ...]) -> str | None:
    if len(given) > 1:
        raise InputError(f"{option.opts[0]} takes one place. Run the command once for each.")
    return given[0] if given else None


def _switch(name: str, help: str) -> click.Option:
    return click.Option([name], is_flag=True, help=help)


# Each is named for a field of `Request`.
_TARGETS = [
    _many(
        "-c", "--category", "categories", metavar="TEXT",
        help="The trade to look for, such as roofers.",
    ),
    _many(
        "-l", "--location", "places", metavar="PLACE", help='Where: "Austin, TX", or a ZIP code.'
    ),
    _many("--state", "states", metavar="STATE", help="Every city of this state: TX, or all."),
    click.Option(
        ["--min-population"], type=int, metavar="N",
        help=f"With --state: only cities this large. At least {cities.FLOOR}, the default.",
    ),
    click.Option(["--all-towns"], is_flag=True, help="With --state: every town, however small."),
    click.Option(
        ["--to-the-end"], is_flag=True,
        help="Read an area's searches on past the town's edge: about three times the requests.",
    ),
    _many("--url", "urls", metavar="URL", help="The address of a list of results on the site."),
    _many(
        "--targets", "files", metavar="FILE",
        help="A CSV or XLSX file of targets, or a list of URLs.",
    ),
    click.Option(["--encoding"], metavar="NAME", help="Of that file, if it is misread: mac_roman."),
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
        help="Find e-mail addresses: on each business's own website, or else on its page in the "
        "directory.",
    ),
    click.Option(["--refresh"], is_flag=True, help="Crawl finished searches again."),
    click.Option(
        ["--older-than"], metavar="AGE",
        help="With --refresh: also the business pages and websites that are older than this: 90d.",
    ),
]  # fmt: skip
# Each is named for a key of `FilterFlags`.
_AREA = [
    click.Option(
        ["--near"],
        metavar="PLACE",
        multiple=True,
        callback=_at_most_one,
        help='The town or ZIP code at the middle of the area: "Dallas, TX".',
    ),
    click.Option(["--miles"], type=float, metavar="N", help="How far from it to go."),
    _many("--county", metavar="COUNTY", help='An area, such as "Collin, TX".'),
]
_FILTERS = [
    *_AREA,
    _many(
        "--located-in", metavar="PLACE",
        help="Only businesses whose own street address or town is in this town, ZIP, county or "
        "state.",
    ),
    _switch("--has-email", "Only businesses with an e-mail address."),
    _switch("--has-phone", "Only those with a phone."),
    _switch("--has-contact", "Only those with a phone or an e-mail address."),
    _switch("--has-website", "Only those with a website."),
    _switch("--no-website", "Only those without one."),
    _many(
        "--website-is", metavar="A,B",
        help=f"Only those whose website is any of: {', '.join(WEBSITE_IS)}.",
    ),
    click.Option(["--min-years"], type=int, metavar="N", help="Only those so long in business."),
    click.Option(["--min-rating"], type=float, metavar="N", help="Only those with so many stars."),
    click.Option(["--min-reviews"], type=int, metavar="N", help="Only those with so many reviews."),
    _switch("--no-chains", "Leave out national brands' branches."),
    _many(
        "--exclude", metavar="FILE",
        help="Leave out those whose phone, e-mail address or domain is in this CSV or XLSX file.",
    ),
    click.Option(
        ["--new-since"], metavar="WHEN",
        help="Only those first seen since: 2026-12-01 (UTC), or 7d.",
    ),
    click.Option(["--changed-since"], metavar="WHEN", help="Only those that have changed since."),
    _switch("--new", "Only those that are new since the job's previous reading."),
    _switch("--changed", "Only those that have changed since the job's previous reading."),
    _switch("--gone", "Only those that a refresh no longer found."),
    _switch("--not-gone", "Leave those out, as is the default."),
    _switch("--include-gone", "Keep those in the list, with all the others."),
    _switch("--merge", "One row for each business, with the contacts of all its listings."),
    click.Option(
        ["--unique-by"], type=click.Choice(UNIQUE_BY), multiple=True,
        help="One row for businesses that share this. Repeatable.",
    ),
    click.Option(
        ["--limit"], type=int, metavar="N", help="Only the first N. A crawl stops once it has them."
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
    return _with_filter(function, _FILTERS)


def with_area(function: Command) -> Command:
    """The same, with only the flags that name an area."""
    return _with_filter(function, _AREA)


def _with_filter(function: Command, shown: list[click.Option]) -> Command:
    @functools.wraps(function)
    def run(*args: Any, **options: Any) -> Any:
        flags = {option.name: options.pop(option.name or "") for option in shown}
        return function(*args, only=filter_of(cast(FilterFlags, flags)), **options)

    return with_options(run, shown)
