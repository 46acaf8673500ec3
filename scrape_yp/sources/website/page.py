"""Reading one page of a business's own website."""

from collections.abc import Mapping
from dataclasses import dataclass

from scrape_yp.leads.company import WebsiteStatus
from scrape_yp.sources.website import status
from scrape_yp.sources.website.builders import builder_of
from scrape_yp.sources.website.document import Document, attribute, parse
from scrape_yp.sources.website.emails import Mailbox, own_emails
from scrape_yp.sources.website.forms import has_contact_form
from scrape_yp.sources.website.navigation import forward, next_pages, people_pages
from scrape_yp.sources.website.people import People, people_of
from scrape_yp.sources.website.phones import own_phones
from scrape_yp.sources.website.profiles import own_profiles

_MOST_LINES = 300  # from each end of the page, which is where a site names itself
_LONGEST_LINE = 300
_MOST_NAMES = 3
_SITE_NAME = 'meta[property="og:site_name"], meta[name="application-name"]'
_LOGO = "img[class*=logo i], img[src*=logo i], img[alt*=logo i]"


@dataclass(frozen=True, slots=True)
class WebPage:
    """What one page shows.

    Only a live page has more than a URL and a status. Lists are best first.
    """

    url: str
    status: WebsiteStatus
    mailboxes: tuple[Mailbox, ...] = ()
    phones: tuple[str, ...] = ()
    social_links: tuple[str, ...] = ()
    contact_form: str | None = None  # this page's URL, if it holds one
    builder: str | None = None
    next_pages: tuple[str, ...] = ()
    forwards_to: str | None = None
    title: str = ""  # see `PageText`
    text: str = ""
    is_not_found: bool = False
    is_error: bool = False
    is_not_ready: bool = False
    people: People | None = None  # this and `people_pages` are set only with `with_people`
    people_pages: tuple[str, ...] = ()

    @property
    def emails(self) -> tuple[str, ...]:
        return tuple(mailbox.address for mailbox in self.mailboxes)


def read_page(
    body: bytes, url: str, headers: Mapping[str, str] | None = None, *, with_people: bool = False
) -> WebPage:
    """Parse the page at `url`. `body` may be any bytes. A saved page has no `headers`."""
    headers = headers or {}
    page = parse(body, url, headers.get("content-type"))
    if status.is_refusal(page):
        return WebPage(url, WebsiteStatus.REFUSED)
    if status.is_parked(page):
        return WebPage(url, WebsiteStatus.PARKED)
    emails, phones, onward = own_emails(page), own_phones(page), next_pages(page)
    if not (emails or phones or onward) and status.is_unfinished(page):
        return WebPage(url, WebsiteStatus.PARKED)
    return WebPage(
        url,
        WebsiteStatus.LIVE,
        mailboxes=tuple(emails),
        phones=phones,
        social_links=own_profiles(page),
        contact_form=url if has_contact_form(page) else None,
        builder=builder_of(page),
        next_pages=onward,
        forwards_to=None if emails else forward(page, headers.get("refresh", "")),
        title=_title_of(page),
        text=_text_of(page),
        is_not_found=status.is_not_found(page),
        is_error=not emails and status.is_error(page),
        is_not_ready=not emails and status.is_not_ready(page),
        people=people_of(page) if with_people else None,
        people_pages=people_pages(page) if with_people else (),
    )


def _title_of(page: Document) -> str:
    """Each name that the page gives itself, on a line of its own."""
    names = [
        page.title,
        attribute(node, "content") if (node := page.tree.css_first(_SITE_NAME)) else "",
        node.text(separator=" ") if (node := page.tree.css_first("h1")) else "",
        attribute(node, "alt") if (node := page.tree.css_first(_LOGO)) else "",
        *page.described.names[:_MOST_NAMES],
    ]
    return _joined([" ".join(name.split()) for name in names])


def _text_of(page: Document) -> str:
    """The text that can show whose page this is, for comparing it with a listing."""
    lines = page.lines[:_MOST_LINES] + page.lines[_MOST_LINES:][-_MOST_LINES:]
    return _joined([*(line.text for line in lines), *page.described.streets[:_MOST_LINES]])


def _joined(lines: list[str]) -> str:
    return "\n".join([line[:_LONGEST_LINE] for line in lines if line])
