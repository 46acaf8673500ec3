"""The summary of a run, and why each search gave what it gave, for a non-programmer."""

from collections.abc import Callable, Iterator, Mapping
from functools import cache, partial
from typing import NamedTuple

from scrape_yp.db.businesses import companies, websites
from scrape_yp.db.engine.connection import Database
from scrape_yp.db.jobs import jobs
from scrape_yp.db.jobs.jobs import JobRecord
from scrape_yp.db.queue import town_edges
from scrape_yp.db.records import Doubt, Kind, Outcome, Source
from scrape_yp.db.reports import overview
from scrape_yp.db.reports.census import Census
from scrape_yp.db.reports.overview import Group, Ids, TargetRecord
from scrape_yp.leads.company import SOURCE_NAMES, WebsiteStatus
from scrape_yp.report import health, outcomes
from scrape_yp.report.snapshot import Snapshot, tally
from scrape_yp.sources import yellowpages
from scrape_yp.targets.categories import matching
from scrape_yp.words import counted, listed, slug

SHOWN = 10  # of each group, unless all are asked for
_SAMPLE = 20_000  # the newest businesses, whose categories are offered to an empty search

_HEADINGS = {
    Group.EMPTY: "These searches found nothing. Check the spelling of the trade.",
    Group.CAPPED: "These searches stopped at a page limit, and the site has more businesses.",
    Group.REMOVED: "These searches were removed before their end. Ask for one again to finish it.",
    Group.UNDER_TOTAL: (
        "These searches are complete, but found fewer businesses than the site claims. That is "
        "usual: its totals are rough, and count some businesses twice."
    ),
    Group.ELSEWHERE: "The site answered these searches with the businesses of another town.",
    Group.UNPROVEN: "Warning: businesses are missing from these lists, but are not marked gone.",
    Group.SALVAGED: (
        "The site's layout has changed, so these searches were read from its data for search "
        f"engines (JSON-LD). Their rows lack {yellowpages.ONLY_ON_CARDS}. Once a newer scrape-yp "
        "can read the layout, --refresh fills them in."
    ),
    Group.GIVEN_UP: "These failed. What each had found before it failed is kept.",
}
_EMPTY_ON_OVERTURE = "These searches found nothing. Try a wider area, or a related trade."
_DOUBTS = {
    Doubt.REPEATS: "the site reordered the list while it was being read",
    Doubt.GAPS: "the site counted more businesses than it listed",
    Doubt.OTHER_PLACE: "the site answered for another place than before",
    None: "that is over half of the list, so the next refresh has to agree first",
}
_WEBSITE_WORDS: dict[str, str] = {
    WebsiteStatus.PARKED: "parked or for sale",
    WebsiteStatus.REFUSED: "closed to crawlers",
}
_SHRUNK = " If the list has really shrunk, --refresh reads it anew."


class News(NamedTuple):
    """What a job's latest reading found, as numbers of businesses. None is counted twice."""

    new: int
    changed: int
    gone: int


class ListSize(NamedTuple):
    leads: int
    with_email: int


def headline(ending: str, size: ListSize | int | None, census: Census) -> str:
    """The first line of a run's summary.

    `size` is a number of businesses if no list was made, and None if a delivery gives the numbers.
    """
    if size is None:
        found = ""
    elif isinstance(size, int):
        found = f"{counted(size, 'business', 'businesses')} found"
    elif size.leads:
        with_email = f"{size.with_email:,}" if size.with_email else "none"
        found = f"{counted(size.leads, 'lead')}, {with_email} with an e-mail address"
    else:
        found = "no leads"
    line = f"{ending}: {found}." if found else f"{ending}."
    failed = census.targets.given_up
    return f"{line} {health.incomplete(failed, census)}" if failed else line


