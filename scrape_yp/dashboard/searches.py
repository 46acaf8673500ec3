"""The routes about single searches and the queue as a whole, apart from HTTP."""

from dataclasses import asdict

from scrape_yp.app import background, progress, queueing
from scrape_yp.app.workspace import Workspace
from scrape_yp.dashboard import request_types
from scrape_yp.dashboard.leads import PAGE
from scrape_yp.report.dashboard_status import Document
from scrape_yp.words import tidy


def browse(workspace: Workspace, query: request_types.SearchQuery) -> Document:
    wanted = tidy(query.q), query.status, query.outcome, query.job
    return asdict(progress.browse(workspace, *wanted, query.after, PAGE))


def retry(workspace: Workspace, target: request_types.TargetId) -> Document:
    return {"reset": queueing.retry(workspace, [target.id])}


def retry_all(workspace: Workspace, _: request_types.Message) -> Document:
    return {"reset": queueing.retry(workspace, None)}


def remove(workspace: Workspace, target: request_types.TargetId) -> Document:
    return {"removed": queueing.remove_one(workspace, target.id)}


def kept_page(workspace: Workspace, target: request_types.TargetId) -> bytes:
    return progress.kept_page(workspace, target.id) or b"No page was kept."


def stop_all(workspace: Workspace, _: request_types.Message) -> Document:
    return {"stopping": background.stop(workspace)}
