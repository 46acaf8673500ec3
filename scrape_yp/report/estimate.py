"""What was added to the queue, and how long it may take."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace

from scrape_yp.db.jobs.follow_ups import Queued
from scrape_yp.db.records import FollowUp, Source
from scrape_yp.db.reports.census import (
    OWN_BUSINESSES,
    PAGES_A_BUSINESS,
    PAGES_TO_THE_EDGE,
    USUAL_PAGES,
)
from scrape_yp.places import zips
from scrape_yp.report.snapshot import seconds_to_visit
from scrape_yp.settings import Host, Settings
from scrape_yp.sources import yellowpages
from scrape_yp.targets.enqueue import Added
from scrape_yp.targets.plan import Plan
from scrape_yp.words import counted, duration

# Guesses: a footer and the row groups at an area's edge, and then the places of each ZIP code.
_MB_TO_START, _MB_A_ZIP = 15, 0.3


def added_lines(settings: Settings, host: Host, plan: Plan, added: Added) -> Iterator[str]:
    if added.job and added.replaced:
        yield f'The job "{added.job.name}" is replaced. Changed: {", ".join(added.replaced)}.'
    elif added.job:
        yield f'The job is called "{added.job.name}".'
    yield from area_line(plan)
    if plan.searches:
        known = len(plan.searches) - added.new
        yield f"Added {counted(added.new, 'search', 'searches')}" + (
            f"; {known:,} already there." if known else "."
        )
    if added.limited:
        searches = counted(added.limited, "search", "searches")
        yield f"The page limit of {searches} is now {plan.page_limit}."
    if added.is_carried_on:
        yield "An earlier refresh is unfinished, and is carried on."
    if added.reopened or (plan.refresh and not added.is_carried_on):
        yield f"Reopened {counted(added.reopened, 'finished search', 'finished searches')}."
    if added.queued != Queued() or not plan.searches:
        yield from (f"Queued {cost}" for cost in costs(settings, host, plan, added.queued))
    if plan.older_than is not None:
        yield reading_again(host, added.to_read_again)
    finds_few = plan.refresh and not added.new  # and so needs few lookups
    yield from forecasts(host, replace(plan, lookups=()) if finds_few else plan, added.to_list)


def rerun_lines(host: Host, added: Added, older_than: float | None) -> Iterator[str]:
    if added.is_carried_on:
        yield "The job has searches that are not finished, so it goes on with those."
    else:
        yield f"Reading {counted(added.reopened, 'search', 'searches')} again."
    if older_than is not None:
        yield reading_again(host, added.to_read_again)


def reading_again(host: Host, stale: Queued) -> str:
    pages, websites = counted(stale.details, "business page"), counted(stale.websites, "website")
    return f"To read again: {pages} ({_time_for(host, stale.details)}) and {websites}."


def area_line(plan: Plan) -> Iterator[str]:
    if plan.towns:
        where = f" {plan.filters.area.name}" if plan.filters.area else ""
        stops = (
            " Each search stops at its town's edge, where the results turn to other towns."
            if _stops_at_edges(plan)
            else ""
        )
        yield f"The area has {counted(plan.towns, 'town')}{where}.{stops}"


def costs(settings: Settings, host: Host, plan: Plan, queued: Queued) -> Iterator[str]:
    """How long the pages and websites of businesses that are already stored will take."""
    if FollowUp.WEBSITES in plan.lookups:
        time = duration(seconds_to_visit(queued.websites, settings.website_concurrency))
        yield f"{counted(queued.websites, 'website')}. Visiting them takes about {time}."
    if {FollowUp.DETAILS, FollowUp.EMAILS} & set(plan.lookups) and plan.filters.source != (
        Source.OVERTURE,
    ):
        pages, time = counted(queued.details, "business page"), _time_for(host, queued.details)
        only_if_needed = queued.websites and FollowUp.DETAILS not in plan.lookups
        more = " More follow, where a website gives no e-mail address." if only_if_needed else ""
        yield f"{pages}. At one request each, they take {time}.{more}"


def forecasts(host: Host, plan: Plan, sources: Iterable[str]) -> Iterator[str]:
    """Estimates for the searches not read yet. `sources` has the source of each search."""
    searches = Counter(sources)
    if count := searches[Source.OVERTURE]:
        towns = {search.place.rpartition(", ") for search in plan.searches_of(Source.OVERTURE)}
        codes = sum(len(zips.gazetteer(state).zips_of(town)) for town, _, state in towns)
        megabytes = _MB_TO_START + codes * _MB_A_ZIP
        size = f"about {megabytes:,.0f} MB, which takes {duration(megabytes)} at 1 MB a second"
        first = f"Overture is read first, for {counted(count, 'search', 'searches')}."
        yield f"{first} That downloads {size}." if towns else first
    yield from _forecast(host, plan, searches[Source.YELLOWPAGES])


def _forecast(host: Host, plan: Plan, searches: int) -> Iterator[str]:
    if not searches:
        return
    pages_each = max(
        PAGES_A_BUSINESS.get(lookup, 0) for lookup in (*plan.lookups, FollowUp.WEBSITES)
    )
    if FollowUp.DETAILS in plan.lookups:
        times = f"about {yellowpages.PAGE_SIZE} times as many"
        yield f"Reading each business's own page costs a request for each new business: {times}."
    elif FollowUp.EMAILS in plan.lookups:
        yield (
            "Where a business's website shows no e-mail address, its page on Yellow Pages is read "
            "too, which takes one more request."
        )
    elif FollowUp.WEBSITES in plan.lookups:
        yield "Websites are visited while the searches run, and do not slow them down."
    usual = min(USUAL_PAGES, plan.page_limit)
    at_rate = f"At {host.rate:g} requests a minute, {counted(searches, 'search', 'searches')}"
    if _stops_at_edges(plan):
        pages = min(PAGES_TO_THE_EDGE, plan.page_limit)
        follow_ups = searches * OWN_BUSINESSES * pages_each
        likely = _time_for(host, searches * pages + follow_ups)
        yield (
            f"{at_rate} may take {likely} (at {pages:g} pages and {OWN_BUSINESSES} businesses "
            "each). Large cities take more, and some kinds of business take about three times as "
            "many pages."
        )
        return
    requests_a_page = searches * (1 + yellowpages.PAGE_SIZE * pages_each)
    likely = _time_for(host, requests_a_page * usual)
    worst = _time_for(host, requests_a_page * plan.page_limit)
    most = f", and at most {worst}." if plan.page_limit > usual else "."
    yield f"{at_rate} may take {likely} (at {counted(usual, 'page')} each){most}"


def _stops_at_edges(plan: Plan) -> bool:
    searches = plan.searches_of(Source.YELLOWPAGES)
    return 2 * sum(bool(search.edge) for search in searches) > len(searches)


def _time_for(host: Host, requests: float) -> str:
    return duration(requests * host.gap)
