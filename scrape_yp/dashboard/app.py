"""The dashboard's routes, and the HTTP around the functions that answer them."""

import asyncio
import threading
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

import msgspec
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import JSONResponse, PlainTextResponse, Response
from starlette.routing import Mount, Route, WebSocketRoute
from starlette.staticfiles import StaticFiles
from starlette.websockets import WebSocket, WebSocketDisconnect

from scrape_yp.app import progress
from scrape_yp.app.workspace import Workspace
from scrape_yp.dashboard import prometheus, searches
from scrape_yp.dashboard import request_types as types
from scrape_yp.dashboard.do_not_contact import DoNotContact
from scrape_yp.dashboard.downloads import Downloads
from scrape_yp.dashboard.files import JobFiles
from scrape_yp.dashboard.guard import SOCKET_PROTOCOL, Guard
from scrape_yp.dashboard.job_pages import JobPages
from scrape_yp.dashboard.leads import Leads
from scrape_yp.dashboard.new_jobs import NewJobs
from scrape_yp.dashboard.uploads import MAX_BYTES, OwnLists, Uploads
from scrape_yp.errors import InputError, ScrapeError
from scrape_yp.option_names import Interface, used_through
from scrape_yp.report.dashboard_status import Document
from scrape_yp.words import redacted

T = TypeVar("T")

_UPDATE_EVERY = 1.0
_FRESH_FOR = 0.9
_BUSIEST_SHARE = 0.2  # of one core's time, that reading the status may take
_MAX_BODY = 1_000_000
_STATIC = Path(__file__).with_name("static")


class StatusCache:
    """However many pages are open, the database is asked at most about once a second."""

    def __init__(self, read: Callable[[], Document]) -> None:
        self._read = read
        self._lock = threading.Lock()
        self._document: Document = {}
        self._stale_at = 0.0

    def get(self) -> Document:
        with self._lock:
            if (start := time.monotonic()) >= self._stale_at:
                self._document = self._read()
                self._stale_at = start + max(
                    _FRESH_FOR, (time.monotonic() - start) / _BUSIEST_SHARE
                )
            return self._document

    def expire(self) -> None:
        self._stale_at = 0.0


