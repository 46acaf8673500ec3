"""Whom a file can be made for: a client who reads it, or a CRM or mailing tool that imports it.

What each CRM imports is from the vendors' help pages, and no real import was tried.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field

from msgspec.structs import replace

from scrape_yp.export import excel_limits
from scrape_yp.leads.lead import Lead
from scrape_yp.leads.mailing import EmailType
from scrape_yp.leads.updating import NOBODY
from scrape_yp.option_names import option
from scrape_yp.places.states import NAMES
from scrape_yp.words import counted, slug

Note = Callable[[str], None]

CLIENT, MAIL = "client", "mail"

_MB = 1_000_000


@dataclass(frozen=True, slots=True)
class Audience:
    name: str
    columns: str  # as for --columns
    formats: tuple[str, ...]
    most_rows: int  # in one file
    adapt: Callable[[Iterable[Lead], Note], Iterator[Lead]]  # makes its notes after the last lead
    constants: dict[str, str] = field(default_factory=dict)  # columns that are alike in every row
    longest: dict[str, int] = field(default_factory=dict)  # characters, by heading
    most_megabytes: dict[str, int] = field(default_factory=dict)  # of one file, by kind of account

    def size_notes(self, size: int) -> list[str]:
        """Notes for the user if a file of `size` bytes is too large to import."""
        return [
            f"That file has {size / _MB:,.1f} MB, and a {account} account imports at "
            f"most {most} MB a file. If yours is one, export one trade or area at a time."
            for account, most in self.most_megabytes.items()
            if size > most * _MB
        ]


def _for_a_client(leads: Iterable[Lead], note: Note) -> Iterator[Lead]:
    """Show one trade for each lead, preferably the one searched for, and fill a blank street."""
    for lead in leads:
        company, searched = lead.company, slug(" ".join(lead.found_by))
        trades = sorted(company.categories, key=lambda trade: slug(trade) not in searched)
        street = company.street or (company.service_area and f"Serves {company.service_area}")
        yield replace(lead, company=replace(company, categories=tuple(trades[:1]), street=street))


def _addressed(lead: Lead) -> Lead:
    """The lead with an e-mail address and a name that belong to the same person, for a greeting."""
    company = lead.company
    if own := company.contact_email:
        return replace(lead, company=replace(company, emails=(own,)))
    if lead.email_type is EmailType.PERSONAL:  # somebody else's
        return replace(lead, company=replace(company, **NOBODY))
    return lead


def _for_mail(leads: Iterable[Lead], note: Note) -> Iterator[Lead]:
    taken, repeated = set[str | None](), 0
    for lead in map(_addressed, leads):
        if not lead.email or lead.email in lead.dead_emails or lead.email in taken:
            repeated += 1
        else:
            taken.add(lead.email)
            yield lead
    if repeated:
        note(f"Left out: {repeated:,} more, with no usable e-mail address that no other row has.")


def _for_hubspot(leads: Iterable[Lead], note: Note) -> Iterator[Lead]:
    """HubSpot takes rows with one domain for one company, and fills a blank one from the website.

    So a row keeps the two only if the domain is its own and no earlier row has it.
    """
    domains, repeated, shared = set[str](), 0, 0
    for lead in map(_addressed, leads):
        company = lead.company
        if company.domain and company.domain not in domains:
            domains.add(company.domain)
        elif company.website:
            repeated += bool(company.domain)
            shared += not company.domain
            links = tuple(dict.fromkeys((company.website, *company.social_links)))
            company = replace(company, domain=None, website=None, social_links=links)
        yield replace(lead, company=company)
    if repeated or shared:
        note(
            "HubSpot would take rows with one domain for one company. So the domain and the "
            f"website are blank in {counted(repeated + shared, 'row')} whose domain is an earlier "
            "row's or is shared, as Facebook's is. Their links are under \"Other links\"."
            + (f" {option('unique_by', 'domain')} drops the later rows." if repeated else "")
        )


def _for_salesforce(leads: Iterable[Lead], note: Note) -> Iterator[Lead]:
    """Where its picklists are on, Salesforce takes only a state's full name, with a country."""
    names, repeated = set[str](), 0
    for lead in map(_addressed, leads):
        company = lead.company
        repeated += company.name.casefold() in names
        names.add(company.name.casefold())
        state = NAMES.get(company.state or "", company.state)
        last_name = company.contact_last_name or company.name  # a lead must have one
        yield replace(lead, company=replace(company, state=state, contact_last_name=last_name))
    if repeated:
        note(
            f"{counted(repeated, 'row has', 'rows have')} the name of an earlier row, and "
            "Salesforce's Import from File takes such rows for duplicates. To keep them all, use "
            "its Data Import Wizard."
        )


AUDIENCES = {
    CLIENT: Audience(
        "A client's list",
        "name=Business,categories=Trade,contact_name=Contact,phone=Phone,email=E-mail address,"
        "website=Website,street=Street address,city=Town,state=State,zip=ZIP,miles=Miles,"
        "rating=Stars,review_count=Reviews,years_in_business=Years open",
        ("xlsx", "csv"),
        most_rows=excel_limits.ROWS - 1,
        adapt=_for_a_client,
    ),
    "hubspot": Audience(
        "A file for HubSpot",
        "name=Company name,domain=Company domain name,phone=Phone number,email=Email,"
        "street=Street address,city=City,state=State/Region,zip=Postal code,website=Website URL,"
        "description=Description,categories=Trade,social_links=Other links,"
        "contact_first_name=First name,contact_last_name=Last name,contact_title=Job title",
        ("xlsx", "csv"),
        most_rows=excel_limits.ROWS - 1,
        adapt=_for_hubspot,
        most_megabytes={"free HubSpot": 20, "paid HubSpot": 512},
    ),
    "salesforce": Audience(
        "A file for Salesforce",
        "name=Company,phone=Phone,email=Email,street=Street,city=City,state=State/Province,"
        "zip=Postal Code,website=Website,description=Description,contact_last_name=Last Name,"
        "contact_first_name=First Name,contact_title=Title",
        ("csv",),
        most_rows=50_000,
        adapt=_for_salesforce,
        constants={"Country": "United States"},
        longest={"Last Name": 80, "First Name": 40},
    ),
    MAIL: Audience(
        "A file for a mailing",
        "email=Email,contact_first_name=First name,contact_last_name=Last name,name=Company,"
        "website=Website,city=Town",
        ("csv",),
        most_rows=excel_limits.ROWS - 1,
        adapt=_for_mail,
    ),
}
