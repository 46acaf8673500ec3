"""Adding targets, removing them, and sending failed ones back."""

from collections.abc import Collection
from dataclasses import dataclass

from msgspec import structs

from scrape_yp.app.export import take_lists
from scrape_yp.app.workspace import Workspace
from scrape_yp.db.businesses import companies
from scrape_yp.db.engine.connection import Database
from scrape_yp.db.jobs import follow_ups, runs
from scrape_yp.db.jobs.follow_ups import Queued
from scrape_yp.db.jobs.jobs import JobRecord
from scrape_yp.db.queue import hosts, job_targets, targets
from scrape_yp.db.records import GIVEN_UP, FollowUp, Kind, Outcome
from scrape_yp.db.reports import overview
from scrape_yp.db.reports.overview import Group, Ids, TargetRecord
from scrape_yp.errors import InputError
from scrape_yp.export.layouts import Layout
from scrape_yp.leads.filters import Filter
from scrape_yp.option_names import as_in, option
from scrape_yp.report import estimate, hints
from scrape_yp.settings import Host
from scrape_yp.targets import plan as plans
from scrape_yp.targets.categories import matching, overture_matching
from scrape_yp.targets.definition import Definition, checked_name
from scrape_yp.targets.enqueue import enqueue
from scrape_yp.targets.plan import Plan
from scrape_yp.targets.request import Request
from scrape_yp.targets.sources import source_of

FAILURES = tuple(outcome.value for outcome in Outcome if outcome.status in GIVEN_UP)


@dataclass(frozen=True, slots=True)
class AddResult:
    new: int  # searches
    has_work: bool  # whether it left anything for a crawl to do
    lines: list[str]
    rate: float  # the rate that the estimate in `lines` assumes
    named: JobRecord | None  # the job, if it was given a name


@dataclass(frozen=True, slots=True)
class Preview:
    urls: list[str]
    towns: list[str]
    stored: int  # how many of its searches have been asked for before
    lines: list[str]
    description: str


@dataclass(frozen=True, slots=True)
class Reset:
    count: int
    targets: list[TargetRecord]
    carry_on: str  # the command that will work them


def plan_for(workspace: Workspace, request: Request, filters: Filter) -> Plan:
    plan = request.plan(workspace.host.base_url, filters)
    for note in plan.notes:
        workspace.note(note)
    for warning in plan.warnings:
        workspace.warn(warning)
    return plan


def add(
    workspace: Workspace, request: Request, given: Definition, name: str | None = None
) -> AddResult:
    """Queue a request. `given` has the filters and layout, most of which need a job `name`."""
    name = name if name is None else checked_name(name)
    plan = _plan_to_add(workspace, request, given, name)
    with workspace.open(create=bool(plan.searches)) as database:
        added = enqueue(database, plan, given, name)
        host = _as_last_crawled(workspace, database)
    has_work = bool(added.new or added.reopened) or added.queued + added.to_read_again != Queued()
    has_work |= FollowUp.CHECK_EMAILS in plan.lookups
    lines = list(estimate.added_lines(workspace.settings, host, plan, added))
    return AddResult(added.new, has_work, lines, host.rate, added.job if name else None)


def preview(
    workspace: Workspace, request: Request, given: Definition, name: str | None = None
) -> Preview:
    """What `add` would queue."""
    plan, host = _plan_to_add(workspace, request, given, name), workspace.host
    searches = [search.path for search in plan.searches]
    pages, websites, lines = list[str](), list[str](), list[str]()
    stored = 0
    if searches and workspace.exists():
        with workspace.open() as database:
            stored, host = len(plan.named(database) or ()), _as_last_crawled(workspace, database)
    if not searches:
        with workspace.open() as database:
            searches, pages, websites = plans.preview(database, plan)
        queued = Queued(len(pages), len(websites))
        costs = estimate.costs(workspace.settings, host, plan, queued)
        lines = [f"That is {cost}" for cost in costs]
        if plan.older_than is not None and not lines:
            lines = [estimate.reading_again(host, queued)]
    lines += [*estimate.area_line(plan), *estimate.forecasts(host, plan, map(source_of, searches))]
    towns = list(dict.fromkeys(search.place for search in plan.searches))
    urls = [host.url(each) if each[0] == "/" else each for each in (*searches, *pages, *websites)]
    return Preview(urls, towns, stored, lines, plan.description)


