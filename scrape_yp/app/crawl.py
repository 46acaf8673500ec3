"""Starting a crawl: of a new job, or of a stored one again."""

import os
import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from msgspec import structs

from scrape_yp.app import enrich
from scrape_yp.app import jobs as stored_jobs
from scrape_yp.app.background import Order
from scrape_yp.app.notifier import Notifier
from scrape_yp.app.queueing import plan_for
from scrape_yp.app.run import CrawlResult, Run
from scrape_yp.app.working import Watch
from scrape_yp.app.workspace import Workspace
from scrape_yp.db.engine.connection import Database
from scrape_yp.db.jobs import jobs, runs
from scrape_yp.db.jobs.jobs import JobRecord
from scrape_yp.db.records import FollowUp
from scrape_yp.errors import ExitCode, InputError
from scrape_yp.leads.company import OVERTURE
from scrape_yp.leads.filters import Filter
from scrape_yp.option_names import option
from scrape_yp.report import estimate, hints
from scrape_yp.settings import user_path
from scrape_yp.settings.recipe import Recipe
from scrape_yp.sources import yellowpages
from scrape_yp.targets import enqueue
from scrape_yp.targets.definition import Definition, checked_name
from scrape_yp.targets.filter_flags import age_of, with_lists_read
from scrape_yp.targets.request import Request


@dataclass(frozen=True, slots=True)
class Output:
    """The files that a crawl writes at its end, and their layout."""

    files: Sequence[str] = ()
    columns: str | None = None
    crm: str | None = None
    left_out: str | None = None  # a further file, for the businesses that those leave out

    @property
    def has_layout(self) -> bool:
        return (self.columns, self.crm) != (None, None)


@dataclass(frozen=True, slots=True)
class Restart:
    """A stored job, or the last run, with this command's settings, files and filters over it."""

    job: JobRecord | None
    recipe: Recipe
    is_a_rerun: bool = False
    older_than: float | None = None
    deliver: str | None = None  # a file
    only: tuple[int, ...] = ()  # the targets to work, if not all of the job's


def crawl(
    workspace: Workspace,
    request: Request,
    filters: Filter,
    output: Output,
    watch: Watch,
    *,
    name: str | None = None,
    only_named: bool = False,
    is_demo: bool = False,
    typed: str | None = None,
) -> CrawlResult:
    """Store the job, if the request is one; work the queue; and export what the job found.

    `typed` is the command, if it may be shown again.
    """
    with Notifier(workspace.settings.notify, workspace.warn) as notifier:
        name = name if name is None else checked_name(name)
        plan = plan_for(workspace, request, filters)
        if name and not plan.names_searches:
            raise InputError(hints.job_needs_searches(workspace.spell, name))
        is_for_a_file = output.has_layout or not (plan.uses_all_of(filters) or filters.limit)
        if is_for_a_file and not (output.files or name):
            raise _needs_output()
        if only_named and not plan.names_searches:
            raise InputError(f"{option('only')} needs searches to work on{hints.a_search()}")
        inputs = {user_path(name).resolve() for name in request.files}
        if any(user_path(name).resolve() in inputs for name in output.files):
            raise InputError("The output would replace the file of searches. Give it another name.")
        recipe = Recipe(
            choices=workspace.choices, outputs=tuple(output.files), columns=output.columns,
            filters=filters.for_its_sources(), crm=output.crm, is_only=bool(only_named or name),
            is_demo=is_demo, left_out=output.left_out,
        )  # fmt: skip
        run = Run(workspace, recipe, notifier, watch, typed=typed)
        with workspace.open(create=bool(plan.searches)) as database:
            run.files.check(database, None)
            given = Definition(filters=filters, columns=output.columns, crm=output.crm)
            added = enqueue.enqueue(database, plan, given, name)
            if not is_demo:
                _warn_of_changes(workspace, database)
                _warn_of_files_left(workspace, database, added.job, output.files)
            for line in estimate.added_lines(workspace.settings, workspace.host, plan, added):
                workspace.note(line)
            needs_emails = filters.has_email or filters.mailable
            has_none = not (
                set(plan.lookups) - {FollowUp.CHECK_EMAILS} or OVERTURE in filters.source
            )
            if filters.limit and needs_emails and plan.searches and has_none:
                workspace.warn(
                    f"Warning: listings have no e-mail addresses. Add {option('emails')} to look."
                )
            return run.carry_out(database, added.job)


