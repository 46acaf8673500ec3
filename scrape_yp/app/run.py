"""One run of a crawl: record it, supervise it, export, and sum up."""

import dataclasses
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial

from scrape_yp.app import jobs as stored_jobs
from scrape_yp.app.email_check import EmailCheck, emails_of_jobs
from scrape_yp.app.notifier import Notifier
from scrape_yp.app.run_files import RunFiles
from scrape_yp.app.working import Watch, Work
from scrape_yp.app.workspace import Workspace
from scrape_yp.db.businesses import companies
from scrape_yp.db.engine.connection import Database
from scrape_yp.db.jobs import deliveries, jobs, readings, runs
from scrape_yp.db.jobs.jobs import JobRecord
from scrape_yp.db.lists import exclusions
from scrape_yp.db.queue import targets
from scrape_yp.db.records import FollowUp, Scope, Source
from scrape_yp.db.reports import census
from scrape_yp.db.reports.census import Statuses
from scrape_yp.errors import ExitCode, ScrapeError, StorageError, exit_code_of
from scrape_yp.fetch.client import open_transport
from scrape_yp.fetch.transport import check_ca_bundle
from scrape_yp.leads.filters import Filter, JobView
from scrape_yp.report import hints, summary
from scrape_yp.report.snapshot import Snapshot
from scrape_yp.settings import Settings
from scrape_yp.settings.recipe import Recipe
from scrape_yp.supervisor.loop import EarlyStop
from scrape_yp.system import native
from scrape_yp.targets.definition import Definition
from scrape_yp.words import duration, printable
from scrape_yp.worker.messages import Assignment

_OLD = 7 * 86400
_EARLY = "Stopped early, with the work kept"
_TITLES: dict[int, str] = {ExitCode.OK: "finished", ExitCode.SOME_FAILED: "finished, with failures"}


@dataclass(frozen=True, slots=True)
class CrawlResult:
    exit_code: int  # judged on the searches that were named, or on all if none was
    reason: str | None  # why it stopped early
    lines: list[str]
    needs_attention: bool


