"""The targets that follow from a business: its page on the directory, and its own website.

Each is queued once, however many searches and jobs list the business, and in the checkpoint that
shows it to be needed. Every job that wants it then waits for it.
"""

from collections import defaultdict
from collections.abc import Collection, Sequence
from functools import lru_cache
from itertools import compress
from urllib.parse import urlsplit

from msgspec import Struct
from peewee import fn

from scrape_yp.db.engine.connection import Database, batches
from scrape_yp.db.engine.dialect import among
from scrape_yp.db.engine.statement import Parameter, Statement, parameters
from scrape_yp.db.jobs import jobs, pending
from scrape_yp.db.jobs.pending import UNVISITED, Pending
from scrape_yp.db.jobs.readings import ReadingRecord
from scrape_yp.db.lists import merges
from scrape_yp.db.models import CompanyRow, JobRow, JobTarget, Sighting, Target, Website
from scrape_yp.db.queue import job_targets, targets
from scrape_yp.db.queue.state_columns import FROM_THE_START, NO_FAILURES, NO_LEASE, REOPENED
from scrape_yp.db.records import QUEUED_LOOKUPS, FollowUp, Kind, Source, Status
from scrape_yp.db.reports.overview import WITH_FOLLOW_UPS, Ids
from scrape_yp.leads.company import WebsiteStatus
from scrape_yp.leads.filters import Filter
from scrape_yp.leads.websites import site_of


class Queued(Struct, frozen=True):
    details: int = 0
    websites: int = 0

    def __add__(self, other: "Queued") -> "Queued":
        return Queued(self.details + other.details, self.websites + other.websites)


_NEW = {
    "id": targets.NEW_ID, "status": Status.PLANNED, "page_target": 1, "category": "", "place": "",
    "path": Parameter("path"), "next_page_url": Parameter("path"),
}  # fmt: skip
_INSERT_DETAIL = Statement(
    Target.insert(kind=Kind.DETAIL, **_NEW, **parameters("ypid")).on_conflict_ignore()
)
_INSERT_VISIT = Statement(
    Target.insert(
        source=Source.WEBSITE, kind=Kind.WEBSITE, **_NEW, **parameters("host")
    ).on_conflict_ignore()
)
_PAGES, _VISITS = among(Target.ypid, "ypids"), among(Target.path, "urls")
_WEBSITES = among(Website.url, "urls")
_NOT_LIVE = Website.select(Website.url).where(_WEBSITES, Website.status != WebsiteStatus.LIVE)
_FOR_PAGES, _FOR_VISITS = job_targets.Waiting(_PAGES), job_targets.Waiting(_VISITS)
_AGAIN = REOPENED | FROM_THE_START | NO_FAILURES | {"reading_began": Parameter("began")}
_AT_REST = Target.status.in_((Status.DONE, Status.PLANNED)) & (
    fn.COALESCE(Target.reading_began, 0) < Parameter("began")
)
_READ_PAGES_AGAIN = Statement(Target.update(**_AGAIN).where(_PAGES, _AT_REST))
_VISIT_AGAIN = Statement(  # `not_before` holds the wait that the website last asked for
    Target.update(**_AGAIN | {"not_before": Target.not_before}).where(_VISITS, _AT_REST)
)
_NOT_SEEKING = _VISITS & ~Target.seeks_person
_SEEK_PERSON = Statement(Target.update(seeks_person=True).where(_NOT_SEEKING))
_VISIT_FOR_A_PERSON = Statement(
    Target.update(**_AGAIN | NO_LEASE | {"not_before": Target.not_before, "reading_began": None})
    .where(_NOT_SEEKING, Target.status.in_((Status.DONE, Status.IN_PROGRESS)))
    .where(Target.path.not_in(_NOT_LIVE))
)
_OF_OWN_LIST = JobTarget.websites & ~JobTarget.is_named
_MARK_OWN = Statement(
    JobTarget.update(websites=True).where(
        JobTarget.job_id == Parameter("job"),
        JobTarget.target_id.in_(Target.select(Target.id).where(_VISITS)),
    )
)
_IS_IN_OWN_LIST = Statement(
    JobTarget.select(JobTarget.job_id).where(JobTarget.target_id == Parameter("id"), _OF_OWN_LIST)
)
_VISITED_BEFORE = Statement(
    Website.select(Website.url).where(
        _WEBSITES,
        (Website.visited_at < Parameter("before"))
        | ((Website.status == WebsiteStatus.DEAD) & (Website.visited_at < Parameter("began"))),
    )
)