def to_resume(
    workspace: Workspace,
    name: str | None,
    filters: Filter,
    output: Output,
    *,
    everything: bool = False,
) -> Restart:
    """The job of this name, or the last run. `everything` lifts its `--only` and `--limit`."""
    with Notifier(workspace.settings.notify, workspace.warn), workspace.open() as database:
        job, earlier, started = _last_run(workspace, database, name)
        stored = (_from_folder(workspace, name) for name in earlier.outputs)
        kept = replace(earlier.filters, limit=None) if everything else earlier.filters
        recipe = structs.replace(
            earlier,
            outputs=tuple(output.files or stored),
            left_out=output.left_out
            or (earlier.left_out and _from_folder(workspace, earlier.left_out)),
            filters=with_lists_read(filters.over(kept).for_its_sources()),
            columns=output.columns if output.has_layout else earlier.columns,
            crm=output.crm if output.has_layout else earlier.crm,
            is_only=earlier.is_only and not everything,
        )
    needs_output = output.has_layout or (filters != Filter() and not recipe.filters.limit)
    if needs_output and not (recipe.outputs or job):
        raise _needs_output()
    what = f'"{job.name}"' if job else f"the crawl of {started}"
    workspace.note(f"Resuming {what}{', for ' * bool(recipe.outputs)}{', '.join(recipe.outputs)}.")
    if recipe.filters.exclude != earlier.filters.exclude:
        workspace.warn(
            "The contacts to leave out have changed, which changes only the export. For "
            "the follow-ups to go by them too, give the crawl's own command again."
        )
    return Restart(job, recipe)


def to_rerun(
    workspace: Workspace,
    name: str,
    older_than: str | None,
    files: Sequence[str],
    deliver: str | None = None,
) -> Restart:
    """A rerun writes only these `files`, since an earlier reading's may have gone to a client."""
    age = None if older_than is None else age_of(older_than)
    with Notifier(workspace.settings.notify, workspace.warn), workspace.open() as database:
        job, earlier, _ = _last_run(workspace, database, name)
        filters = with_lists_read(earlier.filters.as_of(database.now()))
    recipe = structs.replace(
        earlier, outputs=tuple(files), left_out=None, filters=filters, is_only=True
    )
    return Restart(job, recipe, is_a_rerun=True, older_than=age, deliver=deliver)


def restart(workspace: Workspace, again: Restart, watch: Watch) -> CrawlResult:
    job, recipe = again.job, again.recipe
    workspace = replace(workspace, choices=recipe.choices)
    if job and Definition.of(job).own_file:
        asked = structs.replace(recipe, outputs=()) if again.deliver else recipe
        return enrich.restart(workspace, job, asked, again.older_than, watch)
    with Notifier(workspace.settings.notify, workspace.warn) as notifier:
        run = Run(workspace, recipe, notifier, watch, again.deliver)
        with workspace.open() as database:
            run.files.check(database, job)
            if not recipe.is_demo:  # whose site has a new port each time
                _warn_of_changes(workspace, database)
            if job:
                layout = {"filters": recipe.filters, "columns": recipe.columns, "crm": recipe.crm}
                definition = structs.replace(Definition.of(job), **layout)
                named = sorted(recipe.filters.source)
                if (
                    named != sorted(Definition.of(job).filters.source)
                    and not definition.is_everything
                ):
                    enqueue.with_other_sources(database, job, definition)
                with database.write():
                    jobs.update(database, job.id, definition=definition.encode())
                if again.is_a_rerun:
                    added = enqueue.rerun(database, job.id, definition, again.older_than)
                    for line in estimate.rerun_lines(workspace.host, added, again.older_than):
                        workspace.note(line)
                elif not job.is_queued:  # the command that stored it was killed
                    enqueue.queue_reading(database, job.id)
                job = jobs.get(database, job.id)
            return run.carry_out(database, job, again.only)


def last_recipe(workspace: Workspace) -> Recipe | None:
    if not workspace.exists():
        return None
    with workspace.open() as database:
        run = runs.last(database)
    return Recipe.decode(run.recipe) if run else None


