"""The decisions of a visit: what a response means, which page is next, and the final result."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from http import HTTPStatus
from urllib.parse import urljoin, urlsplit

from scrape_yp.leads.cleaning import canonical_url
from scrape_yp.leads.company import Address, Finding, PageText, WebsiteStatus, unique
from scrape_yp.leads.websites import WebsiteKind, kind_of, own_domain, platform_of, site_of
from scrape_yp.resilience.classifier import ORIGIN_DOWN
from scrape_yp.sources.website.page import WebPage
from scrape_yp.sources.website.people import is_settled, leader_of
from scrape_yp.words import duration

MORE_PAGES = 3  # after the listed one

# Below 500, only these mean the same for every visitor. Firewalls use the rest to keep robots out.
_NO_SUCH_PAGE = (402, 404, 409, 410, 421)
_MISSING_PAGE = PageText("", is_real=False)


class Trouble(Enum):
    SILENCE = auto()  # no answer, which may be our own connection's fault
    FAULT = auto()  # a server error, or a page that broke off
    MISSING = auto()
    SLOW_DOWN = auto()
    BLOCK = auto()
    NOT_FOR_US = auto()  # this one page is not to be read


class Setback(Exception):
    """A page could not be read. If it was the listed page, `finding` is the visit's result."""

    def __init__(
        self, trouble: Trouble, status: WebsiteStatus, note: str | None, *profiles: str
    ) -> None:
        self.trouble = trouble
        self.finding = Finding(status, note, social_links=profiles)

    @property
    def ends_the_visit(self) -> bool:
        return self.trouble in (Trouble.SILENCE, Trouble.SLOW_DOWN, Trouble.BLOCK)


@dataclass(frozen=True, slots=True)
class Result:
    finding: Finding  # what is stored, if this try is the last
    may_pass: bool = False  # another try could do better
    was_silent: bool = False


def unanswered(why: str) -> Setback:
    return Setback(Trouble.SILENCE, WebsiteStatus.DEAD, why)


def unreadable(why: str) -> Setback:
    """We cannot read the site, though browsers may show it. Our own network may be the cause."""
    return Setback(Trouble.SILENCE, WebsiteStatus.REFUSED, why)


def declined(why: str) -> Setback:
    """We chose not to read the page, because of robots.txt or one of our own rules."""
    return Setback(Trouble.NOT_FOR_US, WebsiteStatus.REFUSED, why)


def asked_to_wait(seconds: float) -> Setback:
    note = f"the site asked for a wait of {duration(seconds)}"
    return Setback(Trouble.BLOCK, WebsiteStatus.REFUSED, note)


def leads_nowhere(why: str) -> Setback:
    return Setback(Trouble.MISSING, WebsiteStatus.DEAD, why)


def check_answer(status: int, page: WebPage | None, *, proxied: bool) -> WebPage:
    """Return the page if it is the business's, or raise `Setback`. `page` is None if not HTML."""
    seems, answer = page and page.status, f"HTTP {status}"
    if status == HTTPStatus.TOO_MANY_REQUESTS:
        raise Setback(Trouble.SLOW_DOWN, WebsiteStatus.REFUSED, "the site asked us to slow down")
    if seems == WebsiteStatus.REFUSED and status not in ORIGIN_DOWN:
        note = f"the site sent a challenge or denial page ({answer})"
        raise Setback(Trouble.BLOCK, WebsiteStatus.REFUSED, note)
    is_down = status // 100 == 5 or status == HTTPStatus.REQUEST_TIMEOUT
    if seems == WebsiteStatus.PARKED:
        raise Setback(Trouble.FAULT if is_down else Trouble.NOT_FOR_US, WebsiteStatus.PARKED, None)
    if proxied and (is_down or status == HTTPStatus.PROXY_AUTHENTICATION_REQUIRED):
        raise unanswered(f"the site or the proxy gave {answer}")
    if status >= 400 and not is_down and status not in _NO_SUCH_PAGE:
        raise Setback(Trouble.BLOCK, WebsiteStatus.REFUSED, f"the site refused us ({answer})")
    if status // 100 != 2 and not (status // 100 == 3 and page and page.forwards_to):
        trouble = Trouble.FAULT if is_down else Trouble.MISSING
        if page and _looks_like_a_working_home_page(page):
            note = f"the site gave {answer}, but with a page that browsers may show as usual"
            raise Setback(trouble, WebsiteStatus.REFUSED, note)
        raise Setback(trouble, WebsiteStatus.DEAD, f"the site gave {answer}")
    if page is None:
        raise Setback(Trouble.NOT_FOR_US, WebsiteStatus.LIVE, "the page is not HTML")
    if page.is_not_found and not (page.forwards_to or _looks_like_a_working_home_page(page)):
        raise leads_nowhere("the site says that the page is not found")
    if page.is_error and not (page.phones or page.next_pages or page.forwards_to):
        raise Setback(Trouble.FAULT, WebsiteStatus.DEAD, "the site shows only an error message")
    return page


def fault_of(page: WebPage) -> str | None:
    """Why a page that has arrived whole may still not be the one that the site usually shows."""
    if page.is_error:
        return "the page shows an error message"
    is_bare = not (page.phones or page.next_pages or page.contact_form)
    return "the page is empty, or needs a script" if page.is_not_ready and is_bare else None


def _looks_like_a_working_home_page(page: WebPage) -> bool:
    """Visitors never see the HTTP status, so a working site may send a wrong one for years."""
    return urlsplit(page.url).path == "/" and bool(page.next_pages and (page.emails or page.phones))