class Run:
    """One run. The constructor checks all it can, so that a long crawl does not end on a typo."""

    def __init__(
        self,
        workspace: Workspace,
        recipe: Recipe,
        notifier: Notifier,
        watch: Watch,
        delivery: str | None = None,
        typed: str | None = None,
    ) -> None:
        """`delivery` is the file to deliver to at the end. `typed` is the user's command line."""
        self._typed = typed
        self._workspace = workspace
        self._notifier = notifier
        self._watch = watch
        self.files = RunFiles(workspace, recipe, delivery)
        self._recipe = self.files.recipe
        settings = workspace.settings
        check_ca_bundle()
        if settings.proxies or settings.impersonate != Settings().impersonate:
            open_transport(settings)  # only the library can judge these, and it is slow to import

    def carry_out(
        self, database: Database, job: JobRecord | None, only: tuple[int, ...] = ()
    ) -> CrawlResult:
        """Do the run. With `only`, work just those targets and their follow-ups, with no goal."""
        if not (job or census.take(database).targets.total):
            raise self._workspace.nothing_queued()
        filters = self.files.layout.narrowed(self._recipe.filters)
        filters = stored_jobs.as_seen_by(database, job, filters, is_for_a_run=True)
        scope = None
        if job:
            readings.reopen_if_unfinished(database, job.id)
            is_everything = Definition.of(job).is_everything
            rank = job.rank if is_everything else jobs.put_first(database, job.id)
            is_only = self._recipe.is_only or (filters.limit and not is_everything)
            scope = Scope(job.id, rank) if is_only else None
            scope = Scope(job.id, rank, only, targets.newest_id(database)) if only else scope
        if filters.limit:  # the worker counts toward the goal, and has only the stored contacts
            exclusions.store(database, filters.exclude)
        run_id = runs.begin(database, self._recipe.encode(), job.id if job else None)
        goal = filters
        if job and (
            self.files.delivery or not self.files.outputs or deliveries.of_job(database, job.id)
        ):
            goal = dataclasses.replace(filters, merge=True, undelivered=True)  # as `deliver` counts
        named = filters.source or (jobs.sources_of(database, job.id) if job else ())
        sources = (*map(Source, named), Source.WEBSITE) if named else tuple(Source)
        assignment = Assignment(
            run_id, scope, goal.encode() if filters.limit and not only else None, sources
        )
        with ended_on_error(database, run_id):
            return self._from_start_to_end(database, job, filters, assignment)

    def _from_start_to_end(
        self, database: Database, job: JobRecord | None, filters: Filter, assignment: Assignment
    ) -> CrawlResult:
        others = [] if assignment.scope else _left_to_the_queue(database, job)
        check = self._email_check(database, job, others)
        work = Work(self._workspace, self._notifier, database, job, assignment)
        stop = work.do(self._watch, check)
        is_at_goal = stop is not None and stop.exit_code == ExitCode.OK
        reason = stop.reason if stop else None
        searches = stored_jobs.searches_of(database, job)
        ids = jobs.target_ids(database, job.id) if job and searches is not None else None
        ours = census.take(database, ids)
        is_a_part = bool(assignment.scope and assignment.scope.only)
        is_all_of_it = (bool(ids) or not filters.source) and not is_a_part
        code = _verdict(ours.targets, stop, is_all_of_it=is_all_of_it)
        exports = self.files.write_lists(database, searches, filters, code)
        if exports.failure:
            code, reason = exit_code_of(exports.failure), reason or str(exports.failure)

        snapshot = Snapshot.take(self._workspace.settings, database)
        ending = "The goal is reached" if is_at_goal else _EARLY if stop else "Finished"
        carry_on = self.files.how_to_carry_on(database, job, filters.limit if is_at_goal else None)
        has_files = self.files.outputs or self.files.delivery
        found = exports.size or (
            None if self.files.delivery else companies.count(database, searches)
        )
        headline = summary.headline(ending, found, ours)
        rest = [
            *summary.missing_sources(database, job, ids),
            *hints.next_steps(
                database, self._workspace.spell, ours, job, carry_on=carry_on,
                offer_export=snapshot.companies > 0 and not has_files,
            ),
            *self._on_a_block(snapshot, job, assignment, code),
            *summary.findings(database, job, ids),
            "",
            *summary.details(database, snapshot, job, ids, ours),
            *(f"  {line}" for line in (check.lines() if check else ())),
            *(self._on_freshness(database, job, filters, is_whole=ending != _EARLY) if job else ()),
        ]  # fmt: skip
        leads = exports.size.leads if exports.size else None
        is_odd = exports.needs_attention or summary.is_noteworthy(database, snapshot, ids)
        is_odd |= bool(check and check.is_dns_down)
        with suppress(StorageError):  # if that is why the run stopped, it has been said
            is_done = is_at_goal or not (ours.targets.unfinished or (check and code > 128))
            is_done |= is_a_part and not stop and leads == filters.limit is not None
            if job and is_done and not exports.failure:
                readings.end(database, job.id)
            for other in (id_ for id_ in others if not jobs.has_unfinished(database, id_)):
                readings.end(database, other)
            if filters.limit and leads is not None:
                runs.note_reached(database, assignment.run_id, leads)
            runs.end(database, assignment.run_id, code, reason and printable(reason))
        delivery = self.files.make_delivery(job, code)
        if delivery.failure:
            code, reason = exit_code_of(delivery.failure), str(delivery.failure)
        lines = ["", headline, *exports.lines, *delivery.lines, *rest]
        self._notifier.send(_TITLES.get(code, "stopped early"), [reason or "", *lines])
        return CrawlResult(
            int(code), reason, lines, bool(code) or is_odd or delivery.needs_attention
        )

    def _on_a_block(
        self, snapshot: Snapshot, job: JobRecord | None, assignment: Assignment, code: int
    ) -> Iterator[str]:
        is_refused = snapshot.site and snapshot.site.is_refusing
        if (
            job
            and is_refused
            and code == ExitCode.STOPPED
            and Source.OVERTURE not in assignment.sources
        ):
            plan = Definition.of(job)
            is_as_typed = self._typed and not (
                plan.filters.source or plan.max_pages or FollowUp.DETAILS in plan.lookups
            )
            again = self._typed if is_as_typed else self._workspace.spell(hints.resume(job))
            yield f"\nTo get a list from Overture's open data instead: {again} --source overture"

    def _on_freshness(
        self, database: Database, job: JobRecord, filters: Filter, *, is_whole: bool
    ) -> Iterator[str]:
        """Say what a refresh found or, for another reading, whether it reused old pages."""
        reading, view = readings.latest(database, job.id), filters.job
        if reading and reading.is_refresh and view:
            if job.key and not view.since:  # a bare --refresh: compared with what was stored
                filters = dataclasses.replace(filters, job=JobView(job.id, reading.began))
            news = stored_jobs.news(database, stored_jobs.searches_of(database, job), filters)
            yield f"\n{summary.news_line(news, is_whole=is_whole)}"
        elif (read := readings.oldest_read(database, job.id)) and database.now() - read > _OLD:
            yield (
                f"\nSome of these searches were last read {duration(database.now() - read)} ago. "
                f"To read them again: {self._workspace.spell(f'rerun {native.quote(job.name)}')}"
            )

    def _email_check(
        self, database: Database, job: JobRecord | None, others: list[int]
    ) -> EmailCheck | None:
        """The look-ups asked for by `job` and the `others`, or by any job if `job` is None."""
        ours = (each for each in jobs.every(database) if not job or each.id in (job.id, *others))
        asking = [each for each in ours if FollowUp.CHECK_EMAILS in Definition.of(each).lookups]
        emails = partial(emails_of_jobs, database, asking)
        return EmailCheck(self._workspace.settings, database, emails) if asking else None


@contextmanager
def ended_on_error(database: Database, run_id: int) -> Iterator[None]:
    """Record an error as the run's end. In a process that lives on, it would seem to run still."""
    try:
        yield
    except ScrapeError as error:
        with suppress(StorageError):
            runs.end(database, run_id, exit_code_of(error), printable(str(error)))
        raise


def _left_to_the_queue(database: Database, job: JobRecord | None) -> list[int]:
    """The ids of the unfinished jobs whose readings this run may end, as it does all the work.

    With no `job`, that is all of them. Otherwise it is only those that were added and never run.
    """
    unfinished = (
        each.id for each in jobs.every(database) if jobs.has_unfinished(database, each.id)
    )
    return [id_ for id_ in unfinished if job is None or not runs.last(database, id_)]


def _verdict(statuses: Statuses, stop: EarlyStop | None, *, is_all_of_it: bool) -> int:
    """The exit code. `is_all_of_it` is whether the run had to work all that `statuses` counts."""
    # A stop that only other targets ran into does not count against the named ones.
    if stop and (stop.exit_code != ExitCode.STOPPED or statuses.unfinished):
        return stop.exit_code
    if statuses.given_up:
        return ExitCode.SOME_FAILED
    # Another command can put a target back in the queue just as this one ends.
    return ExitCode.STOPPED if statuses.unfinished and is_all_of_it else ExitCode.OK
