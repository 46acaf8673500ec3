"""A row of a list: a stored business, or several listings of one."""

from collections.abc import Iterable, Sequence
from typing import Any, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from scrape_yp.leads.changes import Change
from scrape_yp.leads.company import COMPANY_FIELDS, Company, WebsiteStatus
from scrape_yp.leads.merging import ADDRESS
from scrape_yp.leads.websites import WebsiteKind

T = TypeVar("T")

_WEBSITE = (
    "website", "domain", "website_kind", "website_status", "website_builder", "website_note",
)  # fmt: skip
_OF_ALL = ("emails", "categories", "social_links", "amenities", "payment_methods", "services")
_HIGHEST = ("rating", "review_count", "years_in_business")


class Lead(Struct, frozen=True):
    company: Company
    found_by: tuple[str, ...]
    first_seen: float
    last_seen: float
    chain: bool = False
    changes: tuple[Change, ...] = ()  # oldest first
    gone_at: float | None = None
    merged_ypids: tuple[str, ...] = ()


def merged(leads: Sequence[Lead]) -> Lead:
    """One row for these listings, oldest first, with every contact of each."""
    current = sorted(leads, key=lambda lead: lead.gone_at is not None)
    gone = [lead.gone_at for lead in leads if lead.gone_at]
    return Lead(
        _as_one([lead.company for lead in current]),
        tuple(sorted(_distinct(search for lead in leads for search in lead.found_by))),
        min(lead.first_seen for lead in leads),
        max(lead.last_seen for lead in leads),
        any(lead.chain for lead in leads),
        tuple(sorted((c for lead in leads for c in lead.changes), key=lambda change: change.at)),
        max(gone) if len(gone) == len(leads) else None,
        tuple(lead.company.ypid for lead in current),
    )


def website_rank(kind: str | None, status: str | None) -> int:
    """Of several listings' websites, a merged row shows the first with the lowest."""
    if kind == WebsiteKind.OWN:
        return 2 if status in (WebsiteStatus.DEAD, WebsiteStatus.PARKED) else int(status is None)
    return 5 if kind is None else 4 if kind == WebsiteKind.DIRECTORY else 3


def _as_one(listings: Sequence[Company]) -> Company:
    def given(name: str) -> list[Any]:
        return [value for each in listings if (value := getattr(each, name)) not in (None, ())]

    def taken(names: Iterable[str], listing: Company) -> dict[str, Any]:
        return {name: getattr(listing, name) for name in names}

    values = {name: found[0] for name in COMPANY_FIELDS if (found := given(name))}
    values |= {name: _distinct(v for each in given(name) for v in each) for name in _OF_ALL}
    values |= {name: max(given(name), default=None) for name in _HIGHEST}
    values |= taken(ADDRESS, min(listings, key=lambda each: (not each.street, not each.city)))
    values |= taken(["phone_extension"], min(listings, key=lambda each: not each.phone))
    best = min(listings, key=lambda each: website_rank(each.website_kind, each.website_status))
    one = Company(**values | taken(_WEBSITE, best))
    phones = (phone for each in listings for phone in (each.phone, *each.extra_phones, each.fax))
    other_sites = (
        each.website
        for each in listings
        if each.website != one.website and not (each.domain and each.domain == one.domain)
    )
    return replace(
        one,
        extra_phones=_distinct(phone for phone in phones if phone not in (one.phone, one.fax)),
        social_links=_distinct((*one.social_links, *other_sites)),
    )


def _distinct(values: Iterable[T | None]) -> tuple[T, ...]:
    return tuple(dict.fromkeys(filter(None, values)))
