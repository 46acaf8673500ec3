"""What is known of each row of a user's own list, judged as a business's website would be."""

import itertools
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from msgspec.structs import replace

from scrape_yp.db.businesses import mail_domains, websites
from scrape_yp.db.engine.connection import Database
from scrape_yp.db.jobs.pending import LONGEST_URL
from scrape_yp.db.lists import opt_outs
from scrape_yp.export import rows
from scrape_yp.leads import changes
from scrape_yp.leads.changes import Entry
from scrape_yp.leads.company import Company, Finding, WebsiteStatus
from scrape_yp.leads.contact_lists import Contacts
from scrape_yp.leads.lead import Lead, as_checked
from scrape_yp.leads.mailing import domain_of
from scrape_yp.leads.websites import kind_of, own_domain
from scrape_yp.sheets.own_list import OwnList, Prospect
from scrape_yp.words import counted

_AT_ONCE = 1000

FOUND, OPTED_OUT = "e-mail address found", "opted out"
_BY_STATUS: dict[str | None, str] = {
    None: "not visited yet",
    WebsiteStatus.LIVE: "no e-mail address on the website",
    WebsiteStatus.PARKED: "the website is parked or for sale",
    WebsiteStatus.DEAD: "the website does not work",
    WebsiteStatus.REFUSED: "the website could not be read",
}
HEADINGS = (
    "result", "email", "emails", "email_type", "email_status", "dead_emails", "email_note",
    "email_source", "contact_name", "contact_title", "contact_email", "extra_phones",
    "social_links", "contact_form", "website_status", "website_note",
)  # fmt: skip


@dataclass(frozen=True, slots=True)
class _Known:
    result: str  # what happened to the row's website
    lead: Lead | None = None  # None if the row has no website to visit


class Findings:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._results = Counter[str]()

    def websites_of(self, own: OwnList) -> list[str]:
        """The websites to visit, without repeats."""
        leads = (known.lead for known in self._known(own) if known.lead)
        return list(dict.fromkeys(lead.company.website or "" for lead in leads))

    def emails_of(self, own: OwnList) -> Iterator[str]:
        return (e for known in self._known(own) if known.lead for e in known.lead.company.emails)

    def cells_in_order(self, own: OwnList) -> Callable[[Prospect], Sequence[str | None]]:
        """A function to call once for each row. It counts toward the `summary`."""
        each, positions = self._known(own), list(map(rows.COLUMNS.index, HEADINGS[1:]))

        def cells(_: Prospect) -> Sequence[str | None]:
            known = next(each)
            self._results[known.result] += 1
            values = rows.cells(known.lead) if known.lead else [None] * len(rows.COLUMNS)
            return [known.result, *(str(values[n]) if values[n] else None for n in positions)]

        return cells

    def summary(self) -> Iterator[str]:
        yield f"Of {counted(self._results.total(), 'row')}:"
        for result in sorted(self._results, key=lambda r: (r != FOUND, -self._results[r])):
            yield f"  {self._results[result]:>7,}  {result}"

    def _known(self, own: OwnList) -> Iterator[_Known]:
        database, prospects = self._database, own.prospects()
        while some := list(itertools.islice(prospects, _AT_ONCE)):
            found = websites.findings(database, {each.website for each in some if each.website})
            entries = [_entry(each, found.get(each.website or "")) for each in some]
            barred = opt_outs.among_unlisted(database, map(_with_own_contacts, some, entries))
            domains = {domain_of(email) for entry in entries for email in entry.company.emails}
            statuses = mail_domains.statuses(database, domains)
            for number, (prospect, entry) in enumerate(zip(some, entries, strict=True)):
                if number in barred:
                    yield _Known(OPTED_OUT)
                elif why := _why_not_visited(prospect, entry.company):
                    yield _Known(why)
                else:
                    lead = as_checked(Lead(entry.company, (), 0, 0), statuses)
                    source = entry.email_sources.get(lead.email or "")
                    lead = replace(lead, company=replace(lead.company, email_source=source))
                    yield _Known(
                        FOUND if lead.email else _BY_STATUS[lead.company.website_status], lead
                    )


def _entry(prospect: Prospect, finding: Finding | None) -> Entry:
    link = prospect.website
    entry = Entry(
        Company(
            "", prospect.name or "", prospect.phone, prospect.street, website=link,
            domain=own_domain(link), website_kind=kind_of(link),
        )
    )  # fmt: skip
    return changes.after_visit(entry, finding) if finding else entry


def _with_own_contacts(prospect: Prospect, entry: Entry) -> Entry:
    """The entry, plus the contacts in any cell of the user's row, for matching opt-outs."""
    contacts = Contacts()
    contacts.read(prospect.text)
    return replace(entry, other_contacts=(*entry.other_contacts, *contacts))


def _why_not_visited(prospect: Prospect, company: Company) -> str | None:
    if not company.website:
        return "not a web address" if prospect.given.strip() else "no website given"
    if not company.has_own_website:
        return "not visited: it is a page on a social, booking or directory site"
    return "not visited: the link is too long" if len(company.website) > LONGEST_URL else None
