"""Getting the businesses out."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from scrape_yp.app import cover, jobs
from scrape_yp.app.workspace import Workspace, untracked
from scrape_yp.db.engine.connection import Database
from scrape_yp.db.jobs import deliveries
from scrape_yp.db.jobs.jobs import JobRecord
from scrape_yp.db.lists import lead_queries
from scrape_yp.db.lists.choice import OPTED_OUT, Choice, choose
from scrape_yp.db.reports import overview
from scrape_yp.db.reports.overview import Group, Ids
from scrape_yp.errors import InputError
from scrape_yp.export import layouts, rows
from scrape_yp.export.destination import About, Destination, Exported
from scrape_yp.export.layouts import Layout
from scrape_yp.leads import orders
from scrape_yp.leads.company import Company
from scrape_yp.leads.contact_lists import ContactList
from scrape_yp.leads.filters import Filter
from scrape_yp.leads.lead import Lead
from scrape_yp.option_names import option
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
    left_out: str | None = None  # a second file, for the businesses that the first leaves out

    def destination(self) -> Destination:
        layout = Layout.parse(self.columns, self.crm)
        return Destination.parse(self.name, self.format, plain=self.plain, layout=layout)

    def for_job(self, job: JobRecord | None) -> "OutputFile":
        """This file with the job's layout, unless a layout was given for the file itself."""
        if job is None or self.columns or self.crm:
            return self
        return replace(self, columns=Definition.of(job).columns, crm=Definition.of(job).crm)


@dataclass(frozen=True, slots=True)
class Chosen:
    """A list, with the searches and the filters by which it was chosen."""

    searches: Ids
    filters: Filter
    choice: Choice


def export(
    workspace: Workspace,
    file: OutputFile,
    selection: Selection,
    filters: Filter,
    name: str | None = None,
) -> Exported:
    """Write a list to `file`: that of the job called `name`, or else of all businesses."""
    with workspace.open_to_read(file.destination().path) as database:
        job, ids, filters = _wanted(workspace, database, selection, filters, name)
        destination = file.for_job(job).destination()
        left_out = left_out_file(file.left_out, [destination])
        take_lists(workspace, filters, [destination, *left_out])
        refuse_delivered(database, [each.path for each in (destination, *left_out)])
        filters = destination.layout.narrowed(filters)
        chosen = Chosen(ids, filters, choose(database, ids, filters))
        exported = write(workspace, database, destination, chosen)
        return replace(
            exported, lines=[*exported.lines, *account(workspace, database, chosen, left_out)]
        )


def leads(
    workspace: Workspace, selection: Selection, filters: Filter, name: str | None = None
) -> Iterator[Row]:
    """The rows that a JSONL export would have."""
    with workspace.open_to_read(None) as database:
        _, ids, filters = _wanted(workspace, database, selection, filters, name)
        take_lists(workspace, filters)
        chosen = Chosen(ids, filters, choose(database, ids, filters))
        for line in account(workspace, database, chosen):
            workspace.warn(line)
        yield from map(rows.lead_json, lead_queries.stream(database, chosen.choice))


def narrowed(
    database: Database, job: JobRecord | None, selection: Selection, filters: Filter
) -> tuple[Ids, Filter]:
    """The searches and filters of a job's list (or of all data), narrowed by those given."""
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
    """One page of businesses, newest first."""
    if not workspace.exists():
        return LeadPage([], None)
    with workspace.open() as database:
        found, resume = lead_queries.browse(
            database, jobs.as_seen_by(database, None, filters), before, limit
        )
    return LeadPage(list(map(rows.lead_json, found)), resume)


def write(
    workspace: Workspace, database: Database, destination: Destination, chosen: Chosen
) -> Exported:
    destination, choice, about = prepared(database, destination, chosen)
    track = workspace.track if destination.path else untracked  # stdout may be the same screen
    with track(lead_queries.stream(database, choice), len(choice.ids)) as found:
        return destination.write(found, about)


def prepared(
    database: Database, destination: Destination, chosen: Chosen
) -> tuple[Destination, Choice, About]:
    """The layout and the order that suit this list, and what a workbook says about it."""
    ids, filters, choice = chosen.searches, chosen.filters, chosen.choice
    is_for_a_client = destination.layout.is_for_a_client
    if is_for_a_client and not choice.centre:
        destination = replace(destination, layout=destination.layout.without("miles"))
    if is_for_a_client and not lead_queries.count_with(database, choice, "contact_last_name"):
        destination = replace(destination, layout=destination.layout.without("contact_name"))
    if is_for_a_client and not (filters.sort or filters.final_sort):
        choice = choice.sorted(database, orders.MILES if choice.centre else orders.NAME)
    if destination.format != "xlsx":
        return destination, choice, None
    if ids is None and (filters.area or filters.located_in or is_for_a_client):
        ids = lead_queries.searches_that_found(database, choice)
    searches = overview.members(database, Group.SEARCHES, ids)
    if is_for_a_client:
        return destination, choice, cover.of_list(database, list(searches), filters, choice)
    return destination, choice, searches


def account(
    workspace: Workspace, database: Database, chosen: Chosen, files: Sequence[Destination] = ()
) -> list[str]:
    """What to tell of the businesses that were left out, after writing them to any `files`."""
    ids, filters, choice = chosen.searches, chosen.filters, chosen.choice
    lines = list(left_out_lines.lines(database, ids, filters, choice, workspace.spell))
    for file in files:
        table = (
            (reason.singular, name_alone(lead) if reason == OPTED_OUT else lead)
            for reason, lead in lead_queries.left_out(database, choice)
        )
        lines += file.write_left_out(table).lines
    return lines


def left_out_file(name: str | None, others: Sequence[Destination]) -> list[Destination]:
    """The --left-out file as a list of none or one. It is checked before any file is written."""
    if name is None:
        return []
    file = Destination.parse(name, layout=layouts.LEFT_OUT)
    if any(file.is_at(other.path) or file.path == other.path for other in others):
        raise InputError(f"{option('left_out')} names the list's own file. Give it another name.")
    return [file]


def refuse_delivered(database: Database, paths: Iterable[Path | None]) -> None:
    for path in filter(None, paths):
        if path.resolve().exists() and deliveries.is_one(database, path.resolve()):
            raise InputError(
                f"{path} is a delivery, and may have been sent, so it is not replaced. Give "
                "another name."
            )


def take_lists(workspace: Workspace, filters: Filter, outputs: Sequence[Destination] = ()) -> None:
    """Say what was recognised in each file of --exclude, and keep it from being replaced."""
    for each in filters.exclude:
        if any(out.is_at(Path(each.path)) for out in outputs):
            raise InputError(
                f"That would replace {each.name}, which lists contacts to leave out. Give the "
                "export another name."
            )
        _tell_of(workspace, each)


def with_lists_as_they_are_now(workspace: Workspace, filters: Filter) -> Filter:
    """Read again any --exclude file that has changed, as it may have during a long crawl."""
    lists = list(filters.exclude)
    for number, each in enumerate(lists):
        if exclusion_file.has_changed(each):
            lists[number] = exclusion_file.read(each.name, Path(each.path), each.keys)
            _tell_of(workspace, lists[number])
    return replace(filters, exclude=tuple(lists))


def name_alone(lead: Lead) -> Lead:
    return Lead(Company("", lead.company.name), (), lead.first_seen, lead.last_seen)


def _tell_of(workspace: Workspace, listed: ContactList) -> None:
    workspace.note(listed.account[0])
    for warning in listed.account[1:]:
        workspace.warn(warning)