def create_app(workspace: Workspace, scratch: Path, key: str) -> Starlette:
    """`scratch` is a private folder, for uploads and downloads."""
    status = StatusCache(partial(progress.status, workspace))
    (files := scratch / "downloads").mkdir()
    uploads, downloads = Uploads(scratch / "uploads"), Downloads(files)
    own_lists = OwnLists(workspace.settings.folder / "own-lists")
    pages, new_jobs = JobPages(workspace, own_lists), NewJobs(workspace, uploads, own_lists)
    leads, job_files = Leads(workspace, uploads, downloads), JobFiles(workspace, downloads)
    do_not_contact = DoNotContact(workspace, uploads)

    def refusal(error: ScrapeError) -> Response:
        code = 400 if isinstance(error, InputError) else 503
        return JSONResponse({"error": redacted(str(error))}, code)

    def endpoint(
        kind: type[T], call: Callable[[T], Any]
    ) -> Callable[[Request], Awaitable[Response]]:
        """Make a route of `call`. Its argument is a POST's JSON body, or else the query."""

        async def respond(request: Request) -> Response:
            try:
                if request.method == "POST":
                    argument = msgspec.json.decode(
                        await request.body() or b"{}", type=kind, strict=False
                    )
                else:
                    argument = msgspec.convert(_query_of(request), kind, strict=False)
            except (msgspec.DecodeError, UnicodeDecodeError) as error:
                return JSONResponse({"error": f"The request is not valid: {error}."}, 400)
            try:
                with used_through(Interface.PAGE):
                    answer = await run_in_threadpool(call, argument)
            except ScrapeError as error:
                return refusal(error)
            if request.method == "POST":
                status.expire()
                pages.expire()
            if isinstance(answer, bytes):
                return PlainTextResponse(answer)
            told = {"told": list(map(redacted, answer["told"]))} if "told" in answer else {}
            return JSONResponse(answer | told)

        return respond

    async def upload(request: Request) -> Response:
        name, content = request.query_params.get("name", ""), await request.body()
        try:
            return JSONResponse({"id": await run_in_threadpool(uploads.add, name, content)})
        except ScrapeError as error:
            return refusal(error)

    def current(_: Request) -> Response:
        document = status.get()
        return JSONResponse(document, 503 if "error" in document else 200)

    def metrics(_: Request) -> Response:
        return Response(prometheus.exposition(status.get()), media_type=CONTENT_TYPE_PLAIN_0_0_4)

    async def live(socket: WebSocket) -> None:
        is_a_browser = SOCKET_PROTOCOL in socket.scope["subprotocols"]
        await socket.accept(SOCKET_PROTOCOL if is_a_browser else None)
        with suppress(WebSocketDisconnect):
            while True:
                await socket.send_json(await run_in_threadpool(status.get))
                with suppress(TimeoutError):  # a page sends nothing but its disconnection
                    message = await asyncio.wait_for(socket.receive(), _UPDATE_EVERY)
                    if message["type"] == "websocket.disconnect":
                        return

    asked: dict[str, tuple[type[Any], Callable[[Any], Any]]] = {
        "jobs": (types.Message, pages.home),
        "job": (types.JobId, pages.page),
        "job/figures": (types.JobId, pages.figures),
        "job/form": (types.JobId, new_jobs.form),
        "choices": (types.Message, new_jobs.choices),
        "categories": (types.Typed, new_jobs.categories),
        "searches": (types.SearchQuery, partial(searches.browse, workspace)),
        "kept-page": (types.TargetId, partial(searches.kept_page, workspace)),
        "leads": (types.LeadQuery, leads.newest),
        "list": (types.ListQuery, leads.count),
        "page": (types.PageQuery, leads.page),
        "business": (types.Business, leads.business),
        "export": (types.Message, lambda _: downloads.state),
        "opt-outs": (types.Typed, do_not_contact.stored),
    }
    posted: dict[str, tuple[type[Any], Callable[[Any], Any]]] = {
        "plan": (types.NewJob, new_jobs.plan),
        "crawl": (types.Start, new_jobs.start),
        "enrich": (types.OwnList, new_jobs.enrich),
        "searches": (types.NewSearches, new_jobs.add),
        "job/resume": (types.JobId, pages.resume),
        "job/rerun": (types.JobId, pages.rerun),
        "job/find-more": (types.JobId, pages.find_more),
        "job/add-overture": (types.JobId, pages.add_overture),
        "job/retry": (types.Retry, pages.retry),
        "job/stop": (types.JobId, pages.stop),
        "job/delete": (types.JobId, pages.delete),
        "job/deliver": (types.NewDelivery, job_files.deliver),
        "job/delivery": (types.DeliveryNumber, job_files.again),
        "job/own-list": (types.JobId, job_files.own_list),
        "stop": (types.Message, partial(searches.stop_all, workspace)),
        "retry": (types.TargetId, partial(searches.retry, workspace)),
        "retry-all": (types.Message, partial(searches.retry_all, workspace)),
        "remove": (types.TargetId, partial(searches.remove, workspace)),
        "export": (types.ExportRequest, leads.export),
        "opt-outs": (types.NewOptOuts, do_not_contact.add),
        "opt-outs/remove": (types.OptOutName, do_not_contact.remove),
    }
    routes = [
        Route("/api/status", current),
        *(Route(f"/api/{name}", endpoint(*it)) for name, it in asked.items()),
        *(Route(f"/api/{name}", endpoint(*it), methods=["POST"]) for name, it in posted.items()),
        Route("/api/upload", upload, methods=["POST"], max_body_size=MAX_BYTES),
        Route("/metrics", metrics),
        WebSocketRoute("/live", live),
        Mount("/downloads", StaticFiles(directory=files)),
        Mount("/", StaticFiles(directory=_STATIC, html=True)),
    ]
    guard = Middleware(Guard, key, {"/", "/metrics", *(f"/{f.name}" for f in _STATIC.iterdir())})
    return Starlette(routes=routes, middleware=[guard], max_body_size=_MAX_BODY)


def _query_of(request: Request) -> dict[str, str]:
    """The query's parameters. The values of a repeated name are joined, each on its own line."""
    return {name: "\n".join(request.query_params.getlist(name)) for name in request.query_params}
