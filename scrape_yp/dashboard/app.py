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
from scrape_yp.dashboard import api, prometheus
from scrape_yp.dashboard.guard import Guard
from scrape_yp.errors import InputError, StorageError
from scrape_yp.report.status import Document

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


def create_app(workspace: Workspace, downloads: Path) -> Starlette:
    status = StatusCache(partial(progress.status, workspace))
    actions = api.Api(workspace, downloads)

    def endpoint(
        kind: type[T], call: Callable[[T], Any]
    ) -> Callable[[Request], Awaitable[Response]]:
        """The argument comes from the JSON body of a POST, or else from the query."""

        async def respond(request: Request) -> Response:
            try:
                if request.method == "POST":
                    argument = msgspec.json.decode(await request.body(), type=kind, strict=False)
                else:
                    argument = msgspec.convert(dict(request.query_params), kind, strict=False)
            except (msgspec.DecodeError, UnicodeDecodeError) as error:
                return JSONResponse({"error": f"The request is not valid: {error}."}, 400)
            try:
                answer = await run_in_threadpool(call, argument)
            except (InputError, StorageError) as error:
                return JSONResponse(
                    {"error": str(error)}, 400 if isinstance(error, InputError) else 503
                )
            if request.method == "POST":
                status.expire()
            return PlainTextResponse(answer) if isinstance(answer, bytes) else JSONResponse(answer)

        return respond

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

    routes = [
        Route("/api/status", current),
        Route("/api/leads", endpoint(api.LeadQuery, actions.leads)),
        Route("/api/searches", endpoint(api.SearchQuery, actions.searches)),
        Route("/api/searches", endpoint(api.NewSearches, actions.add), methods=["POST"]),
        Route("/api/retry", endpoint(api.TargetId, actions.retry), methods=["POST"]),
        Route("/api/kept-page", endpoint(api.TargetId, actions.kept_page)),
        Route("/api/export", endpoint(api.ExportRequest, actions.export), methods=["POST"]),
        Route("/metrics", metrics),
        WebSocketRoute("/live", live),
        Mount("/downloads", StaticFiles(directory=downloads)),
        Mount("/", StaticFiles(directory=Path(__file__).with_name("static"), html=True)),
    ]
    return Starlette(routes=routes, middleware=[Middleware(Guard)], max_body_size=_MAX_BODY)
