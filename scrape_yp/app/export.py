"""Getting the businesses out."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from scrape_yp.app import jobs
from scrape_yp.app.workspace import Workspace, untracked
from scrape_yp.db.engine.connection import Database
from scrape_yp.db.jobs.jobs import JobRecord
from scrape_yp.db.lists import lead_queries
from scrape_yp.db.lists.choice import Choice, choose
from scrape_yp.db.reports import overview
from scrape_yp.db.reports.overview import Group, Ids
from scrape_yp.errors import InputError
from scrape_yp.export import rows
from scrape_yp.export.destination import Destination, Exported
from scrape_yp.export.layouts import Layout
from scrape_yp.leads.contact_lists import ContactList
from scrape_yp.leads.filters import Filter
from scrape_yp.report import left_out_lines
from scrape_yp.sheets import exclusion_file
from scrape_yp.targets.definition import Definition
from scrape_yp.targets.selection import Selection

Row = dict[str, Any]


@dataclass(frozen=True, slots=True)
class LeadPage:
    leads: list[Row]
    next: int | None  # the `before` that goes on from here


@dataclass(frozen=True, slots=True)
class OutputFile:
    name: str
    format: str | None = None
    plain: bool = False
    columns: str | None = None
    crm: str | None = None

    def destination(self) -> Destination:
        layout = Layout.parse(self.columns, self.crm)
        return Destination.parse(self.name, self.format, plain=self.plain, layout=layout)


def export(
    workspace: Workspace,
    file: OutputFile,
    selection: Selection,
    filters: Filter,
    name: str | None = None,
) -> Exported:
    """With a `name`, that job's list, in its layout unless `file` has one."""
    with workspace.open_to_read(file.destination().path) as database:
        job, ids, filters = _wanted(workspace, database, selection, filters, name)
        if job and not (file.columns or file.crm):
            file = replace(file, columns=Definition.of(job).columns, crm=Definition.of(job).crm)
        take_lists(workspace, filters, [destination := file.destination()])
        choice = choose(database, ids, filters)
        exported = write(workspace, database, destination, ids, choice, filters)
        caveats = left_out_lines.lines(database, ids, filters, choice, workspace.spell)
        return replace(exported, lines=[*exported.lines, *caveats])


def leads(
    workspace: Workspace, selection: Selection, filters: Filter, name: str | None = None
) -> Iterator[Row]:
    """As a JSONL export has them."""
    with workspace.open_to_read(None) as database:
        _, ids, filters = _wanted(workspace, database, selection, filters, name)
        take_lists(workspace, filters)
        choice = choose(database, ids, filters)
        for line in left_out_lines.lines(database, ids, filters, choice, workspace.spell):
            workspace.warn(line)
        yield from map(rows.lead_json, lead_queries.stream(database, choice))


def narrowed(
    database: Database, job: JobRecord | None, selection: Selection, filters: Filter
) -> tuple[Ids, Filter]:
    """The searches and the filters of a job's list, or of all, under these further ones."""
    ids, selected = jobs.searches_of(database, job), selection.ids(database)
    if selected is not None:
        ids = selected if ids is None else sorted({*ids} & {*selected})
    if job:
        filters = filters.narrowing(jobs.filters_of(database, job))
    return ids, jobs.as_seen_by(database, job, filters)


def _wanted(
    workspace: Workspace,
    database: Database,
    selection: Selection,
    filters: Filter,
    name: str | None,
) -> tuple[JobRecord | None, Ids, Filter]:
    job = None if name is None else jobs.find(workspace, database, name)
    return job, *narrowed(database, job, selection, filters)


def browse(workspace: Workspace, filters: Filter, before: int | None, limit: int) -> LeadPage:
    """Newest first."""
    if not workspace.exists():
        return LeadPage([], None)
    with workspace.open() as database:
        found, resume = lead_queries.browse(
            database, jobs.as_seen_by(database, None, filters), before, limit
        )
    return LeadPage(list(map(rows.lead_json, found)), resume)


def write(
    workspace: Workspace,
    database: Database,
    destination: Destination,
    ids: Ids,
    choice: Choice,
    filters: Filter,
) -> Exported:
    if ids is None and (
        filters.area or filters.located_in
    ):  # a workbook names the searches behind it
        ids = lead_queries.searches_that_found(database, choice)
    track = workspace.track if destination.path else untracked  # stdout may be the same screen
    with track(lead_queries.stream(database, choice), len(choice.ids)) as found:
        return destination.write(found, overview.members(database, Group.SEARCHES, ids))


def take_lists(workspace: Workspace, filters: Filter, outputs: Sequence[Destination] = ()) -> None:
    """Say what was recognised in each file of --exclude, and keep it from being replaced."""
    for each in filters.exclude:
        if any(out.path and out.path.resolve() == Path(each.path).resolve() for out in outputs):
            raise InputError(
                f"That would replace {each.name}, which lists contacts to leave out. Give the "
                "export another name."
            )
        _tell_of(workspace, each)


def with_lists_as_they_are_now(workspace: Workspace, filters: Filter) -> Filter:
    """At the end of a crawl, for any contact that was added to a file of --exclude meanwhile."""
    lists = list(filters.exclude)
    for number, each in enumerate(lists):
        if exclusion_file.has_changed(each):
            lists[number] = exclusion_file.read(each.name, Path(each.path), each.keys)
            _tell_of(workspace, lists[number])
    return replace(filters, exclude=tuple(lists))


def _tell_of(workspace: Workspace, listed: ContactList) -> None:
    workspace.note(listed.account[0])
    for warning in listed.account[1:]:
        workspace.warn(warning)
