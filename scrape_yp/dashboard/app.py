"""The routes."""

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
from scrape_yp.dashboard import prometheus, request_types
from scrape_yp.dashboard.downloads import Downloads
from scrape_yp.dashboard.guard import Guard
from scrape_yp.dashboard.jobs import Jobs
from scrape_yp.dashboard.leads import Leads
from scrape_yp.dashboard.uploads import MAX_BYTES, Uploads
from scrape_yp.errors import InputError, ScrapeError
from scrape_yp.option_names import Interface, used_through
from scrape_yp.report.dashboard_status import Document
from scrape_yp.words import redacted

T = TypeVar("T")

_UPDATE_EVERY = 1.0
_FRESH_FOR = 0.9
_BUSIEST_SHARE = 0.2  # of one core
_MAX_BODY = 1_000_000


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


def create_app(workspace: Workspace, scratch: Path) -> Starlette:
    """`scratch` is a private folder, for uploads and downloads."""
    status = StatusCache(partial(progress.status, workspace))
    (files := scratch / "downloads").mkdir()
    uploads, downloads = Uploads(scratch / "uploads"), Downloads(files)
    jobs, leads = Jobs(workspace, uploads), Leads(workspace, uploads, downloads)

    def refusal(error: ScrapeError) -> Response:
        code = 400 if isinstance(error, InputError) else 503
        return JSONResponse({"error": redacted(str(error))}, code)

    def endpoint(
        kind: type[T], call: Callable[[T], Any]
    ) -> Callable[[Request], Awaitable[Response]]:
        """The argument comes from the JSON body of a POST, or else from the query."""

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
        await socket.accept()
        with suppress(WebSocketDisconnect):
            while True:
                await socket.send_json(await run_in_threadpool(status.get))
                with suppress(TimeoutError):  # all that a page ever sends is its goodbye
                    message = await asyncio.wait_for(socket.receive(), _UPDATE_EVERY)
                    if message["type"] == "websocket.disconnect":
                        return

    asked: dict[str, tuple[type[Any], Callable[[Any], Any]]] = {
        "choices": (request_types.Message, jobs.choices),
        "categories": (request_types.Typed, jobs.categories),
        "searches": (request_types.SearchQuery, jobs.searches),
        "kept-page": (request_types.TargetId, jobs.kept_page),
        "leads": (request_types.LeadQuery, leads.newest),
        "list": (request_types.ListQuery, leads.count),
        "page": (request_types.PageQuery, leads.page),
        "business": (request_types.Business, leads.business),
        "export": (request_types.Message, lambda _: downloads.state),
    }
    posted: dict[str, tuple[type[Any], Callable[[Any], Any]]] = {
        "plan": (request_types.NewJob, jobs.plan),
        "crawl": (request_types.Start, jobs.start),
        "stop": (request_types.Message, jobs.stop),
        "searches": (request_types.NewSearches, jobs.add),
        "retry": (request_types.TargetId, jobs.retry),
        "retry-all": (request_types.Message, jobs.retry_all),
        "remove": (request_types.TargetId, jobs.remove),
        "export": (request_types.ExportRequest, leads.export),
    }
    routes = [
        Route("/api/status", current),
        *(Route(f"/api/{name}", endpoint(*it)) for name, it in asked.items()),
        *(Route(f"/api/{name}", endpoint(*it), methods=["POST"]) for name, it in posted.items()),
        Route("/api/upload", upload, methods=["POST"], max_body_size=MAX_BYTES),
        Route("/metrics", metrics),
        WebSocketRoute("/live", live),
        Mount("/downloads", StaticFiles(directory=files)),
        Mount("/", StaticFiles(directory=Path(__file__).with_name("static"), html=True)),
    ]
    return Starlette(routes=routes, middleware=[Middleware(Guard)], max_body_size=_MAX_BODY)


def _query_of(request: Request) -> dict[str, str]:
    """A name that is repeated has all of its values, a line each."""
    return {name: "\n".join(request.query_params.getlist(name)) for name in request.query_params}