def as_ordered(workspace: Workspace, order: Order, watch: Watch) -> CrawlResult:
    """Carry out the dashboard's order. It has no settings, so the last crawl's are used."""
    earlier, is_new = last_recipe(workspace), order.request or order.enrichment
    if order.name and order.is_a_rerun:
        return restart(workspace, to_rerun(workspace, order.name, order.older_than, ()), watch)
    if (earlier or order.name) and not is_new:
        last = to_resume(
            workspace, order.name, order.filters, Output(), everything=order.everything
        )
        return restart(workspace, replace(last, only=order.only), watch)
    if earlier:
        workspace = replace(workspace, choices=earlier.choices_under(workspace.choices))
    if order.enrichment:
        return enrich.enrich(workspace, order.enrichment, watch)
    return crawl(
        workspace, order.request or Request(), with_lists_read(order.filters),
        Output((), order.columns, order.crm), watch, name=order.name,
        only_named=order.request is not None, is_demo=bool(earlier and earlier.is_demo),
    )  # fmt: skip


def _last_run(
    workspace: Workspace, database: Database, name: str | None
) -> tuple[JobRecord | None, Recipe, str]:
    """The last run's job, its recipe under this command's settings, and when it started."""
    job = None if name is None else stored_jobs.find(workspace, database, name)
    run = runs.last(database, job.id if job else None)
    if not (run or job):
        raise InputError(
            f"No crawl is recorded in {database.name}. Start one, with its settings: "
            f"{workspace.spell('crawl')}"
        )
    job = jobs.get(database, run.job_id) if run else job
    recipe = Recipe.decode(run.recipe) if run else Recipe(choices=workspace.choices, is_only=True)
    recipe = structs.replace(recipe, choices=recipe.choices_under(workspace.choices))
    if job:
        asked = Definition.of(job)
        recipe = structs.replace(
            recipe, filters=asked.filters, columns=asked.columns, crm=asked.crm
        )
    return (
        job,
        recipe,
        time.strftime("%Y-%m-%d %H:%M", time.localtime(run.started_at if run else 0)),
    )


def _needs_output() -> InputError:
    return InputError(
        f"These options choose what is exported. Give {option('output', 'FILE')} too or, to search "
        "an area, a category."
    )


def _from_folder(workspace: Workspace, output: str) -> str:
    if output == "-" or Path(output).is_absolute():
        return output
    return os.path.normpath(workspace.settings.folder / output)


def _warn_of_files_left(
    workspace: Workspace, database: Database, job: JobRecord | None, files: Sequence[str]
) -> None:
    """Warn if the last crawl left files unfinished, as a bare `resume` will now mean this one."""
    run = runs.last(database)
    if run is None or run.is_alive or run.exit_code == ExitCode.OK or not run.was_cut_short:
        return
    ours = {user_path(name).resolve() for name in files}
    theirs = (_from_folder(workspace, name) for name in Recipe.decode(run.recipe).outputs)
    if left := [name for name in theirs if name != "-" and Path(name).resolve() not in ours]:
        other = jobs.get(database, run.job_id) if not job or job.id != run.job_id else None
        cure = "give that crawl's command again."
        cure = f"run: {workspace.spell(hints.resume(other))}" if other else cure
        workspace.warn(
            f"Warning: the last crawl stopped before it had finished {', '.join(left)}. To finish "
            f"that list, {cure}"
        )


def _warn_of_changes(workspace: Workspace, database: Database) -> None:
    """Warn if the proxy or the site differs from the last crawl's: it may have been forgotten."""
    if not (run := runs.last(database)):
        return
    earlier, now = Recipe.decode(run.recipe), workspace.host.name
    before = workspace.settings.host_at(
        earlier.choices.values.get("base_url", yellowpages.SITE)
    ).name
    had_proxy = "proxies" in earlier.withheld or earlier.choices.values.get("proxies")
    if had_proxy and "proxies" not in workspace.choices.values:
        workspace.warn("Warning: the last crawl went through a proxy, and this one does not.")
    if now != before:
        workspace.warn(
            f"Warning: the last crawl was of {before}, and this one is of {now} (base_url). "
            "What they find goes into the same list."
        )
