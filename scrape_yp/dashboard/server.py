"""Serving the dashboard, on loopback only."""

import socket
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import uvicorn

from scrape_yp.app.workspace import Workspace, ignore
from scrape_yp.dashboard import key
from scrape_yp.dashboard.app import create_app
from scrape_yp.errors import InputError

_STOP_WITHIN = 2
_LOCK_TIMEOUT = 5.0  # seconds to wait for the write lock, while a user waits for the answer


@contextmanager
def serving(workspace: Workspace, port: int) -> Iterator[str]:
    """Serve on a thread, and yield the URL with its key. Port 0 takes any that is free."""
    try:
        listener = socket.create_server(("127.0.0.1", port))
    except OSError as error:
        why = (error.strerror or "").partition(" (")[0]
        raise InputError(f"Cannot listen on port {port}: {why}. Choose another --port.") from error
    with listener, tempfile.TemporaryDirectory(prefix="scrape-yp-dashboard-") as scratch:
        its_key = key.read_or_make(workspace.settings.folder)
        quiet = replace(workspace, patience=_LOCK_TIMEOUT, note=ignore, warn=ignore)
        config = uvicorn.Config(
            create_app(quiet, Path(scratch), its_key),
            log_level="error",
            ws="websockets-sansio",
            ws_max_size=1024,
            timeout_graceful_shutdown=_STOP_WITHIN,
        )
        server = uvicorn.Server(config)
        thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
        thread.start()
        try:
            yield f"http://127.0.0.1:{listener.getsockname()[1]}/#key={its_key}"
        finally:
            server.should_exit = True
            thread.join(_STOP_WITHIN)
