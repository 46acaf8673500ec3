"""Reading one page of a business's own website."""

from collections.abc import Mapping
from dataclasses import dataclass

from scrape_yp.leads.company import WebsiteStatus
from scrape_yp.sources.website.builders import builder_of
from scrape_yp.sources.website.document import parse
from scrape_yp.sources.website.emails import Mailbox, own_emails
from scrape_yp.sources.website.forms import has_contact_form
from scrape_yp.sources.website.identity import text_of, title_of
from scrape_yp.sources.website.navigation import forward, next_pages
from scrape_yp.sources.website.phones import own_phones
from scrape_yp.sources.website.profiles import own_profiles
from scrape_yp.sources.website.status import (
    is_error,
    is_not_found,
    is_not_ready,
    is_parked,
    is_refusal,
    is_unfinished,
)


@dataclass(frozen=True, slots=True)
class WebPage:
    """Only a live page has more than its URL and status. Lists are best first."""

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

    @property
    def emails(self) -> tuple[str, ...]:
        return tuple(mailbox.address for mailbox in self.mailboxes)


def read_page(body: bytes, url: str, headers: Mapping[str, str] | None = None) -> WebPage:
    """What the page at `url` says. Any bytes will do. A saved page has no `headers`."""
    headers = headers or {}
    page = parse(body, url, headers.get("content-type"))
    if is_refusal(page):
        return WebPage(url, WebsiteStatus.REFUSED)
    if is_parked(page):
        return WebPage(url, WebsiteStatus.PARKED)
    emails, phones, onward = own_emails(page), own_phones(page), next_pages(page)
    if not (emails or phones or onward) and is_unfinished(page):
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
        title=title_of(page),
        text=text_of(page),
        is_not_found=is_not_found(page),
        is_error=not emails and is_error(page),
        is_not_ready=not emails and is_not_ready(page),
    )
