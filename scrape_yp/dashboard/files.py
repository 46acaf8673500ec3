"""The routes that give a job's files: its deliveries, and the enriched copy of a user's list."""

import shutil
from dataclasses import replace
from pathlib import Path

from scrape_yp.app import deliver, enrich, job_overview
from scrape_yp.app.export import OutputFile
from scrape_yp.app.workspace import Workspace
from scrape_yp.dashboard import request_types
from scrape_yp.dashboard.downloads import Downloads, file_stem
from scrape_yp.export.credits import file_beside
from scrape_yp.report.dashboard_status import Document
from scrape_yp.system import atomic_file, owner_only
from scrape_yp.system.storage_errors import explained


class JobFiles:
    def __init__(self, workspace: Workspace, downloads: Downloads) -> None:
        self._workspace = replace(workspace, track=downloads.track)
        self._downloads = downloads

    def deliver(self, asked: request_types.NewDelivery) -> Document:
        """The delivery's own file stays in the data folder, and the page gets a copy."""
        name = job_overview.one(self._workspace, asked.job).record.name
        kept = self._workspace.settings.folder / "deliveries"

        def write(folder: Path) -> list[str]:
            with explained(kept):
                owner_only.make_folder(kept)
                path = atomic_file.unused_name(kept / f"{file_stem(name)}.{asked.format}")
                done = deliver.deliver(
                    self._workspace, name, OutputFile(str(path), crm=asked.crm), asked.limit
                )
                for each in filter(Path.exists, (path, file_beside(path))):
                    shutil.copy(each, folder)
            return done.lines

        self._downloads.start(write)
        return self._downloads.state

    def again(self, asked: request_types.DeliveryNumber) -> Document:
        """Write an earlier delivery afresh, so that nobody who has opted out since is in it."""
        name = job_overview.one(self._workspace, asked.job).record.name
        file = deliver.file_of(self._workspace, name, asked.number)

        def write(folder: Path) -> list[str]:
            copy = replace(file, name=str(folder / Path(file.name).name))
            return deliver.deliver(self._workspace, name, copy, again=asked.number).lines

        self._downloads.start(write)
        return self._downloads.state

    def own_list(self, asked: request_types.JobId) -> Document:
        """Write the user's own list with all that has been found so far."""
        job = job_overview.one(self._workspace, asked.job).record
        self._downloads.start(lambda folder: enrich.write_copy(self._workspace, job, folder))
        return self._downloads.state
