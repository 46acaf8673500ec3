"""The routes that plan, start and edit a job, apart from HTTP."""

import threading
from dataclasses import replace

from msgspec import structs

from scrape_yp.app import background, job_overview, jobs, queueing
from scrape_yp.app.background import Order
from scrape_yp.app.enrich import Enrichment
from scrape_yp.app.job_overview import StoredJob
from scrape_yp.app.workspace import Workspace
from scrape_yp.dashboard import request_types
from scrape_yp.dashboard.uploads import MAX_BYTES, OwnLists, Uploads
from scrape_yp.errors import InputError
from scrape_yp.export.rows import COLUMNS
from scrape_yp.leads.company import OVERTURE, YELLOWPAGES
from scrape_yp.leads.filters import Filter
from scrape_yp.places import zips
from scrape_yp.places.states import NAMES
from scrape_yp.report import job_words
from scrape_yp.report.dashboard_status import Document
from scrape_yp.report.outcomes import LABELS
from scrape_yp.targets import definition as definitions
from scrape_yp.targets.definition import Definition
from scrape_yp.targets.filter_flags import filter_of, with_lists_read
from scrape_yp.targets.request import Request
from scrape_yp.words import counted, listed, slug

_TOWNS_SHOWN = 300
_SUGGESTED, _SUGGESTED_FROM = 6, 5000  # categories; the newest businesses


