"""The flags that name searches, shared by crawl, add and remove."""

import functools
from dataclasses import replace
from typing import Any

import click

from scrape_yp.cli import terminal
from scrape_yp.cli.options import Command, with_options
from scrape_yp.db.records import Search
from scrape_yp.errors import InputError
from scrape_yp.leads.filters import Filter
from scrape_yp.settings import Settings, user_path
from scrape_yp.sources.yellowpages.urls import LAST_PAGE
from scrape_yp.targets import cities
from scrape_yp.targets.job import Job
from scrape_yp.targets.places import places_in, state_code
from scrape_yp.targets.searches import SearchList, category_of, place_of, refuse_too_many
from scrape_yp.targets.selection import Selection
from scrape_yp.targets.target_file import TargetFile


def _many(*names: str, metavar: str, help: str) -> click.Option:
    return click.Option(names, multiple=True, metavar=metavar, help=f"{help} Repeatable.")


_OPTIONS = [
    _many("-c", "--category", metavar="TEXT", help="What to look for, in each of the places."),
    _many("-l", "--location", metavar="PLACE", help='Where: "Austin, TX", or a ZIP code.'),
    _many("--state", metavar="STATE", help="Every city of this state, such as TX."),
    click.Option(
        ["--min-population"],
        type=int,
        metavar="N",
        help=f"With --state: only cities this large. At least {cities.FLOOR}, the default.",
    ),
    _many("--url", metavar="URL", help="The address of a list of results on the site."),
    _many("--targets", metavar="FILE", help="A CSV or XLSX file of targets, or a list of URLs."),
    click.Option(
        ["--max-pages"],
        type=click.IntRange(min=1),
        metavar="N",
        help=f"Pages of 30 to fetch for each search. The site stops at {LAST_PAGE}.",
    ),
    click.Option(
        ["--details"],
        is_flag=True,
        help="Each business's own page too, for e-mail addresses: about 30 times the requests.",
    ),
    click.Option(["--refresh"], is_flag=True, help="Crawl finished searches again."),
]


def with_targets(function: Command) -> Command:
    """Give a command an `Job`, as `order`. It must be applied inside `with_settings`."""

    @functools.wraps(function)
    def run(settings: Settings, **options: Any) -> Any:
        flags = {option.name or "": options.pop(option.name or "") for option in _OPTIONS}
        return function(settings, order=_order(settings, flags), **options)

    return with_options(run, _OPTIONS)


def narrowed(job: Job, only: Filter) -> Job:
    """Apply to `--details` as much of the filter as is known before a business's page is read."""
    known = Filter(has_website=only.has_website, new_since=only.new_since)
    return replace(job, details=known) if job.details else job


def _order(settings: Settings, flags: dict[str, Any]) -> Job:
    if flags["min_population"] is not None and not flags["state"]:
        raise InputError("--min-population needs a state, as in: --state TX --min-population 20000")
    categories = list(map(category_of, flags["category"]))
    places, states = list(map(place_of, flags["location"])), list(map(state_code, flags["state"]))
    job = Job(
        max_pages=flags["max_pages"],
        details=Filter() if flags["details"] else None,
        refresh=flags["refresh"],
    )
    names_new_work = flags["url"] or flags["targets"] or (categories and (places or states))
    if (job.details or job.refresh) and not names_new_work and flags["min_population"] is None:
        return replace(job, stored=Selection(categories, places, states))
    floor = cities.FLOOR if flags["min_population"] is None else flags["min_population"]
    places += [place for state in states for place in places_in(state, floor)]
    return replace(job, searches=_searches(settings, Selection(categories, places), flags))


def _searches(settings: Settings, named: Selection, flags: dict[str, Any]) -> list[Search]:
    found = SearchList(settings.base_url)
    reader = TargetFile(found, named.categories, named.places)
    for name in flags["targets"]:
        reader.read(user_path(name))
    if bool(named.categories) != bool(named.places) and not reader.used_flags:
        if flags["targets"]:
            raise InputError("The file's rows are complete, so -c or -l alone has no use. Drop it.")
        raise InputError('Give both a category and a place, as in: -c plumbers -l "Austin, TX"')
    found.cross(named.categories, named.places)
    for url in flags["url"]:
        found.add_url(url.strip())
    refuse_too_many(len(found))
    terminal.chat(found.notes)
    return found.searches
