"""What the page can ask for and do, apart from HTTP. Each call opens the database afresh."""

import secrets
import shutil
import threading
from pathlib import Path
from typing import Annotated, Literal

from msgspec import Meta, Struct, structs

from scrape_yp import storage
from scrape_yp.dashboard.status import PATIENCE, Document
from scrape_yp.db import dead_letters, hosts, lead_queries, overview, targets
from scrape_yp.db.connection import Database
from scrape_yp.db.records import Status
from scrape_yp.errors import InputError
from scrape_yp.export import rows
from scrape_yp.export.destination import Destination
from scrape_yp.leads.filters import Filter
from scrape_yp.report import estimate, progress, summary
from scrape_yp.settings import Settings
from scrape_yp.targets.job import Job, enqueue
from scrape_yp.targets.searches import SearchList, category_of, place_of
from scrape_yp.words import tidy

Id = Annotated[int, Meta(ge=0, le=2**53)]
Words = Annotated[str, Meta(max_length=200)]

_PAGE = 50


class LeadFilter(Struct, forbid_unknown_fields=True):
    q: Words = ""
    has_email: bool = False
    has_website: bool | None = None

    def filter(self) -> Filter:
        return Filter(self.has_email, self.has_website, words=tidy(self.q))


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

    def __init__(self, settings: Settings, downloads: Path) -> None:
        self._settings = settings
        self._downloads = downloads
        self._exporting = threading.Lock()

    def leads(self, query: LeadQuery) -> Document:
        if not storage.may_exist(self._settings):
            return {"leads": [], "next": None}
        with self._open() as database:
            found, resume = lead_queries.browse(database, query.filter(), query.before, _PAGE)
        return {"leads": list(map(rows.lead_json, found)), "next": resume}

    def searches(self, query: SearchQuery) -> Document:
        if not storage.may_exist(self._settings):
            return {"searches": [], "next": None}
        with self._open() as database:
            found = overview.browse(database, tidy(query.q), query.status, query.after, _PAGE + 1)
        resume = found[_PAGE - 1].id if len(found) > _PAGE else None
        return {"searches": list(map(progress.target_json, found[:_PAGE])), "next": resume}

    def add(self, request: NewSearches) -> Document:
        if not (request.categories and request.places):
            raise InputError("Give at least one category and one place.")
        found = SearchList(self._settings.base_url)
        found.cross(list(map(category_of, request.categories)), list(map(place_of, request.places)))
        details = Filter() if request.details else None
        job = Job(found.searches, max_pages=request.max_pages, details=details)
        with self._open() as database:
            added = enqueue(database, job)
            rate = max(hosts.rates(database).values(), default=self._settings.host_rate)
        paced = structs.replace(self._settings, rate=rate, host_rates={})
        return {"told": [*found.notes, *estimate.added_lines(paced, job, added)]}

    def retry(self, target: TargetId) -> Document:
        with self._open() as database:
            return {"reset": targets.reset(database, [target.id])}

    def kept_page(self, target: TargetId) -> bytes:
        with self._open() as database:
            return dead_letters.page(database, target.id) or b"No page was kept for this target."

    def export(self, request: ExportRequest) -> Document:
        if not storage.may_exist(self._settings):
            raise InputError("There is nothing to download yet.")
        if not self._exporting.acquire(blocking=False):
            raise InputError("Another download is being made. Try again when it is done.")
        try:
            for earlier in self._downloads.iterdir():
                shutil.rmtree(earlier)
            file = self._downloads / secrets.token_hex(8) / f"lead_queries.{request.format}"
            file.parent.mkdir()
            with self._open() as database:
                told = Destination(file, request.format).write(
                    lead_queries.stream(database, only=request.filter()),
                    overview.members(database, overview.Group.SEARCHES),
                )
                told += summary.email_hint(database, None, request.filter())
        finally:
            self._exporting.release()
        return {
            "url": f"/downloads/{file.parent.name}/{file.name}",
            "told": [line.replace(str(file), file.name) for line in told],
        }

    def _open(self) -> Database:
        return storage.connect(self._settings, PATIENCE)
