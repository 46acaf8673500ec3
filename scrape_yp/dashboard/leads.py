"""The routes about leads, apart from HTTP."""

import secrets
from dataclasses import asdict, replace
from pathlib import Path

from msgspec import structs

from scrape_yp.app import export, lists
from scrape_yp.app.workspace import Workspace
from scrape_yp.dashboard import request_types
from scrape_yp.dashboard.downloads import Downloads, file_stem
from scrape_yp.dashboard.uploads import Uploads
from scrape_yp.errors import InputError, StorageError
from scrape_yp.export.layouts import Layout
from scrape_yp.leads.filters import Filter
from scrape_yp.report.dashboard_status import Document
from scrape_yp.targets.filter_flags import FilterFlags, filter_of
from scrape_yp.targets.selection import Selection
from scrape_yp.words import tidy

PAGE = 50
_LISTS_KEPT = 12


class Leads:
    def __init__(self, workspace: Workspace, uploads: Uploads, downloads: Downloads) -> None:
        self._workspace = replace(workspace, track=downloads.track)
        self._uploads = uploads
        self._downloads = downloads
        self._lists: dict[str, lists.FixedList] = {}

    def newest(self, query: request_types.LeadQuery) -> Document:
        return asdict(export.browse(self._workspace, self._filter(query), query.before, PAGE))

    def count(self, query: request_types.ListQuery) -> Document:
        filters = self._filter(query, query.order)
        wanted = lists.Wanted(filters, _selection(query), query.search, query.job)
        fixed, id_ = lists.make(self._workspace, wanted), secrets.token_hex(8)
        self._lists = dict([*self._lists.items(), (id_, fixed)][-_LISTS_KEPT:])
        return {
            "list": id_,
            "count": len(fixed.choice.ids),
            "stored": fixed.stored,
            "search": fixed.search_name,
            "left_out": fixed.reasons,
            "told": list(fixed.account),
        }

    def page(self, query: request_types.PageQuery) -> Document:
        """One page of a counted list, or of the businesses that it leaves out for one reason."""
        fixed, number = self._list(query.list), query.left_out
        if number is None:
            leads, count = (
                lists.page(self._workspace, fixed, query.start, PAGE),
                len(fixed.choice.ids),
            )
        elif number < len(fixed.choice.left_out):
            left_out = fixed.choice.left_out[number]
            leads = lists.page_of_left_out(self._workspace, fixed, left_out, query.start, PAGE)
            count = len(left_out.ids)
        else:
            leads, count = [], 0
        return {"leads": leads, "count": count}

    def business(self, query: request_types.Business) -> Document:
        return lists.business(self._workspace, tidy(query.ypid) or "")

    def export(self, request: request_types.ExportRequest) -> Document:
        """Start the download of a counted list, or else of the businesses that match now."""
        filters, selection = self._filter(request), _selection(request)
        Layout.parse(request.columns, request.crm)  # so that a mistake in it is answered at once
        if not self._workspace.exists():
            raise InputError("There is nothing to download yet.")
        if request.list is None:
            name, fixed = "leads", None
        elif filters != Filter() or selection.narrows:
            raise InputError("A counted list takes no further filters. Give one or the other.")
        else:
            lists.refuse_outdated(fixed := self._list(request.list))
            news = (
                tab for tab in ("new", "changed", "gone") if getattr(fixed.filters, tab) is True
            )
            name = "-".join([file_stem(fixed.job_name), *news])

        def write(folder: Path) -> list[str]:
            path = str(folder / f"{name}.{request.format}")
            file = export.OutputFile(path, columns=request.columns, crm=request.crm)
            if fixed:
                return lists.write(self._workspace, fixed, file).lines
            return export.export(self._workspace, file, selection, filters).lines

        making = self._downloads.start(write)
        if not request.wait:
            return self._downloads.state
        making.join()
        if failure := (state := self._downloads.state).get("failure"):
            raise StorageError(failure)
        return state | {"url": state["urls"][0]}

    def _list(self, id_: str) -> lists.FixedList:
        if (fixed := self._lists.get(id_)) is None:
            raise InputError("This list is out of date. Count it again.")
        return fixed

    def _filter(self, given: request_types.LeadFilter, order: str | None = None) -> Filter:
        flags = structs.asdict(given)
        flags |= {"search": given.q, "sort": flags["sort"] or order}
        for name, flag in FilterFlags.items():
            if flag.kind is list:
                flags[name] = _lines(flags[name])
            if flag.metavar == "FILE":
                flags[name] = list(map(self._uploads.path, flags[name]))
        if flags["has_website"] is False:
            flags["no_website"] = True
        return filter_of(flags)


def _selection(given: request_types.SearchedFilter) -> Selection:
    return Selection.of(*map(_lines, (given.category, given.location, given.state)))


def _lines(text: str | None) -> list[str]:
    return [line.strip() for line in (text or "").replace(";", "\n").splitlines() if line.strip()]
