"""Starting a crawl, and starting the last one again."""

import os
import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from msgspec import structs

from scrape_yp.app.background import Order
from scrape_yp.app.notifier import Notifier
from scrape_yp.app.queueing import job_for
from scrape_yp.app.run import CrawlResult, Run, Watch
from scrape_yp.app.workspace import Workspace
from scrape_yp.db import hosts, runs
from scrape_yp.db.connection import Database
from scrape_yp.db.overview import Ids
from scrape_yp.errors import ExitCode, InputError
from scrape_yp.leads.filters import Filter
from scrape_yp.report import estimate, hints
from scrape_yp.settings import user_path
from scrape_yp.settings.recipe import Recipe
from scrape_yp.sources import directory
from scrape_yp.targets.filter_flags import with_lists_read
from scrape_yp.targets.job import enqueue
from scrape_yp.targets.request import Request

_NEEDS_OUTPUT = (
    "These flags choose what is exported. Give -o FILE too or, to search an area, a category."
)


@dataclass(frozen=True, slots=True)
class Output:
    """The files that a crawl writes at its end, and their layout."""

    files: Sequence[str] = ()
    columns: str | None = None
    crm: str | None = None

    @property
    def has_layout(self) -> bool:
        return (self.columns, self.crm) != (None, None)


@dataclass(frozen=True, slots=True)
class LastRun:
    recipe: Recipe  # with this command's settings, outputs and filters laid over it
    named: Ids


def crawl(
    workspace: Workspace,
    request: Request,
    only: Filter,
    output: Output,
    watch: Watch,
    *,
    only_named: bool = False,
    is_demo: bool = False,
) -> CrawlResult:
    """Add any targets, work the queue, and export what the named searches found."""
    with Notifier(workspace.settings.notify, workspace.warn) as notifier:
        job = job_for(workspace, request, only)
        if not output.files and (output.has_layout or (only != job.only and not only.limit)):
            raise InputError(_NEEDS_OUTPUT)
        if only_named and not job.names_searches:
            raise InputError('--only needs searches to work on, as in: -c plumbers -l "Austin, TX"')
        inputs = {user_path(name).resolve() for name in request.files}
        if any(user_path(name).resolve() in inputs for name in output.files):
            raise InputError("-o would replace the --targets file. Give the output another name.")
        recipe = Recipe(
            choices=workspace.choices, outputs=tuple(output.files), only=only,
            columns=output.columns, crm=output.crm, is_demo=is_demo,
        )  # fmt: skip
        run = Run(workspace, recipe, notifier, watch)
        with workspace.open(create=bool(job.searches)) as database:
            if not is_demo:
                _warn_of_changes(workspace, database)
                _warn_of_files_left(workspace, database, output.files)
            added = enqueue(database, job)
            for line in estimate.added_lines(workspace.settings, workspace.host, job, added):
                workspace.note(line)
            if job.refresh and only.limit and only.gone is not True:
                run.keep_to(replace(only, seen_since=added.refresh.began))
            if only.limit and only.has_email and job.searches and not job.wishes:
                workspace.warn("Warning: listings have no e-mail addresses. Add --emails to look.")
            return run.carry_out(database, added.named, only_named=only_named or bool(only.limit))


