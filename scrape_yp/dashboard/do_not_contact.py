"""The routes about opt-outs, apart from HTTP."""

from dataclasses import asdict
from pathlib import Path

from scrape_yp.app import opt_outs
from scrape_yp.app.workspace import Workspace
from scrape_yp.dashboard import request_types
from scrape_yp.dashboard.leads import PAGE
from scrape_yp.dashboard.uploads import Uploads
from scrape_yp.report.dashboard_status import Document


class DoNotContact:
    def __init__(self, workspace: Workspace, uploads: Uploads) -> None:
        self._workspace, self._uploads = workspace, uploads

    def stored(self, typed: request_types.Typed) -> Document:
        found = opt_outs.search(self._workspace, typed.q, PAGE + 1)
        lists = list(map(asdict, opt_outs.lists(self._workspace)))
        return {"lists": lists, "contacts": found[:PAGE], "has_more": len(found) > PAGE}

    def add(self, new: request_types.NewOptOuts) -> Document:
        if new.upload:
            done = opt_outs.add_upload(self._workspace, Path(self._uploads.path(new.upload)))
        else:
            done = opt_outs.add_pasted(self._workspace, new.text)
        return {"told": [*done.lines, *done.warnings]}

    def remove(self, unwanted: request_types.OptOutName) -> Document:
        return {"told": opt_outs.remove(self._workspace, [unwanted.name])}
