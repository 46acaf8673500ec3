"""A job, told back to its user in sentences."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from scrape_yp.db.lists.filtering import FilterCheck
from scrape_yp.db.records import FollowUp
from scrape_yp.leads.company import SOURCE_NAMES, YELLOWPAGES
from scrape_yp.targets.definition import Definition
from scrape_yp.words import counted, listed, printable


def sentences(definition: Definition, searches: str) -> list[str]:
    """`searches` is such as "roofers within 30 miles of Dallas, TX"."""
    return list(_sentences(definition, searches))


def _sentences(definition: Definition, searches: str) -> Iterator[str]:
    filters, lookups = definition.filters, definition.lookups
    if file := definition.own_file:
        yield f"Visit the websites in {printable(Path(file.path).name)}, for e-mail addresses."
    else:
        named = filters.source or (YELLOWPAGES,)
        sources = " and ".join(name for source, name in SOURCE_NAMES.items() if source in named)
        yield f"Find {searches}, in {sources}."
        places = ["websites"] * (FollowUp.WEBSITES in lookups)
        places += ["pages in the directory"] * bool(
            {FollowUp.DETAILS, FollowUp.EMAILS} & {*lookups}
        )
        if places:
            yield f"Look for e-mail addresses on their {' and '.join(places)}."
    if FollowUp.CONTACTS in lookups:
        yield "Look for each owner's name."
    if FollowUp.CHECK_EMAILS in lookups:
        yield "Check which e-mail domains can take mail."
    others = replace(filters, area=None, source=(), gone="too")
    if reasons := [condition.reason.singular for condition in FilterCheck(others).conditions]:
        yield f"Leave out any business that {listed(reasons, joint='or')}."
    if definition.max_pages:
        yield f"Read at most {counted(definition.max_pages, 'page')} of each search."
    if filters.limit:
        yield f"Stop at {counted(filters.limit, 'lead')}."
