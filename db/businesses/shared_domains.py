"""Finding shared domains: those on which the stored data shows unrelated businesses' pages.

These add to the built-in lists of such domains. A business on one has no `domain` of its own.
"""

from collections.abc import Sequence

from msgspec.structs import replace

from scrape_yp.db.businesses import companies
from scrape_yp.db.engine.connection import Database
from scrape_yp.db.engine.dialect import among
from scrape_yp.db.engine.statement import Parameter, Statement, columns, parameters
from scrape_yp.db.models import CompanyRow, SharedDomain
from scrape_yp.leads.changes import relisted
from scrape_yp.leads.company import Company, Listing
from scrape_yp.leads.websites import Tenant

_COMPARED = 20  # so that a chain's thousandth branch costs no more than its twentieth

_KNOWN = Statement(
    SharedDomain.select(SharedDomain.domain).where(among(SharedDomain.domain, "domains"))
)
_TENANTS = Statement(
    CompanyRow.select(*columns(CompanyRow, Tenant))
    .where(CompanyRow.domain == Parameter("domain"), CompanyRow.ypid != Parameter("ypid"))
    .limit(_COMPARED)
)
_LEARN = Statement(SharedDomain.insert(**parameters("domain")))


def settle(database: Database, listings: Sequence[Listing]) -> tuple[Sequence[Listing], list[str]]:
    """Clear any shared domain from these listings, and from stored businesses.

    Part of a checkpoint.

    Returns the listings as they are to be saved, and the ypids of the stored ones that changed.
    """
    guests = {seen.company.ypid: guest for seen in listings if (guest := _as_guest(seen.company))}
    if not guests:
        return listings, []
    domains = [guest.domain for guest in guests.values()]
    shared = among_known(database, domains)
    changed: list[str] = []
    for ypid, guest in guests.items():
        if guest.domain in shared:
            continue
        stored = map(Tenant._make, database.rows(_TENANTS, domain=guest.domain, ypid=ypid))
        others = [*guests.values(), *(tenant for tenant in stored if tenant.is_guest)]
        if any(other.domain == guest.domain and guest.is_unrelated_to(other) for other in others):
            shared.add(guest.domain)
            changed += _learn(database, guest.domain)
    return [
        replace(seen, company=_without_domain(seen.company))
        if seen.company.domain in shared
        else seen
        for seen in listings
    ], changed


def among_known(database: Database, domains: Sequence[str]) -> set[str]:
    return set(database.column(_KNOWN, domains=list(domains)))


def _learn(database: Database, domain: str) -> list[str]:
    database.change(_LEARN, domain=domain)
    guests = [entry for entry in companies.on_domain(database, domain) if _as_guest(entry.company)]
    companies.update(database, (relisted(entry, _without_domain(entry.listed)) for entry in guests))
    return [entry.company.ypid for entry in guests]


def _as_guest(company: Company) -> Tenant | None:
    if not (company.website and company.domain) or company.website.endswith(
        (f"//{company.domain}", f"//www.{company.domain}")  # as nearly all do
    ):
        return None
    tenant = Tenant(company.name, company.website, company.domain, company.phone, company.street)
    return tenant if tenant.is_guest else None


def _without_domain(company: Company) -> Company:
    guest = _as_guest(company)
    return replace(company, domain=None, website_kind=guest.kind_if_shared) if guest else company
