"""Keeping other websites, and anyone without the key, from reading or using the dashboard."""

import re
import secrets
from collections.abc import Container

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import JSONResponse, PlainTextResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocketClose

# Any port, since an SSH tunnel may use another. A name that an attacker points at 127.0.0.1 fails.
_LOOPBACK = re.compile(r"(localhost|127\.0\.0\.1|\[::1\])(:\d+)?")
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
}
_NO_KEY = (
    "This needs the dashboard's key. It is in the link that the dashboard printed when it "
    "started, and in the file dashboard.key in the data folder."
)
# Browsers cannot set a header on a WebSocket, so the page sends this and the key as subprotocols.
SOCKET_PROTOCOL = "bearer"


class Guard:
    def __init__(self, app: ASGIApp, key: str, open_paths: Container[str]) -> None:
        self._app, self._key, self._open_paths = app, key.encode(), open_paths

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        app = self._app
        if scope["type"] != "lifespan" and (refusal := self._refusal(scope)):
            app = refusal if scope["type"] == "http" else WebSocketClose()
        await app(scope, receive, send_with_headers)

    def _refusal(self, scope: Scope) -> Response | None:
        if not _is_ours(scope):
            return PlainTextResponse("Open the dashboard at its own localhost address.", 403)
        scheme, _, key = Headers(scope=scope).get("authorization", "").partition(" ")
        offered = [
            key.strip() if scheme.lower() == "bearer" else "",
            *scope.get("subprotocols", ()),
        ]
        has_key = any(secrets.compare_digest(each.encode(), self._key) for each in offered)
        if has_key or (scope["type"] == "http" and scope["path"] in self._open_paths):
            return None
        return JSONResponse({"error": _NO_KEY}, 401, {"WWW-Authenticate": "Bearer"})


def _is_ours(scope: Scope) -> bool:
    headers = Headers(scope=scope)
    host = headers.get("host", "")
    # Scripts such as curl send neither of these. A link from elsewhere may open the page itself.
    origin = headers.get("origin", f"http://{host}")
    from_elsewhere = headers.get("sec-fetch-site", "none") not in ("none", "same-origin")
    if not _LOOPBACK.fullmatch(host) or origin != f"http://{host}":
        return False
    return not from_elsewhere or scope["path"] == "/"
