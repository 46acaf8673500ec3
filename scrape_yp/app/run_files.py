"""The files that a run writes at its end: its lists, who was left out of them, and a delivery."""

import os
from dataclasses import dataclass, field
from datetime import date

from msgspec.structs import replace

from scrape_yp.app import deliver, export
from scrape_yp.app.workspace import Workspace
from scrape_yp.db.engine.connection import Database
from scrape_yp.db.jobs import deliveries
from scrape_yp.db.jobs.jobs import JobRecord
from scrape_yp.db.lists import lead_queries
from scrape_yp.db.lists.choice import choose
from scrape_yp.db.reports.overview import Ids
from scrape_yp.errors import ExitCode, InputError, ScrapeError, StorageError
from scrape_yp.export.destination import Destination
from scrape_yp.export.layouts import Layout
from scrape_yp.leads.filters import Filter
from scrape_yp.option_names import option
from scrape_yp.report import hints, left_out_lines
from scrape_yp.report.summary import ListSize
from scrape_yp.settings import user_path
from scrape_yp.settings.recipe import Recipe
from scrape_yp.system import native

_DATED = (
    "It still has the old rows. A name such as new-{date}.csv gives each day a file of its own."
)


@dataclass(slots=True)
class Report:
    lines: list[str] = field(default_factory=list)
    size: ListSize | None = None  # if the list was counted
    failure: ScrapeError | None = None
    needs_attention: bool = False


class RunFiles:
    """The constructor checks the files' names, so that a long crawl does not end on a typo."""

    def __init__(self, workspace: Workspace, recipe: Recipe, delivery: str | None) -> None:
        self._workspace = workspace
        names = sorted(recipe.outputs, key="-".__eq__)  # files first, as stdout can block
        self.layout = layout = Layout.parse(recipe.columns, recipe.crm)
        self.outputs = [Destination.parse(name, layout=layout) for name in names]
        if recipe.left_out and not names:
            raise InputError(f"{option('left_out')} needs a list too. Give {option('output')}.")
        self._left_out = export.left_out_file(recipe.left_out, self.outputs)
        self.delivery = None if delivery is None else export.OutputFile(delivery)
        path = self.delivery.destination().path if self.delivery else None
        if any(each.is_at(path) for each in self.outputs):
            raise InputError(f"{option('deliver')} and {option('output')} need different files.")
        recipe.filters.check_order()
        export.take_lists(workspace, recipe.filters, [*self.outputs, *self._left_out])
        self.recipe = replace(
            recipe,
            outputs=tuple(map(self._as_recorded, names)),
            left_out=recipe.left_out and self._as_recorded(recipe.left_out),
        )

    def check(self, database: Database, job: JobRecord | None) -> None:
        """Make the checks that need the database. Call it before anything is queued."""
        export.refuse_delivered(database, [each.path for each in (*self.outputs, *self._left_out)])
        if job and self.delivery:
            deliver.check(self._workspace, database, job, self.delivery)

    def how_to_carry_on(
        self, database: Database, job: JobRecord | None, goal_reached: int | None
    ) -> str | None:
        """The command that goes on. After a goal it names a new file: the last may be sent."""
        if goal_reached and job and not self.delivery and deliveries.of_job(database, job.id):
            return hints.rerun_and_deliver(job)  # a higher goal would make every delivery larger
        if goal_reached and self.outputs:
            return hints.resume_to_a_new_file(job, 2 * goal_reached, self.outputs[0].path)
        if job and self.delivery:
            return None if goal_reached else hints.rerun_and_deliver(job, self.delivery.name)
        return hints.resume(job, goal_reached and 2 * goal_reached)

    def write_lists(self, database: Database, named: Ids, filters: Filter, code: int) -> Report:
        """Count the list, and write each file. One that cannot be written stops no other."""
        is_explained = self.outputs or filters.limit or len(filters.source) > 1
        if not self.outputs and (self.delivery or (named is None and not is_explained)):
            return Report()
        try:
            if self.outputs:
                filters = export.with_lists_as_they_are_now(self._workspace, filters)
        except InputError as error:
            failure = InputError(
                f"{error} No list was written, as it could hold contacts that are to be left out. "
                f"Once that file is whole again, run: {self._workspace.spell('resume')}"
            )
            return self._failed(Report(), failure)
        chosen = export.Chosen(named, filters, choose(database, named, filters))
        count = len(chosen.choice.ids)
        done = Report(
            size=ListSize(count, lead_queries.count_with(database, chosen.choice, "email"))
        )
        if not is_explained:
            return done
        for output in self.outputs:
            if not count and (path := output.path) and path.exists():
                done.needs_attention = True
                done.lines += [f"There is nothing to export, so {path} was left as it is."]
                done.lines += [] if str(date.today()) in path.name else [_DATED]
            elif not count and code != ExitCode.OK:
                done.lines += ["There is nothing to export yet."]
            else:
                self._write(database, output, chosen, done)
        try:
            done.lines += export.account(self._workspace, database, chosen, self._left_out)
        except StorageError as error:
            self._failed(done, error)
        done.lines += left_out_lines.on_other_towns(database, named, filters, chosen.choice)
        if filters.limit and count < filters.limit:
            done.lines += [f"That is {filters.limit - count:,} short of {option('limit')}."]
        return done

    def make_delivery(self, job: JobRecord | None, code: int) -> Report:
        """Deliver, unless the run stopped early: a lead goes out once, so it must be complete."""
        if not (job and self.delivery):
            return Report()
        if code not in (ExitCode.OK, ExitCode.SOME_FAILED):
            command = self._workspace.spell(hints.deliver(job, self.delivery.name))
            return Report([f"Nothing was delivered. To deliver the leads so far: {command}"])
        try:
            done = deliver.deliver(self._workspace, job.name, self.delivery)
        except ScrapeError as error:
            return self._failed(Report(), error)
        return Report(done.lines, needs_attention=done.needs_attention)

    def _write(
        self, database: Database, output: Destination, chosen: export.Chosen, done: Report
    ) -> None:
        try:
            written = export.write(self._workspace, database, output, chosen)
        except OSError as error:
            if not native.is_broken_pipe(error):
                raise
            done.lines += ["The reader of stdout left before the end of the list."]
        except StorageError as error:
            self._failed(done, error)
        else:
            done.lines += written.lines
            done.needs_attention |= written.is_elsewhere

    def _failed(self, done: Report, error: ScrapeError) -> Report:
        self._workspace.warn(f"Error: {error}")
        done.failure = error
        return done

    def _as_recorded(self, name: str) -> str:
        """The path to store: relative to the data folder if possible, so both can be moved."""
        folder, path = self._workspace.settings.folder, user_path(name)
        if name == "-":
            return name
        if path.is_absolute() or folder.is_absolute():
            return str(path.absolute())
        return os.path.relpath(path, folder)
