"""What the page can ask for and do, apart from HTTP. Each call opens the database afresh."""

import secrets
import shutil
import threading
from dataclasses import asdict, replace
from pathlib import Path
from typing import Annotated, Literal, cast

from msgspec import Meta, Struct, structs

from scrape_yp.app import export, progress, queueing
from scrape_yp.app.workspace import Workspace
from scrape_yp.db.records import Status
from scrape_yp.errors import InputError
from scrape_yp.export.destination import Destination
from scrape_yp.leads.filters import Filter
from scrape_yp.report.status import Document
from scrape_yp.targets.filter_flags import FilterFlags, filter_of
from scrape_yp.targets.request import Request
from scrape_yp.targets.selection import Selection
from scrape_yp.words import tidy

Id = Annotated[int, Meta(ge=0, le=2**53)]
Words = Annotated[str, Meta(max_length=200)]

_PAGE = 50


class LeadFilter(Struct, forbid_unknown_fields=True):
    """The command line's filters, but for `exclude`: the page never names a file."""

    q: Words = ""
    near: Words | None = None
    miles: float | None = None
    county: Words | None = None
    located_in: Words | None = None
    has_email: bool = False
    has_phone: bool = False
    has_contact: bool = False
    has_website: bool | None = None
    website_is: Words | None = None
    min_years: int | None = None
    min_rating: float | None = None
    min_reviews: int | None = None
    no_chains: bool = False
    new_since: Words | None = None
    changed_since: Words | None = None
    gone: bool = False
    not_gone: bool = False
    merge: bool = False
    unique_by: Words | None = None
    limit: int | None = None

    def filter(self) -> Filter:
        flags = structs.asdict(self) | {"no_website": self.has_website is False}
        return replace(filter_of(cast(FilterFlags, flags)), words=tidy(self.q))


class LeadQuery(LeadFilter):
    before: Id | None = None


class ExportRequest(LeadFilter):
    format: Literal["xlsx", "csv"] = "xlsx"


class SearchQuery(Struct, forbid_unknown_fields=True):
    q: Words = ""
    status: Status | None = None
    after: Id = 0


class NewSearches(Struct, forbid_unknown_fields=True):
    categories: list[str]
    places: list[str]
    max_pages: Annotated[int, Meta(ge=1)] | None = None
    details: bool = False


class TargetId(Struct, forbid_unknown_fields=True):
    id: Id


class Api:
    """`downloads` is a private folder, which holds the latest export."""

    def __init__(self, workspace: Workspace, downloads: Path) -> None:
        self._workspace = workspace
        self._downloads = downloads
        self._exporting = threading.Lock()

    def leads(self, query: LeadQuery) -> Document:
        return asdict(export.browse(self._workspace, query.filter(), query.before, _PAGE))

    def searches(self, query: SearchQuery) -> Document:
        words = tidy(query.q)
        return asdict(progress.browse(self._workspace, words, query.status, query.after, _PAGE))

    def add(self, new: NewSearches) -> Document:
        if not (new.categories and new.places):  # the general message speaks of flags
            raise InputError("Give at least one category and one place.")
        request = Request(new.categories, new.places, max_pages=new.max_pages, details=new.details)
        notes: list[str] = []
        added = queueing.add(replace(self._workspace, note=notes.append), request, Filter())
        return {"told": [*notes, *added.lines]}

    def retry(self, target: TargetId) -> Document:
        return {"reset": queueing.retry(self._workspace, [target.id])}

    def kept_page(self, target: TargetId) -> bytes:
        page = progress.kept_page(self._workspace, target.id)
        return page or b"No page was kept for this target."

    def export(self, request: ExportRequest) -> Document:
        if not self._workspace.exists():
            raise InputError("There is nothing to download yet.")
        if not self._exporting.acquire(blocking=False):
            raise InputError("Another download is being made. Try again when it is done.")
        try:
            for earlier in self._downloads.iterdir():
                shutil.rmtree(earlier)
            file = self._downloads / secrets.token_hex(8) / f"leads.{request.format}"
            file.parent.mkdir()
            destination = Destination(file, request.format)
            done = export.export(self._workspace, destination, Selection(), request.filter())
        finally:
            self._exporting.release()
        return {
            "url": f"/downloads/{file.parent.name}/{file.name}",
            "told": [line.replace(str(file), file.name) for line in done.lines],
        }
