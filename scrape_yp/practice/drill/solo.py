"""The drill on SQLite: rounds of work in one database, under chaos until enough kills land."""

import time
from collections.abc import Callable

from scrape_yp.db.engine.connection import Database
from scrape_yp.db.engine.schema import open_file
from scrape_yp.practice.drill import stage
from scrape_yp.practice.drill.audit import Evidence
from scrape_yp.practice.drill.chaos import Chaos, Record
from scrape_yp.practice.drill.subject import Subject

_CATEGORIES_A_ROUND = 2
_LONGEST_STALL = 120.0  # with no page saved


def run_solo(plan: stage.Plan, tell: Callable[[Record], None]) -> Evidence:
    with plan.staged() as staged:
        settings, categories = plan.settings(staged.site.url), staged.job.directory.categories
        with open_file(settings.database, settings.hang_timeout) as database:
            with Subject(settings) as subject:
                chaos = Chaos(plan.seed, subject, staged.site, database)
                for end in range(_CATEGORIES_A_ROUND, len(categories) + 1, _CATEGORIES_A_ROUND):
                    named = [f"-c{name}" for name in categories[end - _CATEGORIES_A_ROUND : end]]
                    _round(plan, [*named, *staged.job.flags()], subject, chaos, database)
                    tell(chaos.record)
                    if chaos.record.bad_exits or _has_had_enough(plan, chaos.record):
                        break
            return staged.gather(settings, database, categories[:end], chaos.record)


def _round(
    plan: stage.Plan, flags: list[str], subject: Subject, chaos: Chaos, database: Database
) -> None:
    pages_before = stage.pages_saved(database)
    subject.start(flags)
    started, record = time.monotonic(), chaos.record
    pages, saved_at = pages_before, started
    while subject.exit_code is None and time.monotonic() < saved_at + _LONGEST_STALL:
        subject.workers()  # so that it knows them all, should any be left behind
        if (now_saved := stage.pages_saved(database)) > pages:
            pages, saved_at = now_saved, time.monotonic()
        if pages > pages_before and not _has_had_enough(plan, record):
            record.first_start = record.first_start or time.monotonic() - started
            chaos.strike()
        else:
            time.sleep(0.1)
    record.count_exit(subject)


def _has_had_enough(plan: stage.Plan, record: Record) -> bool:
    return record.kills >= plan.kills and record.is_complete