_LOOKUPS = [getattr(JobTarget, lookup) for lookup in QUEUED_LOOKUPS]
_LISTERS = Sighting.select(Sighting.ypid).join(
    JobTarget, on=JobTarget.target_id == Sighting.target_id
)
_LOOKUPS_FOR = Statement(
    _LISTERS.select_extend(JobTarget.job_id, *_LOOKUPS).where(
        among(Sighting.ypid, "ypids"), JobTarget.details | JobTarget.websites | JobTarget.emails
    )
)
_FILTER = Statement(JobRow.select(JobRow.follow_up_filter).where(JobRow.id == Parameter("job")))
_STILL_WANTED = {
    Kind.DETAIL: fn.EXISTS(
        _LISTERS.where(Sighting.ypid == Target.ypid, JobTarget.details | JobTarget.emails)
    ),
    Kind.WEBSITE: Target.path.in_(
        _LISTERS.select(CompanyRow.website)
        .join(CompanyRow, on=CompanyRow.ypid == Sighting.ypid)
        .where(UNVISITED, JobTarget.websites | JobTarget.emails)
    ),
}

_decoded = lru_cache(maxsize=32)(Filter.decode)


def queue_for(database: Database, ypids: Sequence[str]) -> None:
    """Part of a checkpoint: queue what each job that lists these businesses now needs for them."""
    wanting: dict[tuple[int, FollowUp], set[str]] = defaultdict(set)
    for ypid, job_id, *lookups in database.rows(_LOOKUPS_FOR, ypids=list(ypids)):
        for lookup in compress(QUEUED_LOOKUPS, lookups):
            wanting[job_id, lookup].add(ypid)
    for (job_id, lookup), listed in wanting.items():
        filters = _decoded(database.value(_FILTER, job=job_id))
        _queue_needed(database, job_id, list(listed), lookup, filters)


def queue_for_stored(database: Database, job_id: int, filters: Filter) -> Queued:
    """Queue follow-ups for the businesses that a job's searches have found already."""
    queued = Queued()
    for lookup in QUEUED_LOOKUPS:
        asking = Statement(job_targets.LINKED.where(getattr(JobTarget, lookup)))
        searches = database.column(asking, job=job_id)
        found = pending.of_searches(database, searches, lookup, filters) if searches else []
        for batch in batches([each.ypid for each in found]):
            with database.write():
                queued += _queue_needed(database, job_id, batch, lookup, filters)
    return queued


def read_again(
    database: Database, job_id: int, age: float, began: float, filters: Filter
) -> Queued:
    """Reopen the pages and websites that were older than `age` when the job's reading `began`."""
    queued, searches = Queued(), jobs.search_ids(database, job_id)
    for batch in batches(pending.read_before(database, searches, began - age, filters)):
        ypids, urls = [n.ypid for n in batch if n.page], [n.website for n in batch if n.website]
        with database.write():
            _queue(database, job_id, batch)
            queued += Queued(
                database.change(_READ_PAGES_AGAIN, ypids=ypids, began=began),
                database.change(_VISIT_AGAIN, urls=urls, began=began),
            )
    return queued


def queue_own_list(
    database: Database, job_id: int, urls: Sequence[str], reading: ReadingRecord, *, people: bool
) -> None:
    """Queue visits to the websites of a user's own list, except those that were read lately."""
    before = reading.began - (reading.older_than or 0)
    for batch in map(list, batches(urls)):
        with database.write():
            _queue(database, job_id, [Pending("", None, url) for url in batch])
            database.change(_MARK_OWN, job=job_id, urls=batch)
            old = database.column(_VISITED_BEFORE, urls=batch, before=before, began=reading.began)
            database.change(_VISIT_AGAIN, urls=old, began=reading.began)
            if people:
                _seek_people(database, batch)