def remove(
    workspace: Workspace,
    request: Request,
    area: Filter,
    outcomes: Collection[str],
    *,
    everything: bool,
) -> int:
    """Returns how many targets were dropped."""
    plan = plan_for(workspace, request, area)
    if area.area != plan.filters.area:
        raise InputError("Give the area's category too, as for add.")
    _check(outcomes)
    is_narrowed = bool(plan.searches or outcomes)
    if (everything and is_narrowed) or not (everything or is_narrowed or plan.lookups):
        raise InputError(
            f"Name the searches to remove, as for add, or give {option('outcomes')}, or "
            f"{option('all')}."
        )
    with workspace.open() as database:
        named = plan.named(database)
        if outcomes:
            failed = overview.members(
                database, Group.GIVEN_UP, overview.with_follow_ups(database, named)
            )
            kinds = [Kind.DETAIL] if plan.lookups else list(Kind)
            chosen = [t.id for t in failed if t.outcome in outcomes and t.kind in kinds]
            return targets.remove(database, chosen)
        pages = follow_ups.drop(database, named, plan.lookups or tuple(FollowUp))
        if plan.lookups:
            return pages
        searches = targets.all_search_ids(database) if named is None else named
        return pages + targets.remove(database, searches)


def reset_failed(workspace: Workspace, outcomes: Collection[str], *, dry_run: bool) -> Reset:
    """Queue again the targets that failed with these outcomes or, with none, all that failed."""
    _check(outcomes)
    with workspace.open() as database:
        failed = overview.members(database, Group.GIVEN_UP)
        chosen = [target for target in failed if not outcomes or target.outcome in outcomes]
        count = len(chosen) if dry_run else targets.reset(database, [t.id for t in chosen])
        return Reset(count, chosen, workspace.spell(hints.command_that_carries_on(database)))


def remove_one(workspace: Workspace, target_id: int) -> int:
    """Remove one target. Unlike `remove`, this also deletes a search that found nothing."""
    with workspace.open() as database:
        follow_ups.drop(database, [target_id], tuple(FollowUp))
        return targets.remove(database, [target_id]) + targets.forget_empty(database, [target_id])


def retry(workspace: Workspace, target_ids: Ids) -> int:
    """Queue these failed targets (or all) again, as part of the last crawl's job."""
    with workspace.open() as database:
        if target_ids is None:
            target_ids = [target.id for target in overview.members(database, Group.GIVEN_UP)]
        count, run = targets.reset(database, target_ids), runs.last(database)
        if count and run and run.job_id:
            with database.write():
                job_targets.FOR_THESE.begin(database, run.job_id, ids=list(target_ids))
    return count


def retry_in_job(workspace: Workspace, job: JobRecord, target_id: int | None) -> list[int]:
    """Queue again one of the job's failed targets, or all. Returns their ids."""
    with workspace.open() as database:
        ids = [
            each for each in overview.failed_of_job(database, job.id) if target_id in (each, None)
        ]
        targets.reset(database, ids)
    return ids


def categories(
    workspace: Workspace, words: str, newest: int | None = None
) -> list[tuple[str, int]]:
    """The site's names for a trade, best first, each with how many stored businesses have it."""
    if not workspace.exists():
        return matching(words, {})
    with workspace.open() as database:
        return matching(words, companies.categories(database, newest))


def overture_categories(words: str) -> list[str]:
    """The names that Overture accepts for a trade, best first."""
    return overture_matching(words)


def _plan_to_add(
    workspace: Workspace, request: Request, given: Definition, name: str | None
) -> Plan:
    filters, plan = given.filters, plan_for(workspace, request, given.filters)
    Layout.parse(given.columns, given.crm)
    filters.check_order()
    if name and not plan.names_searches:
        raise InputError(hints.job_needs_searches(workspace.spell, name))
    if filters.area and not plan.filters.area:
        raise InputError(
            f"Give a category to look for {filters.area.name}{as_in(categories='plumbers')}"
        )
    if not (name or (plan.uses_all_of(filters) and not (given.columns or given.crm))):
        raise InputError(
            "Here, filters only narrow which business pages and websites are read, and only "
            "those that a listing can answer. Give the other filters and a layout to crawl or "
            f"export, or save them with {option('job', 'NAME')}."
        )
    if not (plan.searches or plan.lookups or plan.refresh or plan.to_the_end):
        raise InputError(f"No searches were given. {hints.how_to_start(workspace.spell)}")
    take_lists(workspace, filters)
    return plan


def _as_last_crawled(workspace: Workspace, database: Database) -> Host:
    """The host to use in an estimate: at the last crawl's rate, unless a rate is given now."""
    host = workspace.host
    if workspace.choices.values.keys() & {"rate", "host_rates"}:
        return host
    return structs.replace(host, rate=hosts.last_rate(database, host.name) or host.rate)


def _check(outcomes: Collection[str]) -> None:
    if unknown := set(outcomes) - set(FAILURES):
        raise InputError(f"{min(unknown)} is no way to fail. Give {', '.join(FAILURES)}.")
