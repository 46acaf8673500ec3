"""The dashboard's lists. Rows are chosen once, so paging and downloads agree during a crawl."""

from dataclasses import dataclass, field, replace

from scrape_yp.app import export
from scrape_yp.app.export import Chosen, OutputFile, Row
from scrape_yp.app.workspace import Workspace
from scrape_yp.db.businesses import companies
from scrape_yp.db.jobs import jobs
from scrape_yp.db.lists import lead_queries
from scrape_yp.db.lists.choice import Choice, LeftOut, choose, without_opted_out
from scrape_yp.db.reports import overview
from scrape_yp.db.reports.overview import Group, Ids
from scrape_yp.errors import InputError
from scrape_yp.export import rows
from scrape_yp.export.destination import Exported
from scrape_yp.leads.filters import Filter
from scrape_yp.report import left_out_lines, summary
from scrape_yp.sheets import exclusion_file
from scrape_yp.targets.selection import Selection


@dataclass(frozen=True, slots=True)
class Wanted:
    filters: Filter
    selection: Selection
    search_id: int | None = None  # only what this search found
    job_id: int | None = None  # only that job's list


@dataclass(frozen=True, slots=True)
class FixedList:
    choice: Choice
    searches: Ids = None
    stored: int = 0  # how many businesses there were in all
    search_name: str | None = None
    job_name: str | None = None
    reasons: tuple[str, ...] = ()  # one for each of `choice.left_out`
    account: tuple[str, ...] = ()
    filters: Filter = field(default_factory=Filter)  # its files as they were when it was counted


def make(workspace: Workspace, wanted: Wanted) -> FixedList:
    if not workspace.exists():
        return FixedList(Choice())
    with workspace.open() as database:
        if (job := jobs.get(database, wanted.job_id)) is None and wanted.job_id is not None:
            raise InputError("There is no such job. It may have been deleted.")
        ids, filters = export.narrowed(database, job, wanted.selection, wanted.filters)
        name = None
        if wanted.search_id is not None:
            ids = [wanted.search_id]
            name = next(map(summary.name, overview.members(database, Group.SEARCHES, ids)), None)
        stored, choice = companies.count(database), choose(database, ids, filters)
        lines = [line for each in filters.exclude for line in each.account]
        lines += left_out_lines.notes(database, ids, filters, choice)
        reasons = tuple(left_out_lines.reasons(database, ids, filters, choice, workspace.spell))
    job_name = job.name if job else None
    return FixedList(
        choice, ids, stored, name, job_name, reasons, tuple(lines), filters.as_stored()
    )


def page(workspace: Workspace, fixed: FixedList, start: int, count: int) -> list[Row]:
    if not fixed.choice.ids:
        return []
    with workspace.open() as database:
        some = replace(fixed.choice, ids=fixed.choice.ids[start : start + count])
        return list(
            map(rows.lead_json, lead_queries.few(database, without_opted_out(database, some)))
        )


def page_of_left_out(
    workspace: Workspace, fixed: FixedList, left_out: LeftOut, start: int, count: int
) -> list[Row]:
    """A page of the businesses that were left out. Any that opted out shows only its name."""
    with workspace.open() as database:
        some = Choice(left_out.ids[start : start + count], fixed.choice.listings)
        allowed = lead_queries.few(database, without_opted_out(database, some))
        leads = lead_queries.few(database, some)
    return [rows.lead_json(it if it in allowed else export.name_alone(it)) for it in leads]


def business(workspace: Workspace, ypid: str) -> Row:
    with workspace.open() as database:
        if (lead := lead_queries.one(database, ypid)) is None:
            raise InputError("There is no such business.")
        sources = companies.entries(database, [ypid])[ypid].email_sources
    return rows.lead_json(lead) | {"email_sources": sources}


def refuse_outdated(fixed: FixedList) -> None:
    """Refuse a download if an --exclude file has changed: it may name a business in the list."""
    for each in fixed.filters.exclude:
        if exclusion_file.has_changed(each):
            raise InputError(
                f"{each.name} has changed since this list was counted. Count it again."
            )


def write(workspace: Workspace, fixed: FixedList, file: OutputFile) -> Exported:
    destination = file.destination()
    with workspace.open_to_read(destination.path) as database:
        chosen = Chosen(fixed.searches, fixed.filters, without_opted_out(database, fixed.choice))
        return export.write(workspace, database, destination, chosen)
