"""The flags that choose among stored businesses, shared by export, crawl and add."""

import functools
import re
import time
from datetime import UTC, datetime
from typing import Any

import click

from scrape_yp.cli.options import Command, with_options
from scrape_yp.errors import InputError
from scrape_yp.leads.filters import Filter

_UNITS = {"h": 3600, "d": 86400, "w": 7 * 86400}
_OPTIONS = [
    click.Option(["--has-email"], is_flag=True, help="Only businesses with an e-mail address."),
    click.Option(["--has-website"], is_flag=True, help="Only businesses with a website."),
    click.Option(["--no-website"], is_flag=True, help="Only businesses without one."),
    click.Option(
        ["--new-since"],
        metavar="WHEN",
        help="Only those first seen since: 2026-12-01 (UTC), or 7d.",
    ),
    click.Option(
        ["--unique-by"],
        type=click.Choice(["phone", "domain", "email"]),
        help="One row for businesses that share this.",
    ),
]


def with_filter(function: Command) -> Command:
    """Give a command a `Filter`, as `only`."""

    @functools.wraps(function)
    def run(*args: Any, **options: Any) -> Any:
        has_website, no_website = options.pop("has_website"), options.pop("no_website")
        if has_website and no_website:
            raise InputError("No business fits both --has-website and --no-website. Give one.")
        since = options.pop("new_since")
        only = Filter(
            has_email=options.pop("has_email"),
            has_website=has_website if has_website or no_website else None,
            new_since=None if since is None else _moment(since),
            unique_by=options.pop("unique_by"),
        )
        return function(*args, only=only, **options)

    return with_options(run, _OPTIONS)


def _moment(text: str) -> float:
    if ago := re.fullmatch(r"(\d{1,5}) ?([hdw])", text):
        return time.time() - int(ago[1]) * _UNITS[ago[2]]
    try:
        moment = datetime.fromisoformat(text)
    except ValueError:
        raise InputError(
            f"--new-since cannot be {text!r}. Give a date as 2026-12-01, a time as "
            '"2026-12-01 14:30", or an age as 12h, 7d or 2w.'
        ) from None
    return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()