def last_run(
    workspace: Workspace, only: Filter, output: Output, *, everything: bool = False
) -> LastRun:
    """For `resume`. `everything` lifts the last crawl's `--only` and `--limit`."""
    with Notifier(workspace.settings.notify, workspace.warn), workspace.open() as database:
        run = runs.last(database)
        if run is None:
            raise InputError(
                f"No crawl is recorded in {database.name}. Start one, with its settings: "
                f"{workspace.spell('crawl')}"
            )
        named, earlier = runs.named_searches(database, run.id), Recipe.decode(run.recipe)
        stored = (_from_folder(workspace, name) for name in earlier.outputs)
        kept = replace(earlier.only, limit=None, seen_since=None) if everything else earlier.only
        recipe = structs.replace(
            earlier,
            choices=earlier.choices_under(workspace.choices),
            outputs=tuple(output.files or stored),
            only=with_lists_read(only.over(kept)),
            columns=output.columns if output.has_layout else earlier.columns,
            crm=output.crm if output.has_layout else earlier.crm,
            scope=None if everything else earlier.scope,
        )
        needs_output = output.has_layout or (only != Filter() and not recipe.only.limit)
        if needs_output and not recipe.outputs:
            raise InputError(_NEEDS_OUTPUT)
        started = time.strftime("%Y-%m-%d %H:%M", time.localtime(run.started_at))
        files = f", for {', '.join(recipe.outputs)}" if recipe.outputs else ""
        workspace.note(f"Resuming the crawl of {started}{files}.")
        if recipe.only.exclude != earlier.only.exclude:
            workspace.warn(
                "The contacts to leave out have changed, which changes only the export. For "
                "the follow-ups to go by them too, give the crawl's own command again."
            )
        return LastRun(recipe, named)


def resume(workspace: Workspace, last: LastRun, watch: Watch) -> CrawlResult:
    workspace = replace(workspace, choices=last.recipe.choices)
    with Notifier(workspace.settings.notify, workspace.warn) as notifier:
        run = Run(workspace, last.recipe, notifier, watch)
        with workspace.open() as database:
            if not last.recipe.is_demo:  # whose site has a new port each time
                _warn_of_changes(workspace, database)
            only_named = bool(last.recipe.scope or last.recipe.only.limit)
            return run.carry_out(database, last.named, only_named=only_named)


def last_recipe(workspace: Workspace) -> Recipe | None:
    if not workspace.exists():
        return None
    with workspace.open() as database:
        return hints.last_job(database)


def as_ordered(workspace: Workspace, order: Order, watch: Watch) -> CrawlResult:
    """For a user who gives no settings, so the last crawl's hold, such as its rate and proxy."""
    earlier = last_recipe(workspace)
    if earlier and order.request is None:
        last = last_run(workspace, Filter(), Output(), everything=order.everything)
        return resume(workspace, last, watch)
    if earlier:
        workspace = replace(workspace, choices=earlier.choices_under(workspace.choices))
    return crawl(
        workspace, order.request or Request(), order.only, Output(), watch,
        only_named=order.request is not None, is_demo=bool(earlier and earlier.is_demo),
    )  # fmt: skip


def _from_folder(workspace: Workspace, output: str) -> str:
    if output == "-" or Path(output).is_absolute():
        return output
    return os.path.normpath(workspace.settings.folder / output)


def _warn_of_files_left(workspace: Workspace, database: Database, files: Sequence[str]) -> None:
    """This crawl is about to take the last one's place for `resume`."""
    run = runs.last(database)
    if run is None or run.is_alive or run.exit_code == ExitCode.OK or not run.was_cut_short:
        return
    ours = {user_path(name).resolve() for name in files}
    theirs = (_from_folder(workspace, name) for name in Recipe.decode(run.recipe).outputs)
    if left := [name for name in theirs if name != "-" and Path(name).resolve() not in ours]:
        workspace.warn(
            f"Warning: the last crawl stopped before it had finished {', '.join(left)}, and "
            "`resume` now means this one. To finish that list, give that crawl's command again."
        )


def _warn_of_changes(workspace: Workspace, database: Database) -> None:
    """Of settings that a user may have forgotten to give again."""
    settings, now = workspace.settings, workspace.host.name
    if run := runs.last(database):
        earlier = Recipe.decode(run.recipe)
        before = {settings.host_at(earlier.choices.values.get("base_url", directory.SITE)).name}
        had_proxy = "proxies" in earlier.withheld or earlier.choices.values.get("proxies")
        if had_proxy and "proxies" not in workspace.choices.values:
            workspace.warn("Warning: the last crawl went through a proxy, and this one does not.")
    else:  # an earlier release recorded no runs
        before = set(hosts.rates(database))
    if before and now not in before:
        workspace.warn(
            f"Warning: the last crawl was of {min(before)}, and this one is of {now} (base_url). "
            "What they find goes into the same list."
        )
