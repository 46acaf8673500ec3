"""Which jobs wait for which targets. A target may belong to several."""

from typing import Any

from peewee import fn

from scrape_yp.db.engine.connection import Database
from scrape_yp.db.engine.dialect import among
from scrape_yp.db.engine.statement import Parameter, Statement
from scrape_yp.db.models import JobTarget, Reading, Target
from scrape_yp.db.queue.state_columns import USUAL_PRIORITY

LINKED = JobTarget.select(JobTarget.target_id).where(JobTarget.job_id == Parameter("job"))
WAITED_FOR = Target.id.in_(LINKED)


_Later = Reading.alias()
IS_OPEN_READING = Reading.ended.is_null() & ~fn.EXISTS(
    _Later.select(_Later.id).where(_Later.job_id == Reading.job_id, _Later.id > Reading.id)
)
OPEN_JOBS = Reading.select(Reading.job_id).where(IS_OPEN_READING)


class Waiting:
    """Makes a job wait for the targets that meet a condition, and gives them its place in line."""

    def __init__(self, condition: Any) -> None:
        targets = Target.select(Parameter("job"), Target.id).where(condition)
        link = JobTarget.insert_from(targets, [JobTarget.job_id, JobTarget.target_id])
        self._link = Statement(link.on_conflict_ignore())
        raised = Target.update(priority=USUAL_PRIORITY).where(condition, Target.outcome.is_null())
        self._raise = Statement(raised)

    def begin(self, database: Database, job_id: int, **values: object) -> None:
        """Link the job to the targets, and update their priority. Call it inside a write."""
        if database.change(self._link, job=job_id, **values):
            database.change(self._raise, **values)


FOR_THESE = Waiting(among(Target.id, "ids"))