def missing_sources(database: Database, job: JobRecord | None, ids: Ids) -> Iterator[str]:
    """For a job with two sources: which of them has not been read to the end."""
    if job and len(jobs.sources_of(database, job.id)) > 1:
        for source, left in overview.unfinished_by_source(database, ids).items():
            searches = counted(left, "search", "searches")
            yield f"Missing so far: whatever {searches} of {SOURCE_NAMES[source]} would add."


def details(
    database: Database, snapshot: Snapshot, job: JobRecord | None, ids: Ids, census: Census
) -> Iterator[str]:
    """The work behind the list. `census` counts the job's targets, which are `ids`."""
    yield f'Details of the job "{job.name}":' if job else "Details:"
    yield f"  {tally(census)}."
    if census.websites.total:
        visited = websites.totals(database, job.id if job and ids is not None else None)
        yield from (f"  {line}" for line in websites_line(visited))
    yield f"  In all, {snapshot.saved()}{' (by all jobs)' * (len(jobs.every(database)) > 1)}."
    for host in snapshot.hosts:
        if any(host.metrics.failures.values()):
            yield f"  {host.host}: {host.metrics.sentence()}."
        yield from (f"  {line}" for line in (host.pause(), *host.warnings()) if line)


def news_line(news: News, *, is_whole: bool) -> str:
    found = "This reading found" if is_whole else "So far, this reading has found"
    return f"{found} {news.new:,} new, {news.changed:,} changed, {news.gone:,} gone."


def is_noteworthy(database: Database, snapshot: Snapshot, ids: Ids) -> bool:
    """Whether a crawl in which nothing failed still needs a look."""
    groups = (Group.EMPTY, Group.ELSEWHERE, Group.SALVAGED, Group.UNPROVEN)
    has_warning = any(host.warnings() for host in snapshot.hosts)
    return has_warning or any(overview.size(database, group, ids) for group in groups)


def findings(
    database: Database, job: JobRecord | None, ids: Ids, limit: int | None = SHOWN
) -> Iterator[str]:
    """A paragraph for each group of searches that did not simply give everything."""
    yield from _edge_lines(database, ids)
    if job and ids is not None:
        yield from _on_borrowed_checks(database, job, ids)
    nearest = suggester(database)
    for group, heading in _HEADINGS.items():
        members = list(overview.members(database, group, ids, limit))
        if not members:
            continue
        yield ""
        is_overtures = all(each.source == Source.OVERTURE for each in members)
        yield _EMPTY_ON_OVERTURE if group is Group.EMPTY and is_overtures else heading
        yield from (f"  {name(target)}: {_detail(group, target, nearest)}" for target in members)
        if (more := overview.size(database, group, ids) - len(members)) > 0:
            yield f"  ... and {more:,} more, which `progress --all` lists."


def suggester(database: Database) -> Callable[[str], str]:
    """A function that gives "Did you mean ...?" for a trade, or "" if no known name is near."""
    seen = cache(partial(companies.categories, database, _SAMPLE))
    return cache(lambda category: _nearest(category, seen()))


def every_search(database: Database, ids: Ids) -> Iterator[str]:
    yield ""
    yield "All searches:"
    for target in overview.members(database, Group.SEARCHES, ids):
        yield f"  {name(target)}: {outcomes.with_code(target)}, {_found(target)}"


def host_lines(snapshot: Snapshot) -> Iterator[str]:
    if snapshot.hosts:
        yield ""
    for host in snapshot.hosts:
        yield f"{host.host}: {host.metrics.sentence()}."
        yield from filter(None, [host.pause(), *host.warnings()])


def websites_line(visited: websites.Totals) -> Iterator[str]:
    statuses = visited.statuses.items()
    if counts := [f"{n:,} {_WEBSITE_WORDS.get(status, status)}" for status, n in statuses if n]:
        yield f"Websites: {', '.join(counts)}; {visited.with_email:,} gave an e-mail address."


