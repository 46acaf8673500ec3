"""Getting the businesses out."""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from scrape_yp.app.workspace import Workspace
from scrape_yp.db import lead_queries, overview
from scrape_yp.db.connection import Database
from scrape_yp.db.overview import Group, Ids
from scrape_yp.export import rows
from scrape_yp.export.destination import Destination, Exported
from scrape_yp.leads.filters import Filter
from scrape_yp.report import summary
from scrape_yp.targets.selection import Selection

Row = dict[str, Any]


@dataclass(frozen=True, slots=True)
class LeadPage:
    leads: list[Row]
    next: int | None  # the `before` that goes on from here


def export(
    workspace: Workspace, destination: Destination, selection: Selection, only: Filter
) -> Exported:
    with workspace.open_to_read(destination.path) as database:
        ids = selection.ids(database)
        exported = write(database, destination, ids, only)
        caveats = summary.export_caveats(database, ids, only)
        return Exported(exported.rows, [*exported.lines, *caveats])


def leads(workspace: Workspace, selection: Selection, only: Filter) -> Iterator[Row]:
    """As a JSONL export has them."""
    with workspace.open_to_read(None) as database:
        ids = selection.ids(database)
        for caveat in summary.export_caveats(database, ids, only):
            workspace.warn(caveat)
        yield from map(rows.lead_json, lead_queries.stream(database, ids, only))


def browse(workspace: Workspace, only: Filter, before: int | None, limit: int) -> LeadPage:
    """Newest first."""
    if not workspace.exists():
        return LeadPage([], None)
    with workspace.open() as database:
        found, resume = lead_queries.browse(database, only, before, limit)
    return LeadPage(list(map(rows.lead_json, found)), resume)


def write(database: Database, destination: Destination, ids: Ids, only: Filter) -> Exported:
    searches = overview.members(database, Group.SEARCHES, ids)
    return destination.write(lead_queries.stream(database, ids, only), searches)


def has_rows(database: Database, ids: Ids, only: Filter) -> bool:
    return any(itertools.islice(lead_queries.stream(database, ids, only), 1))
