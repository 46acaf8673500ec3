"""Trying Overture's store, without storing anything."""

from scrape_yp.app.workspace import Tell
from scrape_yp.db import records
from scrape_yp.errors import ExitCode, InputError, RunStopped
from scrape_yp.fetch.files import FileClient
from scrape_yp.resilience import FetchError, advice
from scrape_yp.settings import Host
from scrape_yp.sources.overture import Unreadable, boxes
from scrape_yp.sources.overture.searching import Search, matches
from scrape_yp.words import counted
from scrape_yp.worker.overture.store import Store

_MOST_TRIED = 5  # row groups


def check_overture(host: Host, client: FileClient, asked: records.Search, say: Tell) -> ExitCode:
    """Read the catalogue, then the town's row groups until one of them has the trade."""
    if not (box := boxes.around(asked.place)):
        raise InputError(f"We know no ZIP code in {asked.place}. Name a town that has one.")
    say(f"Checking {host.name} with {asked.category} in {asked.place}.")
    try:
        return _check(
            Store(host, client), Search.of(0, asked.category, asked.place, box, None), say
        )
    except FetchError as error:
        raise RunStopped(advice.overture_failed(error.summary, error.type)) from None
    except Unreadable as error:
        raise RunStopped(advice.overture_failed(str(error), None)) from None


def _check(store: Store, search: Search, say: Tell) -> ExitCode:
    files = store.files(release := store.latest_release())
    say(f"Overture's latest release is {release}, with {counted(len(files), 'file')} of places.")
    footers = {file: store.footer(file) for file in files if file.box.meets(search.box)}
    groups = [(f, g) for f, it in footers.items() for g in it.groups() if g.box.meets(search.box)]
    size = sum(
        len(each) for file, group in groups for each in footers[file].stretches(group.number)
    )
    say(f"Reading the town downloads {size / 1e6:,.1f} MB, in {counted(len(groups), 'part')}.")
    groups.sort(key=lambda each: each[1].box.distance_from(search.box))
    for file, group in groups[:_MOST_TRIED]:
        places = store.places(file, footers[file], group.number, search.categories)
        if found := matches(places, [search], {})[0][search.id]:
            phones, sites, emails = (
                sum(bool(getattr(each, name)) for each in found)
                for name in ("phone", "website", "email")
            )
            businesses = counted(len(found), "business", "businesses")
            say(
                f"The store can be read. One part lists {businesses}: {phones:,} with a phone, "
                f"{sites:,} with a website and {emails:,} with an e-mail address."
            )
            return ExitCode.OK
    say("The store can be read, but what was tried has none of that trade. Try other -c and -l.")
    return ExitCode.SOME_FAILED
