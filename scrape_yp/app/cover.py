"""What a client's workbook says about its list. It names no file, and nothing of another job."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date

from scrape_yp.db.engine.connection import Database
from scrape_yp.db.engine.dialect import one_of
from scrape_yp.db.jobs import deliveries
from scrape_yp.db.lists import lead_queries
from scrape_yp.db.lists.choice import Choice, choose
from scrape_yp.db.lists.filtering import FilterCheck
from scrape_yp.db.models import CompanyRow
from scrape_yp.db.reports.overview import TargetRecord
from scrape_yp.export import rows
from scrape_yp.export.cover import Cover, Update
from scrape_yp.leads import orders
from scrape_yp.leads.changes import Change
from scrape_yp.leads.filters import Filter, JobView
from scrape_yp.leads.lead import Lead
from scrape_yp.words import listed, tidy

_NAMED = 12  # trades or places
_COUNTED = {"phone": "a phone", "email": "an e-mail address", "website": "a website"}
_CONTACTS = {
    "phone": "phone", "emails": "e-mail address", "website": "website", "street": "street address",
}  # fmt: skip


def of_list(
    database: Database, searches: Sequence[TargetRecord], filters: Filter, choice: Choice
) -> Cover:
    trades = list(dict.fromkeys(search.category for search in searches))
    places = list(dict.fromkeys(search.place for search in searches))
    area = filters.area or filters.located_in

    def where(most: int) -> str:
        around = f"in and around {listed(places, most, '; ')}" if places else ""
        return area.name if area else around

    asked: dict[str, str | int] = {"Trades": listed(trades, _NAMED), "Where": where(_NAMED)}
    own = replace(filters, exclude=(), source=(), area=None, seen_since=None)
    if reasons := list(dict.fromkeys(each.reason.plural for each in FilterCheck(own).conditions)):
        asked["Left out"] = f"businesses that {listed(reasons, joint='or')}"
    counts: dict[str, str | int] = {"Made on": in_words(date.today()), "Leads": len(choice.ids)}
    for field, name in _COUNTED.items():
        counts[f"With {name}"] = lead_queries.count_with(database, choice, field)
    if read := [search.finished_at for search in searches if search.finished_at]:
        days = dict.fromkeys(_day(at) for at in (min(read), max(read)))
        asked["Searched on"] = " to ".join(days)
    from_overture, only_there = lead_queries.count_by_source(database, choice)
    origins = ["public listings on yellowpages.com"] * (only_there < len(choice.ids))
    origins += ["Overture Maps' open places"] * bool(from_overture)
    sources: dict[str, str | int] = (
        {
            "Businesses": _sentence(listed(origins)) + ", with contacts from the businesses' own "
            "websites where those were visited.",
        }
        if origins
        else {}
    )
    if choice.centre:
        sources["Miles"] = (
            "In a straight line, to the business or to the middle of its ZIP code. The positions "
            "of ZIP codes are from GeoNames (geonames.org, CC BY 4.0)."
        )
    return Cover(
        _sentence(f"{listed(trades, 3) or 'businesses'} {where(2)}"),
        {
            "This list": counts,
            "What was asked": {label: _sentence(str(it)) for label, it in asked.items() if it},
            "Sources": sources,
        },
    )


def of_delivery(
    database: Database, cover: Cover, job: JobView, name: str, number: int, so_far: int
) -> Cover:
    """`so_far` is how many leads the job's deliveries before this one had."""
    facts = {"Delivery": f"Number {number} for {name}"} | cover.sections["This list"]
    facts |= {"In earlier deliveries": so_far} if so_far else {}
    updates = _updates(database, job, number)
    return replace(cover, sections=cover.sections | {"This list": facts}, updates=updates)


def in_words(day: date) -> str:
    return f"{day:%B} {day.day}, {day.year}"


def _updates(database: Database, job: JobView, number: int) -> list[Update]:
    delivered_at, ids = deliveries.outdated(database, job, number)
    if not ids:
        return []
    these = one_of(CompanyRow.id, sorted(ids))
    live = set(choose(database, None, Filter(merge=True, job=job), these).ids)
    every = choose(database, None, Filter(merge=True, gone="too", sort=orders.NAME), these)
    dated: list[tuple[float, Update]] = []
    for id_, lead in zip(every.ids, lead_queries.stream(database, every), strict=True):
        it = lead.company
        sent = [ypid for ypid in lead.merged_ypids or [it.ypid] if ypid in delivered_at]
        if sent and id_ not in live:
            what = f"No longer listed (last seen {_day(lead.last_seen)})"
            dated.append((lead.last_seen, Update(it.name, what)))
        elif sent and (changed := _changed(database, lead, sent, delivered_at[sent[0]])):
            names = listed([name for field, name in _CONTACTS.items() if field in changed])
            now = it.phone and rows.dialled(it.phone), it.email, it.website, it.street
            at = max(changed.values())
            dated.append((at, Update(it.name, f"Changed its {names} ({_day(at)})", *now)))
    latest_first = sorted(dated, key=lambda each: -(each[0] // 86400))
    return [Update._make(map(tidy, update)) for _, update in latest_first]


def _changed(database: Database, lead: Lead, sent: Sequence[str], since: float) -> dict[str, float]:
    """The lead's contact fields that changed after `since`, each with the time of the change."""
    changes = [change for change in lead.changes if change.at > since]
    if lead.company.ypid not in sent and (was := lead_queries.one(database, sent[0])):
        # It has come back under a new id, so no change is on record.
        pairs = ((f, getattr(was.company, f), getattr(lead.company, f)) for f in _CONTACTS)
        changes += [Change(*pair, was.last_seen) for pair in pairs]
    return {c.field: c.at for c in changes if c.field in _CONTACTS and c.is_more_than_spelling}


def _day(at: float) -> str:
    return in_words(date.fromtimestamp(at))


def _sentence(text: str) -> str:
    return text[:1].upper() + text[1:].rstrip()
