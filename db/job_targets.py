"""Which jobs wait for which targets. A target may belong to several."""

from typing import Any

from scrape_yp.db.connection import Database
from scrape_yp.db.dialect import among
from scrape_yp.db.models import JobTarget, Target
from scrape_yp.db.statement import Parameter, Statement
from scrape_yp.db.transitions import USUAL_PRIORITY

LINKED = JobTarget.select(JobTarget.target_id).where(JobTarget.job_id == Parameter("job"))
WAITED_FOR = Target.id.in_(LINKED)


_NAMING = Statement(
    JobTarget.select(JobTarget.job_id).where(
        JobTarget.target_id == Parameter("id"), JobTarget.is_named
    )
)


class Waiting:
    """Makes a job wait for the targets that meet a condition, and gives them its place in line."""

    def __init__(self, condition: Any) -> None:
        targets = Target.select(Parameter("job"), Target.id).where(condition)
        link = JobTarget.insert_from(targets, [JobTarget.job_id, JobTarget.target_id])
        self._link = Statement(link.on_conflict_ignore())
        raised = Target.update(priority=USUAL_PRIORITY).where(condition, Target.outcome.is_null())
        self._raise = Statement(raised)

    def begin(self, database: Database, job_id: int, **values: object) -> None:
        """Inside a write."""
        if database.change(self._link, job=job_id, **values):
            database.change(self._raise, **values)


FOR_THESE = Waiting(among(Target.id, "ids"))


def naming(database: Database, search_id: int) -> list[int]:
    """The ids of the jobs that have this search as one of their own."""
    return [id_ for (id_,) in database.rows(_NAMING, id=search_id)]
