"""A `Filter` in SQL, as far as one row can answer it, with the words for those that it stops."""

from collections.abc import Iterator, Sequence
from enum import Enum, auto
from typing import Any

from msgspec import Struct
from peewee import fn

from scrape_yp.db.businesses import new_and_gone
from scrape_yp.db.engine.dialect import among, one_of
from scrape_yp.db.lists import in_area, text_search
from scrape_yp.db.models import CompanyRow, Sighting, Target
from scrape_yp.db.records import GIVEN_UP, Kind
from scrape_yp.leads.company import OVERTURE, SOURCE_NAMES, YELLOWPAGES
from scrape_yp.leads.filters import NO_WEBSITE, Filter
from scrape_yp.leads.websites import WebsiteKind
from scrape_yp.words import counted, moment

FOUND_BY_SEARCHES = Sighting.select(Sighting.ypid).where(among(Sighting.target_id, "ids"))
IN_SEARCHES = CompanyRow.ypid.in_(FOUND_BY_SEARCHES)
HAS_OWN_WEBSITE = fn.COALESCE(CompanyRow.website_kind, "") == WebsiteKind.OWN

_HAS_EMAIL, _HAS_PHONE = CompanyRow.email.is_null(False), CompanyRow.phone.is_null(False)
HAS_WEBSITE = CompanyRow.website.is_null(False) & (
    fn.COALESCE(CompanyRow.website_kind, "") != WebsiteKind.DIRECTORY
)
UNVISITED = HAS_OWN_WEBSITE & CompanyRow.website_status.is_null()
_PAGE_FAILED = Target.select(Target.ypid).where(
    Target.status.in_(GIVEN_UP), Target.kind == Kind.DETAIL
)
IS_OVERTURES = fn.SUBSTR(CompanyRow.ypid, 1, len(OVERTURE) + 1) == f"{OVERTURE}:"
_FROM = {OVERTURE: IS_OVERTURES, YELLOWPAGES: ~IS_OVERTURES}
_PAGE_UNREAD = CompanyRow.detailed_at.is_null() & ~IS_OVERTURES
_UNEXPLORED = (_PAGE_UNREAD & CompanyRow.ypid.not_in(_PAGE_FAILED)) | UNVISITED


class Judge(Enum):
    """Which of a merged business's listings have to pass."""

    ANY = auto()
    ALL = auto()
    WEBSITE = auto()  # the one whose website its row shows


class Doubt(Struct, frozen=True):
    """Businesses that might pass after a crawl with the option `look_up`."""

    condition: Any
    look_up: str


class Reason(Struct, frozen=True):
    """Why businesses are left out, in the words that follow their number."""

    singular: str
    plural: str

    @classmethod
    def being(cls, what: str) -> "Reason":
        return cls(f"is {what}", f"are {what}")

    @classmethod
    def having(cls, what: str) -> "Reason":
        return cls(f"has {what}", f"have {what}")


class Condition(Struct, frozen=True):
    reason: Reason
    sql: Any = None  # None where Python decides
    judge: Judge = Judge.ANY
    doubt: Doubt | None = None


_LOOKING = Doubt(_UNEXPLORED, "emails")


def of_cards(filters: Filter) -> Iterator[Condition]:
    row = CompanyRow
    if len(filters.source) == 1:
        (source,) = filters.source
        yield Condition(Reason.being(f"not from {SOURCE_NAMES[source]}"), _FROM[source])
    if area := filters.area:
        yield Condition(Reason.being(f"not {area.name}"), in_area.is_in(area))
    if area := filters.located_in:
        yield Condition(Reason.being(f"not {area.name}"), in_area.is_located_in(area))
    if words := filters.search:
        yield Condition(
            Reason.having(f'no "{words}"'), text_search.all_of(words, dict(filters.synonyms))
        )
    if filters.also:
        yield from of_cards(filters.also)
    if filters.gone is True:
        reason = "still listed" if filters.job else "not known to be gone"
        yield Condition(Reason.being(reason), new_and_gone.is_gone(filters.job), Judge.ALL)
        if filters.job:  # its other listings may have gone long before
            yield Condition(
                Reason("was gone already", "were gone already"), new_and_gone.has_gone(filters.job)
            )
    if not filters.gone:
        yield Condition(Reason.being("gone"), ~new_and_gone.is_gone(filters.job))
    if filters.job and filters.new:
        yield Condition(
            Reason.being("not new to this job"), new_and_gone.is_new(filters.job), Judge.ALL
        )
    if filters.job and filters.changed:
        reason = "not changed since this job's previous reading"
        yield Condition(Reason.having(reason), new_and_gone.has_changed(filters.job))
    if (since := filters.new_since) is not None:
        yield Condition(
            Reason.being(f"not new since {moment(since)}"), row.first_seen >= since, Judge.ALL
        )
    if (since := filters.changed_since) is not None:
        yield Condition(
            Reason.having(f"not changed since {moment(since)}"), row.changed_at >= since
        )
    if (since := filters.seen_since) is not None:
        yield Condition(Reason.having("not been seen in this refresh"), row.last_seen >= since)
    if filters.has_phone:
        yield Condition(Reason.having("no phone"), _HAS_PHONE)
    if filters.has_street:
        yield Condition(Reason.having("no street address"), row.street.is_null(False))
    if years := filters.min_years:
        reason = f"not known to have {counted(years, 'year')} in business"
        yield Condition(Reason.being(reason), row.years_in_business >= years)
    if rating := filters.min_rating:
        yield Condition(Reason.having(f"no rating of {rating:g} or more"), row.rating >= rating)
    if reviews := filters.min_reviews:
        yield Condition(
            Reason.having(f"under {counted(reviews, 'review')}"), row.review_count >= reviews
        )
    if least := filters.min_confidence:
        is_sure = (row.confidence >= least) | ~IS_OVERTURES
        yield Condition(Reason.having(f"no confidence of {least:g} or more"), is_sure)
    if filters.has_website:
        yield Condition(Reason.having("no website"), HAS_WEBSITE)
    if filters.has_website is False:
        yield Condition(Reason.having("a website"), ~HAS_WEBSITE, Judge.ALL)


def of_follow_ups(filters: Filter) -> Iterator[Condition]:
    """The conditions that a page or a visit can change.

    They come last, so that a `Doubt` counts no business that would be left out anyway.
    """
    if filters.also:
        yield from of_follow_ups(filters.also)
    if wanted := filters.website_is:
        kind = fn.COALESCE(CompanyRow.website_kind, NO_WEBSITE)
        fits = kind.in_(wanted) | fn.COALESCE(CompanyRow.website_status, "").in_(wanted)
        doubt = Doubt(UNVISITED, "websites") if goes_by_visits(filters) else None
        yield Condition(Reason.having("another kind of website"), fits, Judge.WEBSITE, doubt)
    if filters.has_contact:
        yield Condition(
            Reason.having("no phone or e-mail address"), _HAS_PHONE | _HAS_EMAIL, doubt=_LOOKING
        )
    if filters.has_email or filters.mailable:
        yield Condition(Reason.having("no e-mail address"), _HAS_EMAIL, doubt=_LOOKING)


def of_dead_domains(unmailable: Sequence[int]) -> Condition:
    has_another = _HAS_EMAIL & ~one_of(CompanyRow.id, unmailable)
    return Condition(Reason.having("no e-mail address that can take mail"), has_another)


def goes_by_visits(filters: Filter) -> bool:
    return bool(set(filters.website_is) - {*WebsiteKind, NO_WEBSITE})
