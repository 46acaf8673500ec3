"""The routes about jobs and their searches, apart from HTTP."""

import threading
from dataclasses import asdict, replace

from scrape_yp.app import background, progress, queueing
from scrape_yp.app.workspace import Workspace
from scrape_yp.dashboard import request_types
from scrape_yp.dashboard.leads import PAGE
from scrape_yp.dashboard.uploads import MAX_BYTES, Uploads
from scrape_yp.errors import InputError
from scrape_yp.export.rows import COLUMNS
from scrape_yp.leads.filters import Filter
from scrape_yp.places.states import NAMES
from scrape_yp.report.dashboard_status import Document
from scrape_yp.report.outcomes import LABELS
from scrape_yp.targets.definition import Definition
from scrape_yp.targets.filter_flags import filter_of
from scrape_yp.targets.request import Request
from scrape_yp.words import counted, slug, tidy

_TOWNS_SHOWN = 300
_SUGGESTED, _SUGGESTED_FROM = 6, 5000  # categories; the newest businesses


class Jobs:
    def __init__(self, workspace: Workspace, uploads: Uploads) -> None:
        self._workspace = workspace
        self._uploads = uploads
        self._starting = threading.Lock()  # a double click starts one crawl
        self._last_job: request_types.NewJob | None = None

    def choices(self, _: request_types.Message) -> Document:
        """What the page's menus offer."""
        return {"states": NAMES, "outcomes": LABELS, "columns": COLUMNS, "upload_bytes": MAX_BYTES}

    def categories(self, typed: request_types.Typed) -> Document:
        found = queueing.categories(self._workspace, typed.q, _SUGGESTED_FROM)
        return {"categories": [name for name, _ in found[:_SUGGESTED]]}

    def plan(self, job: request_types.NewJob) -> Document:
        """What starting it would come to. Nothing is queued."""
        request, filters = self._job(job)
        told: list[str] = []
        area = Definition(filters=Filter(area=filters.area))
        preview = queueing.preview(self._telling(told), request, area)
        if preview.stored:
            known = counted(preview.stored, "of these searches was", "of these searches were")
            again = "again" if job.refresh else "only as far as they are unfinished"
            told.append(f"{known} asked for before, and will be read {again}.")
        if job.goal:
            kind = " with an e-mail address" if filters.has_email else ""
            told.append(f"It stops sooner, once it has {counted(job.goal, 'lead')}{kind}.")
        if background.running_runs(self._workspace):
            told.append("Another job is running. Both go on, and each is slower meanwhile.")
        return {
            "searches": len(preview.urls),
            "town_count": len(preview.towns),
            "towns": preview.towns[:_TOWNS_SHOWN],
            "maybe_several": self._maybe_several(job.categories),
            "told": [*preview.lines, *told],
        }

    def start(self, start: request_types.Start) -> Document:
        request, filters = self._job(start.job) if start.job else (None, Filter())
        if not (request or self._workspace.exists()):
            raise InputError("There is nothing to start. Make a new job first.")
        order = background.Order(request, filters, everything=not start.resume)
        with self._starting:
            if (
                start.job
                and start.job == self._last_job
                and background.running_runs(self._workspace)
            ):
                return {"told": ["That job is running already."]}
            self._last_job = start.job
            return {"told": background.start(self._workspace, order)}

    def stop(self, _: request_types.Message) -> Document:
        return {"stopping": background.stop(self._workspace)}

    def searches(self, query: request_types.SearchQuery) -> Document:
        wanted = tidy(query.q), query.status, query.outcome
        return asdict(progress.browse(self._workspace, *wanted, query.after, PAGE))

    def add(self, new: request_types.NewSearches) -> Document:
        if not (new.categories and new.places):
            raise InputError("Give at least one category and one place.")
        request = Request(new.categories, new.places, max_pages=new.max_pages, details=new.details)
        told = [f'"{name}" is one category.' for name in self._maybe_several(new.categories)]
        added = queueing.add(self._telling(told), request, Definition())
        return {"told": [*told, *added.lines]}

    def retry(self, target: request_types.TargetId) -> Document:
        return {"reset": queueing.retry(self._workspace, [target.id])}

    def retry_all(self, _: request_types.Message) -> Document:
        return {"reset": queueing.retry(self._workspace, None)}

    def remove(self, target: request_types.TargetId) -> Document:
        return {"removed": queueing.remove_one(self._workspace, target.id)}

    def kept_page(self, target: request_types.TargetId) -> bytes:
        page = progress.kept_page(self._workspace, target.id)
        return page or b"No page was kept for this target."

    def _telling(self, told: list[str]) -> Workspace:
        return replace(self._workspace, note=told.append, warn=told.append)

    def _job(self, job: request_types.NewJob) -> tuple[Request, Filter]:
        if not (job.categories or job.upload):
            raise InputError("Say what to look for, such as plumbers.")
        if not (job.places or job.near or job.counties or job.state or job.upload):
            raise InputError("Say where to look.")
        request = Request(
            job.categories,
            job.places,
            [job.state] if job.state else [],
            all_towns=job.all_towns,
            files=[self._uploads.path(job.upload)] if job.upload else [],
            max_pages=job.max_pages,
            websites=job.emails == "websites",
            emails=job.emails == "thorough",
            refresh=job.refresh,
        )
        flags: dict[str, object] = {"near": job.near, "miles": job.miles, "county": job.counties}
        if job.goal is not None:
            flags |= {"limit": job.goal, "has_email": job.emails != "none"}
        return request, filter_of(flags)

    def _maybe_several(self, categories: list[str]) -> list[str]:
        """Those with a comma, but for the site's own, such as "Goods, Services & Repair"."""

        def is_known(name: str) -> bool:
            nearest = queueing.categories(self._workspace, name, _SUGGESTED_FROM)
            return slug(name) in [slug(known) for known, _ in nearest]

        return [name for name in categories[:100] if {",", ";"} & set(name) and not is_known(name)]
