"""What a stored business becomes when it is seen again, or its website is visited."""

from collections.abc import Iterable

from msgspec.structs import asdict, astuple, replace

from scrape_yp.leads.chains import is_chain
from scrape_yp.leads.columns import Merged, Page
from scrape_yp.leads.company import (
    COMPANY_COLUMNS,
    Address,
    Company,
    Finding,
    Person,
    fields_where,
    unique,
    with_companions,
)
from scrape_yp.leads.websites import WebsiteKind
from scrape_yp.words import slug

ADDRESS = fields_where(lambda column: column.merged is Merged.ADDRESS)
_FROM_VISITS = {name: each.from_visit for name, each in COMPANY_COLUMNS.items() if each.from_visit}
UNVISITED = dict.fromkeys(_FROM_VISITS)
NOBODY = dict.fromkeys(with_companions("contact_last_name"))
_PHONE, _WEBSITE = with_companions("phone"), with_companions("website")
_PARTLY_ON_CARDS = fields_where(lambda column: Page.PART_OF_CARD in column.on)


def merge(stored: Company, seen: Company, *, card_after_details: bool) -> Company:
    """`stored`, updated from `seen`: a new value replaces the old, and a blank does not.

    Values that belong together change together, or a row would mix the old with the new. Neither
    argument may hold anything that came from the business's website.
    """
    if seen == stored:
        return stored
    pairs = zip(astuple(stored), astuple(seen), strict=True)
    merged = Company(*[old if new is None or new == () else new for old, new in pairs])
    if _has_moved(stored, seen):
        merged = taking(merged, ADDRESS, seen)
    # A page that the directory made does not replace a real website.
    is_a_stand_in = seen.website_kind == WebsiteKind.DIRECTORY != stored.website_kind
    linked = stored if not seen.website or (is_a_stand_in and stored.website) else seen
    merged = taking(merged, _WEBSITE, linked)
    if merged.emails:
        merged = replace(merged, email_source=merged.listed_at)
    if seen.phone and seen.phone != stored.phone:
        merged = taking(merged, _PHONE, seen)
    if card_after_details:  # a card shows only some of what the business's own page does
        merged = taking(merged, [n for n in _PARTLY_ON_CARDS if getattr(stored, n)], stored)
    return merged


def taking(company: Company, names: Iterable[str], other: Company) -> Company:
    """`company`, with these fields as the `other` has them."""
    return replace(company, **{name: getattr(other, name) for name in names})


def with_finding(company: Company, found: Finding) -> Company:
    """`company` with the contacts that its website gave.

    The directory's e-mail address stays first: it is the listing's own, and a site may be a
    chain's.
    """
    addresses = sorted(found.addresses, key=lambda address: -_branch_score(address, company))
    phones = (phone for phone in found.phones if phone not in (company.phone, company.fax))
    is_first = bool(addresses) and not company.emails
    return replace(
        company,
        emails=unique((*company.emails, *(each.email for each in addresses))),
        email_source=addresses[0].source if is_first else company.email_source,
        extra_phones=unique((*company.extra_phones, *phones)),
        social_links=unique((*company.social_links, *found.social_links)),
        **{name: getattr(found, field) for name, field in _FROM_VISITS.items()},
        **_contact(company, found.person),
    )


def _contact(company: Company, person: Person | None) -> dict[str, str | None]:
    """The contact columns for `person`.

    They are blank for a branch, which a brand's founder does not lead.
    """
    if person is None or company.brand or is_chain(company.name, company.state, company.domain, ()):
        return NOBODY
    return {f"contact_{name}": value for name, value in asdict(person).items()}


def without_finding(company: Company, found: Finding, page: Company) -> Company:
    """Undo `with_finding`, but keep any contact that the directory's `page` also shows."""

    def rest(name: str) -> tuple[str, ...]:
        theirs = getattr(found, "phones" if name == "extra_phones" else name)
        shown = getattr(page, name)
        return tuple(each for each in getattr(company, name) if each in shown or each not in theirs)

    emails = rest("emails")
    return replace(
        company,
        emails=emails,
        email_source=company.listed_at if emails else None,
        extra_phones=rest("extra_phones"),
        social_links=rest("social_links"),
        **UNVISITED,
        **NOBODY,
    )


def _branch_score(address: Address, company: Company) -> int:
    """How many of the branch's town, street, ZIP and phone are in or beside an e-mail address."""
    words = slug(f"{address.email.partition('@')[0]} {address.beside}").replace("-", "")
    marks = (company.city, company.street, company.zip, company.phone and company.phone[2:])
    return sum(slug(mark).replace("-", "") in words for mark in marks if mark)


def _has_moved(old: Company, new: Company) -> bool:
    """Whether a part that both street addresses give differs.

    An added suite or ZIP+4 is no move.
    """

    def differ(one: str | None, other: str | None, *, may_run_on: bool = False) -> bool:
        if not (one and other):
            return False
        length = min(len(one), len(other)) if may_run_on else None
        return one[:length].lower() != other[:length].lower()

    return (
        differ(old.city, new.city)
        or differ(old.state, new.state)
        or differ(old.zip, new.zip, may_run_on=True)
        or differ(old.street, new.street, may_run_on=True)
    )
