"""Storing what a command asks for as a job, and putting the job's work in the queue.

Each step is harmless to repeat. The job is stored whole before its work is queued, and is marked
once that is done, so whichever command comes next can finish what a kill has left.
"""

from collections import Counter
from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from scrape_yp.db.engine.connection import Database
from scrape_yp.db.jobs import follow_ups, jobs, readings, runs
from scrape_yp.db.jobs.follow_ups import Queued
from scrape_yp.db.jobs.jobs import JobRecord
from scrape_yp.db.lists import exclusions
from scrape_yp.db.queue import targets, town_edges
from scrape_yp.db.records import Source
from scrape_yp.db.reports import overview
from scrape_yp.db.reports.overview import Group
from scrape_yp.leads.filters import Filter
from scrape_yp.places.place_names import place_of
from scrape_yp.targets import definition as definitions
from scrape_yp.targets.definition import Definition
from scrape_yp.targets.plan import Plan
from scrape_yp.targets.searches import search_for
from scrape_yp.targets.sources import on_sources


class Added(Struct, frozen=True):
    job: JobRecord | None = None
    new: int = 0  # searches
    reopened: int = 0  # searches that can go on, or that start again
    limited: int = 0  # stored searches whose page limit it changed
    to_list: Sequence[str] = ()  # the source of each search whose businesses are yet to come
    is_carried_on: bool = False  # a new reading was asked for, but an unfinished one goes on
    queued: Queued = Queued()  # for businesses that were stored already
    to_read_again: Queued = Queued()
    replaced: Sequence[str] = ()  # the parts of a stored job that have changed


def enqueue(
    database: Database, plan: Plan, given: Definition | None = None, name: str | None = None
) -> Added:
    """Store the plan as a job, and queue its work.

    `given` has the filters and the layout. A job with no `name` gets an automatic one.
    """
    stored = plan.stored_searches(database)
    new = targets.add(database, [s for s in plan.searches if s not in stored], plan.page_limit)
    if (ids := plan.named(database)) is None:
        has_a_use = plan.is_a_job or plan.max_pages or plan.to_the_end
        ids = targets.all_search_ids(database) if has_a_use else []
    whole = [id_ for search, id_ in stored.items() if not search.edge]
    reopened = town_edges.read_to_the_end(database, ids if plan.to_the_end else whole)
    if not (plan.is_a_job and ids):
        pages = plan.max_pages and plan.page_limit
        limited, uncapped = (
            targets.limit(database, ids, pages, for_all_jobs=True) if pages else (0, 0)
        )
        to_list = [Source.YELLOWPAGES] * (reopened + uncapped)
        return Added(reopened=len(to_list), limited=limited, to_list=to_list)

    given = given or Definition(filters=plan.filters)
    definition = replace(
        given, filters=given.filters.for_its_sources(), lookups=plan.lookups,
        max_pages=plan.max_pages, to_the_end=plan.to_the_end, is_everything=not plan.names_searches,
    )  # fmt: skip
    reopened += targets.restore(database, ids) if plan.searches else 0
    narrowing = _follow_up_filter(database, definition, plan.older_than)
    with database.write():
        job_id, replaced, dropped = _save(database, plan, definition, narrowing, name, ids)
        is_carried_on = False
        if plan.refresh:
            is_carried_on = _read_again(database, job_id, plan.older_than, only_a_refresh=True)
        elif not readings.latest(database, job_id):
            readings.begin(database, job_id, is_refresh=False, older_than=None)
    added = queue_reading(database, job_id)
    targets.remove(database, jobs.unwanted(database, dropped))
    reopened += added.reopened
    unlisted = Counter(overview.unfinished_by_source(database, ids))
    if not plan.lookups:  # searches that were already waiting add no work then
        unlisted[Source.YELLOWPAGES] = min(unlisted[Source.YELLOWPAGES], new + reopened)
    return replace(
        added, new=new, reopened=reopened, to_list=list(unlisted.elements()),
        is_carried_on=is_carried_on, replaced=replaced,
    )  # fmt: skip


def with_other_sources(database: Database, job: JobRecord, definition: Definition) -> Added:
    """Replace a job with one that has the same trades and towns, on the sources of `definition`."""
    stored = overview.members(database, Group.SEARCHES, jobs.search_ids(database, job.id))
    at_edge = bool(definition.filters.area) and not definition.to_the_end
    asked = dict.fromkeys((each.category, each.place) for each in stored)
    searches = [search_for(trade, place_of(town), stops_at_edge=at_edge) for trade, town in asked]
    plan = Plan(
        on_sources(searches, definition.filters.source), max_pages=definition.max_pages,
        lookups=definition.lookups, to_the_end=definition.to_the_end,
    )  # fmt: skip
    return enqueue(database, plan, definition, job.name)