def without_rules(setback: Setback, status: int) -> Setback:
    """The setback for a server error from robots.txt, when the site itself may well be working."""
    if setback.finding.status != WebsiteStatus.DEAD or status in ORIGIN_DOWN:
        return setback
    note = f"its robots.txt gave HTTP {status}, so no page may be asked for"
    return Setback(setback.trouble, WebsiteStatus.REFUSED, note)


def check_move(url: str, home: str | None) -> None:
    """Raise `Setback` unless a redirect to `url` may be followed.

    The listed page may move to any site that is a business's own. Later pages must stay on `home`.
    """
    if home and site_of(url) != site_of(home):
        raise declined("it leads to another site")
    if (kind := kind_of(url)) is not WebsiteKind.OWN:
        profiles = filter(None, [canonical_url(url)] if kind is WebsiteKind.SOCIAL else [])
        note = f"it forwards to {platform_of(url)}"
        raise Setback(Trouble.NOT_FOR_US, WebsiteStatus.LIVE, note, *profiles)


def other_spelling(listed: str, *, is_unknown_host: bool) -> str | None:
    """The URL that a browser would try next: with www. if DNS lacks the host, or else https."""
    url = urlsplit(listed)
    if is_unknown_host:
        is_bare_domain = url.hostname == own_domain(listed)
        return url._replace(netloc=f"www.{url.netloc}").geturl() if is_bare_domain else None
    return url._replace(scheme="https").geturl() if url.scheme == "http" and not url.port else None


def stand_in_for(listed: str, setback: Setback) -> str | None:
    """The home page to try when the listed page is missing. It must prove to be the business's."""
    home = urljoin(listed, "/")
    is_gone = setback.trouble is Trouble.MISSING and home.rstrip("/") != listed
    return home if is_gone and own_domain(listed) else None


def next_page(
    pages: Sequence[WebPage], tried: Collection[str], *, wants_person: bool = False
) -> str | None:
    """The next URL to read, or None once we have a good e-mail address and any wanted person."""
    known = {*tried, *(page.url for page in pages)}
    read = pages if wants_person else pages[-1:]
    has_address = any(not mailbox.is_second_best for page in read for mailbox in page.mailboxes)
    for_address = None if has_address else _page_for_address(pages, known)
    if not wants_person or is_settled([page.people for page in pages if page.people]):
        return for_address
    for_person = next(
        (url for page in pages for url in page.people_pages if url not in known), None
    )
    # The e-mail address matters most. But once its likeliest page has been tried, the About page is
    # as likely to show it as any other.
    if for_address and (len(tried) <= 1 or "contact" in for_address.lower()):
        return for_address
    return for_person or for_address


def _page_for_address(pages: Sequence[WebPage], known: Collection[str]) -> str | None:
    own, *found_later = ([url for url in page.next_pages if url not in known] for page in pages)
    others = [url for urls in found_later for url in urls]
    # A frame or a splash page leads to the menu, and only that to the contact page.
    has_contact = any("contact" in url.lower() for url in pages[0].next_pages)
    first = [] if has_contact else [url for url in others if "contact" in url.lower()]
    return next(iter([*first, *own, *others]), None)


def result_of(
    listed: str, pages: Sequence[WebPage], setbacks: Sequence[Setback], why_missing: str | None
) -> Result:
    """Combine a visit's pages and setbacks into its result.

    `why_missing` is what was wrong with the listed page, if the home page was asked for instead.
    """
    troubles = {setback.trouble for setback in setbacks}
    was_silent = Trouble.SILENCE in troubles
    may_pass = was_silent or bool(troubles & {Trouble.FAULT, Trouble.SLOW_DOWN})
    if not pages:
        return Result(setbacks[0].finding, may_pass or Trouble.MISSING in troubles, was_silent)

    shown = [(mailbox, page.url) for page in pages for mailbox in page.mailboxes]
    shown.sort(key=lambda pair: pair[0].is_second_best)
    site = site_of(pages[0].url)
    notes = [f"it has moved to {site}"] if site != site_of(listed) else []
    missed = [] if shown else [s.finding.note for s in setbacks if s.finding.note]
    notes += [f"not all of it was read: {note}" for note in missed[-1:]]
    addresses: dict[str, Address] = {}
    for box, url in shown:
        addresses.setdefault(box.address, Address(box.address, url, box.beside))
    people = [page.people for page in pages if page.people]
    finding = Finding(
        WebsiteStatus.LIVE,
        "; ".join(notes) or None,
        addresses=tuple(addresses.values()),
        phones=unique(phone for page in pages for phone in page.phones),
        social_links=unique(link for page in pages for link in page.social_links),
        contact_form=next((page.contact_form for page in pages if page.contact_form), None),
        builder=next((page.builder for page in pages if page.builder), None),
        is_whole=troubles <= {Trouble.MISSING},
        why_missing=why_missing,
        pages=(*map(_text_of, pages), *([_MISSING_PAGE] if Trouble.MISSING in troubles else [])),
        person=leader_of(people, [*addresses]) if people else None,
    )
    if why_missing:  # the listed page gets its second try too
        return Result(finding, may_pass=True)
    return Result(finding) if shown else Result(finding, may_pass, was_silent)


def _text_of(page: WebPage) -> PageText:
    has_contacts = bool(page.mailboxes or page.phones or page.contact_form)
    is_real = not (page.is_error or page.is_not_ready)
    return PageText(page.url, page.title, page.text, page.phones, has_contacts, is_real)