def outcome_line(counts: dict[Outcome, int]) -> str:
    ended = (f"{n:,} {outcomes.LABELS[outcome].lower()}" for outcome, n in counts.items())
    return f"How the searches and pages ended: {', '.join(ended)}."


def name(target: TargetRecord) -> str:
    if target.kind == Kind.DETAIL:
        return f"the page of {target.business}"
    on_overture = ", on Overture" if target.source == Source.OVERTURE else ""
    return f"{target.category} in {target.place}{on_overture}"


def _edge_lines(database: Database, ids: Ids) -> Iterator[str]:
    saved = town_edges.savings(database, ids, yellowpages.PAGE_SIZE)
    if saved.stopped:
        yield ""
        yield (
            f"{counted(saved.stopped, 'search', 'searches')} stopped at the town's edge, which "
            f"saved {counted(saved.requests, 'request')}. "
            + (
                f"As a check, {saved.checks_passed:,} more read on to the end, and showed that "
                "stopping there loses nothing."
                if saved.checks_passed
                else "No check has yet shown that stopping there loses nothing. To read on, use "
                "--to-the-end."
            )
        )
    unordered = town_edges.unordered(database)
    if unordered and ids is not None:
        named = {slug(t.category) for t in overview.members(database, Group.SEARCHES, ids)}
        unordered = {category: place for category, place in unordered.items() if category in named}
    for category, place in unordered.items():
        yield ""
        yield (
            f"In {place}, the site listed the town's own \"{category}\" after its neighbours'. So "
            "every search for that is read to the end, and none stops at the town's edge."
        )


def _on_borrowed_checks(database: Database, job: JobRecord, ids: Ids) -> Iterator[str]:
    own = set(jobs.search_ids(database, job.id))
    searches = overview.members(database, Group.SEARCHES, ids)
    if borrowed := [name(search) for search in searches if search.id not in own]:
        yield (
            f"That check used {listed(borrowed, SHOWN, '; ')}, from another job. It is counted "
            "below, but adds no business to this job's list."
        )


def _nearest(category: str, seen: Mapping[str, int]) -> str:
    names = [name for name, _ in matching(category, seen)]
    if not names or slug(category) in map(slug, names):
        return ""
    return "Did you mean " + " or ".join(f'"{name}"' for name in names[:2]) + "?"


def _found(target: TargetRecord) -> str:
    of_total = f" of {target.site_total:,}" if target.site_total else ""
    return f"{target.found:,}{of_total} found in {counted(target.page_current, 'page')}"


def _detail(group: Group, target: TargetRecord, nearest: Callable[[str], str]) -> str:
    match group:
        case Group.EMPTY if target.source == Source.OVERTURE:
            return "no business there has that trade"
        case Group.EMPTY:
            return ". ".join(filter(None, ["no results", nearest(target.category)]))
        case Group.CAPPED if target.page_current >= yellowpages.LAST_PAGE:
            return f"{_found(target)}, the site's limit. Search smaller places for the rest."
        case Group.CAPPED:
            return f"{_found(target)}. A higher --max-pages carries on."
        case Group.SALVAGED:
            return counted(target.salvaged, "business", "businesses")
        case Group.ELSEWHERE:
            return f"the results are for {target.resolved_place}"
        case Group.UNPROVEN:
            why = _DOUBTS[Doubt(target.doubt) if target.doubt else None]
            return f"{target.unproven:,} missing, but {why}"
        case Group.GIVEN_UP if target.kind == Kind.DETAIL:
            how = outcomes.with_code(target)
            return f"{how}: {target.last_error}. What its listing showed is kept."
        case Group.GIVEN_UP:
            cure = outcomes.advice(target) + (_SHRUNK if target.outcome == Outcome.SHORT else "")
            page = target.page_current + 1
            so_far = f" {_found(target)}." if target.found else ""
            how = outcomes.with_code(target)
            return f"{how} at page {page}: {target.last_error}.{so_far} {cure}"
    return _found(target)