def rerun(
    database: Database, job_id: int, definition: Definition, older_than: float | None
) -> Added:
    """Start a new reading, or carry on an unfinished one. The `exclude` files must have been read.

    A job with a goal goes further down its searches each time, and starts anew only at their end.
    """
    narrowing = _follow_up_filter(database, definition, older_than)
    with database.write():
        jobs.update(database, job_id, follow_up_filter=narrowing, is_queued=False)
        reading, has_goal = readings.latest(database, job_id), definition.filters.limit
        if reading and has_goal and older_than is None and jobs.has_unfinished(database, job_id):
            readings.carry_on(database, reading)
            is_carried_on = True
        else:
            is_carried_on = _read_again(database, job_id, older_than, only_a_refresh=False)
    return replace(queue_reading(database, job_id), is_carried_on=is_carried_on)


def queue_reading(database: Database, job_id: int) -> Added:
    """Queue all that the job's latest reading needs."""
    job, reading = jobs.get(database, job_id), readings.latest(database, job_id)
    assert job is not None
    assert reading is not None
    ids, narrowing = jobs.search_ids(database, job_id), Filter.decode(job.follow_up_filter)
    is_under_way = reading.is_refresh and reading.ended is None
    rewound = 0
    if is_under_way:
        targets.reset(database, readings.failed_before(database, job_id, reading.began))
        rewound = readings.rewind(database, ids, reading.began)
    queued, stale = follow_ups.queue_for_stored(database, job_id, narrowing), Queued()
    if is_under_way and (age := reading.older_than) is not None:
        stale = follow_ups.read_again(database, job_id, age, reading.began, narrowing)
    limited, uncapped = targets.limit(database, ids, job.page_limit) if job.page_limit else (0, 0)
    readings.reopen_if_unfinished(database, job_id)
    with database.write():
        jobs.update(database, job_id, is_queued=True)
    job = replace(job, is_queued=True)
    return Added(job, 0, rewound + uncapped, limited, queued=queued, to_read_again=stale)


def _follow_up_filter(database: Database, definition: Definition, older_than: float | None) -> str:
    """The encoded filter that says which businesses get follow-ups.

    Its excluded contacts go into the database too, since any machine may queue a follow-up.
    """
    if not definition.lookups and older_than is None:
        return Filter().encode()
    narrowing = definition.filters.as_of(database.now()).known_from_cards()
    exclusions.store(database, narrowing.exclude)
    return narrowing.encode()


def _save(
    database: Database,
    plan: Plan,
    definition: Definition,
    narrowing: str,
    name: str | None,
    search_ids: Sequence[int],
) -> tuple[int, list[str], list[int]]:
    """Returns the job's id, what has changed in it, and the targets that it used to wait for."""
    every, key = jobs.every(database), None if name else definition.key(plan.identity)
    same = (job for job in every if key and job.key == key)
    old = definitions.named(name, every) if name else next(same, None)
    replaced, before = [], []
    if old:
        has_others = set(jobs.search_ids(database, old.id)) != set(search_ids)
        replaced = ["the searches"] * has_others + definition.differences(Definition.of(old))
        if replaced or narrowing != old.follow_up_filter:
            before = jobs.target_ids(database, old.id)
            jobs.forget_follow_ups(database, old.id)
        if not set(jobs.search_ids(database, old.id)) <= set(search_ids):
            jobs.keep_only_paths(database, old.id, ())  # its finished follow-ups go too
    job_id = jobs.save(
        database,
        old.id if old else None,
        search_ids,
        plan.lookups,
        name=old.name if old else name or definitions.unused_name(plan.description, every),
        key=key,
        definition=definition.encode(),
        follow_up_filter=narrowing,
        page_limit=plan.page_limit if plan.searches or plan.max_pages else None,
    )
    return job_id, replaced if name else [], before


def _read_again(
    database: Database, job_id: int, older_than: float | None, *, only_a_refresh: bool
) -> bool:
    """Begin a new reading, or carry on the latest and return True. Call this inside a write."""
    reading = readings.latest(database, job_id)
    if reading and reading.ended is None:
        run = runs.last(database, job_id)
        has_work = jobs.has_unfinished(database, job_id)
        lacks_files = run is not None and run.was_cut_short
        fits = reading.is_refresh or (run and not only_a_refresh and older_than is None)
        if fits and (has_work or lacks_files) and readings.is_fresh(database, job_id, reading):
            readings.carry_on(database, reading, older_than)
            return True
    readings.begin(database, job_id, is_refresh=True, older_than=older_than)
    return False
