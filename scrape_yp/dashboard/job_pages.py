"""The routes of the home screen and of a job's page, apart from HTTP.

Counting a large job takes seconds. So the screens get the last count at once, with a flag that says
whether it is out of date, and the page then asks for one new count at a time.
"""

import time
from dataclasses import dataclass

from scrape_yp.app import background, job_overview, jobs, queueing
from scrape_yp.app.background import Order
from scrape_yp.app.enrich import LATELY
from scrape_yp.app.job_overview import StoredJob
from scrape_yp.app.workspace import Workspace
from scrape_yp.dashboard import request_types
from scrape_yp.dashboard.uploads import OwnLists
from scrape_yp.errors import InputError
from scrape_yp.leads.company import SOURCE_NAMES
from scrape_yp.leads.filters import Filter
from scrape_yp.report.dashboard_status import Document

_TIME_FOR_STATES = 0.1  # seconds that one answer for the home screen may spend on them
_GOOD_FOR = 60.0  # seconds. Counts expire, since an opt-out can change a list unnoticed


@dataclass(frozen=True, slots=True)
class _Known:
    document: Document
    mark: object
    at: float


class _Cache:
    def __init__(self) -> None:
        self._known: dict[int, _Known] = {}
        self._changed_at = 0.0

    def get(self, job_id: int) -> Document | None:
        return known.document if (known := self._known.get(job_id)) else None

    def put(self, job_id: int, known: _Known) -> Document:
        self._known[job_id] = known
        return known.document

    def age(self, job_id: int) -> float:
        return time.monotonic() - known.at if (known := self._known.get(job_id)) else float("inf")

    def holds(self, job_id: int, mark: object) -> bool:
        known, since = self._known.get(job_id), max(time.monotonic() - _GOOD_FOR, self._changed_at)
        return known is not None and known.mark == mark and known.at > since

    def forget_unless(self, job_id: int, mark: object) -> None:
        if (known := self._known.get(job_id)) and known.mark != mark:
            self._known.pop(job_id, None)

    def expire(self) -> None:
        self._changed_at = time.monotonic()


class JobPages:
    def __init__(self, workspace: Workspace, own_lists: OwnLists) -> None:
        self._workspace, self._own_lists = workspace, own_lists
        self._states, self._figures = _Cache(), _Cache()

    def expire(self) -> None:
        self._figures.expire()

    def home(self, _: request_types.Message) -> Document:
        """Every job. A state that there was no time to work out is None until a later answer."""
        deadline = time.monotonic() + _TIME_FOR_STATES
        every, states = job_overview.every(self._workspace), self._states
        for job in every:
            states.forget_unless(job.record.id, job.run_mark)
        for job in sorted(every, key=lambda job: (not job.is_running, -states.age(job.record.id))):
            self._state(job)
            if time.monotonic() > deadline and not job.is_running:
                break
        return {"jobs": list(map(self._summary, every))}

    def page(self, asked: request_types.JobId) -> Document:
        self._state(job := self._job(asked))
        return self._summary(job) | job_overview.details(self._workspace, job.record)

    def figures(self, asked: request_types.JobId) -> Document:
        job, now = self._job(asked), time.monotonic()
        try:
            counted = job_overview.figures(self._workspace, job.record)
        except InputError as error:  # as when its file of contacts to leave out has been moved
            counted = {"problem": str(error)}
        return self._figures.put(asked.job, _Known(counted, job.list_mark, now))

    def resume(self, asked: request_types.JobId) -> Document:
        return self._start(Order(name=self._job(asked).record.name))

    def rerun(self, asked: request_types.JobId) -> Document:
        """Read the job again from its first page. A job with a goal needs an age to do that."""
        job = self._job(asked)
        age = LATELY if job.definition.filters.limit else None
        return self._start(Order(name=job.record.name, is_a_rerun=True, older_than=age))

    def find_more(self, asked: request_types.JobId) -> Document:
        """A job with a goal goes on until it has that many leads that it has not delivered."""
        return self._start(Order(name=self._job(asked).record.name, is_a_rerun=True))

    def add_overture(self, asked: request_types.JobId) -> Document:
        job = self._job(asked).record
        background.stop_and_wait(self._workspace, job.id)
        return self._start(Order(name=job.name, filters=Filter(source=tuple(SOURCE_NAMES))))

    def retry(self, asked: request_types.Retry) -> Document:
        """Retry one failed search, or all of the job's. Nothing else of the job is started."""
        job = self._job(asked)
        ids = queueing.retry_in_job(self._workspace, job.record, asked.id)
        if job.is_running or not ids:
            return {"told": []}
        return self._start(Order(name=job.record.name, only=tuple(ids)))

    def stop(self, asked: request_types.JobId) -> Document:
        return {"stopping": background.stop(self._workspace, self._job(asked).record.id)}

    def delete(self, asked: request_types.JobId) -> Document:
        job = self._job(asked)
        jobs.delete(self._workspace, job.record.name)
        if file := job.definition.own_file:
            self._own_lists.remove(file.path)
        return {}

    def _job(self, asked: request_types.JobId) -> StoredJob:
        return job_overview.one(self._workspace, asked.job)

    def _start(self, order: Order) -> Document:
        return {"told": background.start(self._workspace, order).told}

    def _state(self, job: StoredJob) -> None:
        now, state = time.monotonic(), job_overview.standing(self._workspace, job.record)
        self._states.put(job.record.id, _Known(state, job.run_mark, now))

    def _summary(self, job: StoredJob) -> Document:
        id_, definition = job.record.id, job.definition
        return {
            "id": id_,
            "name": job.record.name,
            "kind": "file"
            if definition.own_file
            else "all"
            if definition.is_everything
            else "list",
            "state": self._states.get(id_),
            "figures": self._figures.get(id_),
            "is_counted": self._figures.holds(id_, job.list_mark),
        }
