"""The flags that name searches, shared by crawl, add and remove."""

import functools
from dataclasses import dataclass
from typing import Any

import click

from db.records import Search
from scrape_yp.cli.options import Command
from scrape_yp.errors import InputError
from scrape_yp.leads import searches
from scrape_yp.leads.places import parse_place
from scrape_yp.yellowpages.urls import LAST_PAGE


@dataclass(frozen=True, slots=True)
class Wanted:
    searches: list[Search]
    max_pages: int | None

    @property
    def page_limit(self) -> int:
        return min(self.max_pages or LAST_PAGE, LAST_PAGE)


def with_targets(function: Command) -> Command:
    """Give a command a `Wanted`, as `wanted`."""

    @click.option(
        "-c", "--category", "categories", multiple=True, help="What to look for. Repeatable."
    )
    @click.option(
        "-l", "--location", "locations", multiple=True,
        help='Where, such as "Austin, TX". Repeatable: each category is sought in each place.',
    )  # fmt: skip
    @click.option(
        "--max-pages", type=click.IntRange(min=1), metavar="N",
        help=f"Pages of 30 to fetch for each search. The site stops at {LAST_PAGE}.",
    )  # fmt: skip
    @functools.wraps(function)
    def run(
        *args: Any, categories: tuple[str, ...], locations: tuple[str, ...], max_pages: int | None,
        **options: Any,
    ) -> Any:  # fmt: skip
        if bool(categories) != bool(locations):
            raise InputError('Give both a category and a place, as in: -c plumbers -l "Austin, TX"')
        places = [parse_place(searches.name_of(text, "place")) for text in locations]
        names = [searches.name_of(text, "category") for text in categories]
        crossed = searches.distinct(
            searches.search_for(n, place) for n in names for place in places
        )
        return function(*args, wanted=Wanted(crossed, max_pages), **options)

    return run