class NewJobs:
    def __init__(self, workspace: Workspace, uploads: Uploads, own_lists: OwnLists) -> None:
        self._workspace, self._uploads, self._own_lists = workspace, uploads, own_lists
        self._starting = threading.Lock()  # a double click starts one crawl
        self._last: tuple[request_types.NewJob | None, int | None] = None, None

    def choices(self, _: request_types.Message) -> Document:
        """What the page's menus offer."""
        return {"states": NAMES, "outcomes": LABELS, "columns": COLUMNS, "upload_bytes": MAX_BYTES}

    def categories(self, typed: request_types.Typed) -> Document:
        found = queueing.categories(self._workspace, typed.q, _SUGGESTED_FROM)
        return {"categories": [name for name, _ in found[:_SUGGESTED]]}

    def form(self, asked: request_types.JobId) -> Document:
        """A stored job, as the form for a new one would have it."""
        job = job_overview.one(self._workspace, asked.job)
        definition, (trades, towns, _) = (
            job.definition,
            jobs.trades_and_towns(self._workspace, job.record),
        )
        filters, old = definition.filters, Request.for_lookups(definition.lookups)
        area = filters.area
        middle = zips.of_code(area.codes[0]) if area and area.centre else None
        is_unnamed = job.record.name == job_overview.automatic_name(self._workspace, asked.job)
        return {
            "name": "" if is_unnamed else job.record.name,
            "near": middle and f"{middle.town}, {middle.state}",
            "miles": area and area.miles,
            "counties": [", ".join(county) for county in area.counties] if area else [],
            "places": [] if area else towns[:_TOWNS_SHOWN],
            "categories": trades,
            "where": filters.area.name if filters.area else f"in {listed(towns, 3)}",
            "sources": filters.source or [YELLOWPAGES],
            "emails": "thorough"
            if old.emails or old.details
            else "websites"
            if old.websites
            else "none",
            "contacts": old.contacts,
            "check_emails": old.check_emails,
            "goal": filters.limit,
            "max_pages": definition.max_pages,
        }

    def plan(self, job: request_types.NewJob) -> Document:
        """What the job would do if it were started. Nothing is queued."""
        order, told = self._order(job), list[str]()
        request, filters = order.request or Request(), order.filters
        telling = replace(self._workspace, note=told.append, warn=told.append)
        where = Filter(area=filters.area, source=filters.source)
        preview = queueing.preview(telling, request, Definition(filters=where))
        if preview.stored:
            known = counted(preview.stored, "of these searches was", "of these searches were")
            again = "again" if job.refresh else "only as far as they are unfinished"
            told.append(f"{known} asked for before, and will be read {again}.")
        if background.running_runs(self._workspace):
            told.append("Another job is running. Both go on, and each is slower meanwhile.")
        asked = Definition(filters=filters, lookups=request.lookups, max_pages=job.max_pages)
        return {
            "name": order.name or preview.description,
            "description": job_words.sentences(asked, preview.description),
            "searches": len(preview.urls),
            "town_count": len(preview.towns),
            "towns": preview.towns[:_TOWNS_SHOWN],
            "maybe_several": self._maybe_several(job.categories),
            "told": [*preview.lines, *told],
        }

    def start(self, start: request_types.Start) -> Document:
        if not (start.job or self._workspace.exists()):
            raise InputError("There is nothing to start. Make a new job first.")
        with self._starting:
            last, job_id = self._last
            if start.job and start.job == last and background.running_runs(self._workspace, job_id):
                return {"told": ["That job is running already."], "job": job_id}
            order = self._order(start.job) if start.job else Order(everything=not start.resume)
            edited = start.job and self._edited(start.job)
            if edited:  # rename the job only once its new definition has been accepted
                name, order = order.name, structs.replace(order, name=edited.record.name)
            answer = background.start(self._workspace, order)
            if edited:
                name = name or job_overview.automatic_name(self._workspace, edited.record.id)
                jobs.rename(self._workspace, edited.record.name, name)
            self._last = start.job, answer.job_id
        return {"told": answer.told, "job": answer.job_id}

    def enrich(self, asked: request_types.OwnList) -> Document:
        with self._starting:
            file, output = self._own_lists.keep(self._uploads.path(asked.upload))
            enrichment = Enrichment(
                file, output, asked.website_column or None, None, asked.contacts, asked.check_emails
            )
            every = job_overview.every(self._workspace)
            known = [job for job in every if (own := job.definition.own_file) and own.path == file]
            if known and known[0].is_running:
                return {"told": ["That job is running already."], "job": known[0].record.id}
            try:
                answer = background.start(self._workspace, Order(enrichment=enrichment))
            except InputError:
                if not known:  # no job owns the file, so nothing else would delete it
                    self._own_lists.remove(file)
                raise
        return {"told": answer.told, "job": answer.job_id}

    def add(self, new: request_types.NewSearches) -> Document:
        if not (new.categories and new.places):
            raise InputError("Give at least one category and one place.")
        request = Request(new.categories, new.places, max_pages=new.max_pages, details=new.details)
        told = [f'"{name}" is one category.' for name in self._maybe_several(new.categories)]
        telling = replace(self._workspace, note=told.append, warn=told.append)
        added = queueing.add(telling, request, Definition())
        return {"told": [*told, *added.lines]}

    def _edited(self, job: request_types.NewJob) -> StoredJob | None:
        if job.edit is None:
            return None
        if (stored := job_overview.one(self._workspace, job.edit)).is_running:
            raise InputError("This job is running. Stop it, and then edit it.")
        return stored

    def _order(self, job: request_types.NewJob) -> Order:
        edited, has_a_place = self._edited(job), job.places or job.near or job.counties or job.state
        if not (job.categories or job.upload):
            raise InputError("Say what to look for, such as plumbers.")
        if not (has_a_place or job.upload or edited):
            raise InputError("Say where to look.")
        if not job.sources:
            raise InputError("Choose at least one source.")
        request = Request(
            job.categories, job.places, [job.state] if job.state else [], all_towns=job.all_towns,
            files=[self._uploads.path(job.upload)] if job.upload else [], max_pages=job.max_pages,
            websites=job.emails == "websites", emails=job.emails == "thorough",
            contacts=job.contacts, check_emails=job.check_emails, refresh=job.refresh,
        )  # fmt: skip
        flags = {"near": job.near, "miles": job.miles, "county": job.counties, "limit": job.goal}
        filters = filter_of(flags | {"source": job.sources if OVERTURE in job.sources else None})
        if job.goal and job.emails != "none":
            filters = replace(filters, has_email=not job.check_emails, mailable=job.check_emails)
        order = Order(request, filters, self._name(job))
        return (
            self._over(edited, order, keeps_place=not (has_a_place or job.upload))
            if edited
            else order
        )

    def _over(self, edited: StoredJob, order: Order, *, keeps_place: bool) -> Order:
        """An edit keeps what the form does not show, such as filters that a command gave."""
        old, request, filters = edited.definition, order.request or Request(), order.filters
        if keeps_place:
            _, towns, has_edges = jobs.trades_and_towns(self._workspace, edited.record)
            filters = replace(filters, area=old.filters.area)
            if has_edges and not filters.area:  # every town of some states
                request = replace(request, states=sorted({t[-2:] for t in towns}), all_towns=True)
            elif not filters.area:
                request = replace(request, places=towns)
        kept = replace(old.filters, area=None, source=(), limit=None)
        if old.filters.limit:  # these two were set for the old goal
            kept = replace(kept, has_email=False, mailable=False)
        details = Request.for_lookups(old.lookups).details and request.emails
        return structs.replace(
            order, request=replace(request, details=details, to_the_end=old.to_the_end),
            filters=with_lists_read(filters.over(kept)), columns=old.columns, crm=old.crm,
        )  # fmt: skip

    def _name(self, job: request_types.NewJob) -> str | None:
        if not job.name.strip():
            return None
        name = definitions.checked_name(job.name)
        others = [each.record for each in job_overview.every(self._workspace)]
        if (taken := definitions.named(name, others)) and taken.id != job.edit:
            raise InputError(
                f'There is a job called "{taken.name}" already. Choose another name, or open that '
                "job and edit it."
            )
        return name

    def _maybe_several(self, categories: list[str]) -> list[str]:
        """The categories with a comma or semicolon, except the site's own names that have one."""

        def is_known(name: str) -> bool:
            nearest = queueing.categories(self._workspace, name, _SUGGESTED_FROM)
            return slug(name) in [slug(known) for known, _ in nearest]

        return [name for name in categories[:100] if {",", ";"} & set(name) and not is_known(name)]
