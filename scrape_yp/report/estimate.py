"""What was added to the queue, and how long it may take."""

from collections.abc import Iterator

from scrape_yp.report.snapshot import GUESSED_PAGES
from scrape_yp.settings import Host
from scrape_yp.sources import directory
from scrape_yp.targets.job import Added, Job
from scrape_yp.words import counted, duration


def added_lines(host: Host, job: Job, added: Added) -> Iterator[str]:
    if job.searches:
        known = len(job.searches) - added.new
        yield f"Added {counted(added.new, 'target')}" + (
            f"; {known:,} already there." if known else "."
        )
    if added.carries_on_refresh:
        yield "An earlier --refresh is unfinished, and is carried on."
    if added.reopened or (job.refresh and not added.carries_on_refresh):
        yield f"Reopened {counted(added.reopened, 'finished search', 'finished searches')}."
    if added.details or (job.details and not job.searches):
        yield f"Queued {cost_of_details(host, added.details)}"
    if added.replaces_filter:
        yield "For businesses not yet found, this replaces the filter of an earlier --details."
    yield from forecast(host, job, added.new + added.reopened)


def cost_of_details(host: Host, pages: int) -> str:
    time = _time_for(host, pages)
    return f"{counted(pages, 'business page')}. At one request each, they take {time}."


def forecast(host: Host, job: Job, searches: int) -> Iterator[str]:
    """For searches whose size is not known yet."""
    if not searches:
        return
    if job.details:
        times = directory.PAGE_SIZE
        yield f"--details costs a request for each new business: about {times} times as many."
    requests_a_page = searches * (1 + directory.PAGE_SIZE if job.details else 1)
    usual = min(GUESSED_PAGES, job.page_limit)
    likely = _time_for(host, requests_a_page * usual)
    worst = _time_for(host, requests_a_page * job.page_limit)
    yield (
        f"At {host.rate:g} requests a minute, {counted(searches, 'search', 'searches')} "
        f"may take {likely} (at {counted(usual, 'page')} each)"
        + (f", and at most {worst}." if job.page_limit > usual else ".")
    )


def _time_for(host: Host, requests: int) -> str:
    return duration(requests * host.gap)