def is_in_an_own_list(database: Database, target_id: int) -> bool:
    return bool(database.rows(_IS_IN_OWN_LIST, id=target_id))


def preview(
    database: Database,
    search_ids: Ids,
    lookups: Collection[FollowUp],
    age: float | None,
    filters: Filter,
) -> tuple[list[str], list[str]]:
    """The paths of the detail pages that are needed now, and the URLs of the websites."""
    found = [
        n
        for lookup in QUEUED_LOOKUPS
        if lookup in lookups
        for n in pending.of_searches(database, search_ids, lookup, filters)
    ]
    if age is not None:
        found += pending.read_before(database, search_ids, database.now() - age, filters)
    pages = dict.fromkeys(urlsplit(each.page).path for each in found if each.page)
    return list(pages), list(dict.fromkeys(each.website for each in found if each.website))


def drop(database: Database, search_ids: Ids, lookups: Collection[FollowUp]) -> int:
    """Take these lookups out of every job, and delete the targets that are left waiting."""
    # `EMAILS` is always dropped too, or it would queue the same pages and websites again.
    names = {*lookups, FollowUp.EMAILS} & {*QUEUED_LOOKUPS}
    names |= {FollowUp.CONTACTS} if FollowUp.WEBSITES in lookups else set()
    cancelled = JobTarget.update(dict.fromkeys(map(str, names), False))
    cancel = Statement(cancelled.where(among(JobTarget.target_id, "ids")))
    searches = targets.all_search_ids(database) if search_ids is None else search_ids
    database.change_in_batches(searches, cancel)
    dropped = 0
    for kind, wanted in _STILL_WANTED.items():
        unwanted = Target.kind == kind, Target.status != Status.DONE, ~wanted
        query = Target.select(Target.id).where(*unwanted)
        statement = Statement(query if search_ids is None else query.where(WITH_FOLLOW_UPS))
        delete = Statement(Target.delete().where(among(Target.id, "ids"), *unwanted))
        ids = database.column(statement, ids=list(search_ids or ()))
        dropped += sum(database.change_in_batches(ids, delete))
    return dropped


def _queue_needed(
    database: Database, job_id: int, ypids: Sequence[str], lookup: FollowUp, filters: Filter
) -> Queued:
    """Queue one kind of follow-up for those of these businesses that need it.

    A job with Overture is merged, so a listing needs no page if another listing of the same
    business has an e-mail address.
    """
    found = pending.of_some(database, ypids, lookup, filters)
    pages = [each.ypid for each in found if each.page]
    if pages and lookup is FollowUp.EMAILS and Source.OVERTURE in filters.source:
        spared = merges.merged_with_an_email(database, jobs.search_ids(database, job_id), pages)
        found = [each for each in found if each.ypid not in spared]
    queued = _queue(database, job_id, found)
    if found and lookup is FollowUp.CONTACTS:
        queued += _seek_people(database, [each.website for each in found if each.website])
    return queued


def _seek_people(database: Database, urls: Sequence[str]) -> Queued:
    """Make these visits look for a person, and repeat any that was made, or began, without that."""
    again = database.change(_VISIT_FOR_A_PERSON, urls=list(urls))
    database.change(_SEEK_PERSON, urls=list(urls))
    return Queued(websites=again)


def _queue(database: Database, job_id: int, found: Sequence[Pending]) -> Queued:
    pages = [{"path": urlsplit(page).path, "ypid": ypid} for ypid, page, _ in found if page]
    visits = [{"path": url, "host": site_of(url)} for *_, url in found if url]
    queued = Queued(
        database.change_many(_INSERT_DETAIL, pages), database.change_many(_INSERT_VISIT, visits)
    )
    if pages:
        _FOR_PAGES.begin(database, job_id, ypids=[page["ypid"] for page in pages])
    if visits:
        _FOR_VISITS.begin(database, job_id, urls=[visit["path"] for visit in visits])
    return queued
