"""The drill on SQLite: pairs of overlapping jobs in one database, until enough kills have landed.

A job of two categories is stored. A job of the first category alone is crawled, and then the stored
one. Leads are delivered all the while. Each job's list and its deliveries are checked as soon as
the job says that it has finished.
"""

import time
from collections import Counter
from collections.abc import Callable, Mapping

from scrape_yp.db.engine.connection import Database
from scrape_yp.db.engine.schema import open_file
from scrape_yp.leads.company import Company
from scrape_yp.practice.drill import stage
from scrape_yp.practice.drill.audit import Evidence, rows_off
from scrape_yp.practice.drill.chaos import Chaos, Record
from scrape_yp.practice.drill.deliveries import Deliveries
from scrape_yp.practice.drill.jobs import TwoSourceJob
from scrape_yp.practice.drill.subject import Subject

_ROWS_A_GROUP = 5
_LONGEST_STALL = 120.0  # with no page saved


def run_solo(drill: stage.Drill, tell: Callable[[Record], None]) -> Evidence:
    with drill.staged() as staged:
        settings = drill.settings(staged.site.url, staged.store.catalogue)
        categories = staged.job.directory.categories
        flags = [*staged.job.flags, *(f"--{lookup}" for lookup in drill.lookups)]
        with open_file(settings.database, settings.hang_timeout) as database:
            with Subject(settings) as subject:
                chaos = Chaos(drill.seed, subject, staged.site, database)
                for end in range(2, len(categories) + 1, 2):
                    both = categories[end - 2 : end]
                    if isinstance(staged.job, TwoSourceJob):
                        table = staged.job.places.table(staged.job.directory.searches(both))
                        staged.store.publish(table, rows_a_group=_ROWS_A_GROUP)
                    subject.run("add", "--job=both", *(f"-c{name}" for name in both), *flags)
                    for command, job, named in (
                        (["crawl", "--job=first", f"-c{both[0]}", *flags], "first", both[:1]),
                        (["resume", "both"], "both", both),
                    ):
                        deliveries = Deliveries(subject, job)
                        _round(drill, command, subject, chaos, database, deliveries)
                        due = staged.job.due(named, database).in_the_list
                        chaos.record.jobs_off.append(rows_off(subject.export("--job", job), due))
                        _check(deliveries, due, chaos.record)
                    tell(chaos.record)
                    if chaos.record.bad_exits or _has_had_enough(drill, chaos.record):
                        break
            return staged.gather(settings, database, categories[:end], chaos.record)


def _round(
    drill: stage.Drill,
    command: list[str],
    subject: Subject,
    chaos: Chaos,
    database: Database,
    deliveries: Deliveries,
) -> None:
    pages_before = stage.pages_saved(database)
    subject.start(command)
    started, record = time.monotonic(), chaos.record
    pages, saved_at = pages_before, started
    while subject.exit_code is None and time.monotonic() < saved_at + _LONGEST_STALL:
        subject.workers()  # so that it knows them all, should any be left behind
        if (now_saved := stage.pages_saved(database)) > pages:
            pages, saved_at = now_saved, time.monotonic()
        if pages > pages_before and not _has_had_enough(drill, record):
            record.first_start = record.first_start or time.monotonic() - started
            chaos.strike(deliveries)
        else:
            time.sleep(0.1)
    record.count_exit(subject)


def _check(deliveries: Deliveries, due: Mapping[str, Company], record: Record) -> None:
    """A business has one name, whichever source lists it."""
    delivered, wanted = Counter(deliveries.finish()), Counter({it.name for it in due.values()})
    record.never_delivered += (wanted - delivered).total()
    record.delivered_twice += (delivered - wanted).total()


def _has_had_enough(drill: stage.Drill, record: Record) -> bool:
    return record.kills >= drill.kills and record.is_complete and record.deliveries_killed > 0
