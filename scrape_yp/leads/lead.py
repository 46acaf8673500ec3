"""A row of a list: a stored business, or several listings of one."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Annotated, Any

from msgspec import Struct
from msgspec.structs import replace

from scrape_yp.leads import mailing
from scrape_yp.leads.changes import Change, is_blank
from scrape_yp.leads.columns import Column, Kind, Merged, declared, in_order
from scrape_yp.leads.company import (
    COMPANY_COLUMNS,
    Company,
    Text,
    Texts,
    WebsiteStatus,
    source_of,
    unique,
)
from scrape_yp.leads.websites import WebsiteKind
from scrape_yp.places import zips
from scrape_yp.places.areas import Point, miles_between

_WIDEST_ZIP = 15  # miles. A position farther than this from the middle of its ZIP is a mistake


class Lead(Struct, frozen=True):
    """Each field but the first is a column of the export, and so is each property."""

    company: Company
    found_by: Annotated[Texts, Column(width=36, after="yp_url")]
    first_seen: Annotated[float, Column(Kind.TIME, width=18, after="found_by")]
    last_seen: Annotated[float, Column(Kind.TIME, width=18, after="first_seen")]
    chain: bool = False
    changes: Annotated[tuple[Change, ...], Column(width=70)] = ()  # oldest first
    gone_at: Annotated[float | None, Column(Kind.TIME, width=18)] = None
    merged_ypids: Texts = ()
    miles: float | None = None
    value_sources: Annotated[Texts, Column(width=36, after="sources")] = ()
    email_status: Annotated[Text, Column(width=14, after="value_sources")] = None
    dead_emails: Annotated[Texts, Column(width=36, after="email_note")] = ()  # among `emails`

    @property
    def sources(self) -> Annotated[Texts, Column(width=22, after="miles")]:
        ypids = self.merged_ypids
        return unique(map(source_of, ypids)) if ypids else (self.company.source,)

    @property
    def email(self) -> Annotated[Text, Column(width=36, after="phone")]:
        return self.company.email

    @property
    def email_type(self) -> Annotated[Text, Column(after="email_status")]:
        return self.email and mailing.type_of(self.email, self.company)

    @property
    def email_note(self) -> Annotated[Text, Column(width=36, after="email_type")]:
        return self.email and mailing.typo_note(self.email, self.company)

    @property
    def contact_name(self) -> Annotated[Text, Column(width=22, after="dead_emails")]:
        names = self.company.contact_first_name, self.company.contact_last_name
        return " ".join(filter(None, names)) or None

    @property
    def county(self) -> Annotated[Text, Column(width=18, after="phone_extension")]:
        return zips.county_of(self.company.zip)

    @property
    def changed_at(self) -> Annotated[float | None, Column(Kind.TIME, width=18, after="changes")]:
        return self.changes[-1].at if self.changes else None


_DECLARED = COMPANY_COLUMNS | declared(Lead)
LEAD_COLUMNS = {name: _DECLARED[name] for name in in_order(_DECLARED) if name != "company"}


def merged(leads: Sequence[Lead]) -> Lead:
    """One row for these listings, oldest first, with every contact of each."""
    current = sorted(leads, key=lambda lead: lead.gone_at is not None)
    gone = [lead.gone_at for lead in leads if lead.gone_at]
    one = as_one(listings := [lead.company for lead in current])
    return Lead(
        one,
        tuple(sorted(unique(search for lead in leads for search in lead.found_by))),
        min(lead.first_seen for lead in leads),
        max(lead.last_seen for lead in leads),
        any(lead.chain for lead in leads),
        tuple(sorted((c for lead in leads for c in lead.changes), key=lambda change: change.at)),
        max(gone) if len(gone) == len(leads) else None,
        tuple(each.ypid for each in listings),
        value_sources=tuple(_value_sources(one, listings)),
    )


def _value_sources(one: Company, listings: Sequence[Company]) -> Iterator[str]:
    """For a row merged from several sources, which of them gave each of its main values."""
    if len({each.source for each in listings}) == 1:
        return
    for name in ("name", "phone", "email", "website", "street", "rating"):
        if value := getattr(one, name):
            having = (each for each in listings if getattr(each, name) == value)
            sources = (
                "website" if name == "email" and it.email_source != it.listed_at else it.source
                for it in having
            )
            yield f"{name}: {' and '.join(unique(sources))}"


def as_checked(lead: Lead, statuses: Mapping[str, str]) -> Lead:
    """The lead with the DNS results for its e-mail domains. The caller must set `email_source`."""
    emails = mailing.living_first(lead.company.emails, statuses)
    found = [statuses.get(mailing.domain_of(email)) for email in emails]
    if not any(found):
        return lead
    dead = tuple(e for e, it in zip(emails, found, strict=True) if it == mailing.EmailStatus.DEAD)
    own = None if lead.company.contact_email in dead else lead.company.contact_email
    company = replace(lead.company, emails=emails, contact_email=own)
    return replace(lead, company=company, email_status=found[0], dead_emails=dead)


def miles_from(centre: Point | None, company: Company) -> float | None:
    """Miles in a straight line to the business's position, or else to the middle of its ZIP."""
    if centre is None:
        return None
    entry = zips.of_code(company.zip)
    here = (entry.latitude, entry.longitude) if entry and entry.latitude else None
    if company.latitude is not None and company.longitude is not None:
        own = company.latitude, company.longitude
        here = own if here is None or miles_between(own, here) < _WIDEST_ZIP else here
    return None if here is None else round(miles_between(here, centre), 1)


def website_rank(kind: str | None, status: str | None) -> int:
    """How good a website is, from 0 for the best. A merged row shows its best listing's website."""
    if kind == WebsiteKind.OWN:
        return 2 if status in (WebsiteStatus.DEAD, WebsiteStatus.PARKED) else int(status is None)
    return 5 if kind is None else 4 if kind == WebsiteKind.DIRECTORY else 3


def as_one(listings: Sequence[Company]) -> Company:
    """Merge listings into one business.

    Where their values differ, the first listing's come first.
    """
    addressed = min(listings, key=lambda each: (not each.street, not each.city))
    linked = min(listings, key=lambda each: website_rank(each.website_kind, each.website_status))

    def value(name: str, column: Column) -> Any:
        deciding = column.goes_with or name
        if column.merged is Merged.ADDRESS or deciding == "website":
            return getattr(linked if deciding == "website" else addressed, name)
        given = [getattr(each, name) for each in listings if not is_blank(getattr(each, deciding))]
        if column.merged is Merged.ALL:
            return unique(item for items in given for item in items)
        if not given:
            return getattr(listings[0], name)
        return max(given) if column.merged is Merged.HIGHEST else given[0]

    one = Company(*(value(name, column) for name, column in COMPANY_COLUMNS.items()))
    phones = (phone for each in listings for phone in (each.phone, *each.extra_phones, each.fax))
    other_sites = (
        each.website
        for each in listings
        if each.website != one.website and not (each.domain and each.domain == one.domain)
    )
    return replace(
        one,
        extra_phones=unique(phone for phone in phones if phone not in (one.phone, one.fax)),
        social_links=unique((*one.social_links, *other_sites)),
    )
