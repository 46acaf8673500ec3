"""The sets of columns that change together when a target changes state."""

from peewee import Case, fn

from scrape_yp.db.engine.statement import Parameter
from scrape_yp.db.models import JobRow, JobTarget, Target
from scrape_yp.db.records import Kind

NO_LEASE = {"claimed_by": None, "claimed_at": None, "heartbeat_at": None, "claim_token": None}

NO_FAILURES = {
    "failures": 0,
    "attempts": 0,
    "unknown_pages": 0,
    "odd_answers": 0,
    "crashes": 0,
    "good_pages_at_failure": None,
}

# Due now, which puts it ahead of the targets that nobody has started.
BACK_IN_QUEUE = {"status": "PLANNED", "not_before": Parameter("due"), **NO_LEASE}

FINISHED = {
    "status": Parameter("status"),
    "outcome": Parameter("outcome"),
    "finished_at": Parameter("now"),
    **NO_LEASE,
}

# `priority`: higher goes first. A target takes the rank of the latest job that waits for it. Within
# a rank, searches go first, then business pages and websites, and last any that keeps failing.
RANK_STEP = 4
SEARCH_PRIORITY, DETAIL_PRIORITY, LAST_PRIORITY = 0, -2, -3
RANK = (
    JobTarget.select(fn.COALESCE(fn.MAX(JobRow.rank), 0))
    .join(JobRow, on=JobRow.id == JobTarget.job_id)
    .where(JobTarget.target_id == Target.id)
)
USUAL_PRIORITY = Case(Target.kind, [(Kind.SEARCH, SEARCH_PRIORITY)], DETAIL_PRIORITY) + RANK

REOPENED = {
    "status": "PLANNED",
    "outcome": None,
    "finished_at": None,
    "not_before": 0,
    "priority": USUAL_PRIORITY,
}

FROM_THE_START = {
    "reading_number": Target.reading_number + 1,
    "page_current": 0,
    "next_page_url": Target.path,
    "stale_pages": 0,
    "found": 0,
    "listed": 0,
    "salvaged": 0,
    "doubt": None,
    "unproven": 0,
    "is_a_check": False,
    "own_listed": 0,
    "from_elsewhere": 0,
}
