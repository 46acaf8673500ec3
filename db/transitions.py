"""The sets of columns that change together when a target changes state."""

from peewee import Case

from scrape_yp.db.models import Target
from scrape_yp.db.records import Kind
from scrape_yp.db.statement import Parameter

NO_LEASE = {"claimed_by": None, "claimed_at": None, "heartbeat_at": None, "claim_token": None}

CLEAN_SLATE = {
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

# `priority`: higher goes first. Each crawl puts the searches that it names above all else, and
# their details next. A target in its last round of attempts stands one below its usual place.
SEARCH_PRIORITY = 0
DETAIL_PRIORITY = -2
USUAL_PRIORITY = Case(Target.kind, [(Kind.DETAIL, DETAIL_PRIORITY)], SEARCH_PRIORITY)

# Websites draw on other budgets, and so stand in a line of their own: each this far below where
# its business's detail page would. Neither line's claims then have to step over the other.
WEBSITES_BELOW = 1_000_000_000
IS_WEBSITE = Target.priority < -WEBSITES_BELOW // 2
IS_DIRECTORY = Target.priority >= -WEBSITES_BELOW // 2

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
