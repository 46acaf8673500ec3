"""The course of a visit: what an answer means, which page is next, and what it all comes to."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from http import HTTPStatus

from scrape_yp.leads.cleaning import canonical_url
from scrape_yp.leads.company import Finding, WebsiteStatus
from scrape_yp.leads.websites import WebsiteKind, kind_of, platform_of, site_of
from scrape_yp.sources.website.page import WebPage
from scrape_yp.words import duration

MORE_PAGES = 3  # after the listed one

_REFUSALS = (401, 403, 406, 451, 999)
_ORIGIN_DOWN = range(520, 531)  # Cloudflare's own error pages carry the marks of its denials


class Trouble(Enum):
    SILENCE = auto()  # no answer, which may be our own connection's fault
    FAULT = auto()  # a server error, or a page that broke off
    MISSING = auto()
    SLOW_DOWN = auto()
    BLOCK = auto()
    NOT_FOR_US = auto()  # this one page is not to be read


class Setback(Exception):
    """A page was not had. `finding` is what that means, if it is the listed one."""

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
    finding: Finding  # what stands, if this try is the last
    may_pass: bool = False  # another try could do better
    was_silent: bool = False


def unanswered(why: str) -> Setback:
    return Setback(Trouble.SILENCE, WebsiteStatus.DEAD, why)


def declined(why: str) -> Setback:
    """By us: for robots.txt, or for our own guard."""
    return Setback(Trouble.NOT_FOR_US, WebsiteStatus.REFUSED, why)


def asked_to_wait(seconds: float) -> Setback:
    note = f"the site asked for a wait of {duration(seconds)}"
    return Setback(Trouble.BLOCK, WebsiteStatus.REFUSED, note)


def leads_nowhere(why: str) -> Setback:
    return Setback(Trouble.MISSING, WebsiteStatus.DEAD, why)


def check_answer(status: int, page: WebPage | None, *, proxied: bool) -> WebPage:
    """The page, if it is one of the business's. None stands for a body that is not HTML."""
    seems, answer = page and page.status, f"HTTP {status}"
    if status == HTTPStatus.TOO_MANY_REQUESTS:
        raise Setback(Trouble.SLOW_DOWN, WebsiteStatus.REFUSED, "the site asked us to slow down")
    if seems == WebsiteStatus.REFUSED and status not in _ORIGIN_DOWN:
        note = f"the site sent a challenge or denial page ({answer})"
        raise Setback(Trouble.BLOCK, WebsiteStatus.REFUSED, note)
    is_down = status // 100 == 5 or status == HTTPStatus.REQUEST_TIMEOUT
    if seems == WebsiteStatus.PARKED:
        raise Setback(Trouble.FAULT if is_down else Trouble.NOT_FOR_US, WebsiteStatus.PARKED, None)
    if status in _REFUSALS:
        raise Setback(Trouble.BLOCK, WebsiteStatus.REFUSED, f"the site refused us ({answer})")
    if proxied and (is_down or status == HTTPStatus.PROXY_AUTHENTICATION_REQUIRED):
        raise unanswered(f"the site or the proxy gave {answer}")
    if is_down:
        raise Setback(Trouble.FAULT, WebsiteStatus.DEAD, f"the site gave {answer}")
    if status // 100 != 2:
        raise leads_nowhere(f"the site gave {answer}")
    if page is None:
        raise Setback(Trouble.NOT_FOR_US, WebsiteStatus.LIVE, "the page is not HTML")
    return page


def check_move(url: str, home: str | None) -> None:
    """The listed page may move to any site of the business's own. Others stay on their `home`."""
    if home and site_of(url) != site_of(home):
        raise declined("it leads to another site")
    if (kind := kind_of(url)) is not WebsiteKind.OWN:
        profiles = filter(None, [canonical_url(url)] if kind is WebsiteKind.SOCIAL else [])
        note = f"it forwards to {platform_of(url)}"
        raise Setback(Trouble.NOT_FOR_US, WebsiteStatus.LIVE, note, *profiles)


def next_page(pages: Sequence[WebPage], tried: Collection[str]) -> str | None:
    """None once there is an address."""
    if pages[-1].emails:
        return None
    known = {*tried, *(page.url for page in pages)}
    return next((url for page in pages for url in page.next_pages if url not in known), None)


def result_of(listed: str, pages: Sequence[WebPage], setbacks: Sequence[Setback]) -> Result:
    troubles = {setback.trouble for setback in setbacks}
    was_silent = Trouble.SILENCE in troubles
    may_pass = was_silent or bool(troubles & {Trouble.FAULT, Trouble.SLOW_DOWN})
    if not pages:
        return Result(setbacks[0].finding, may_pass or Trouble.MISSING in troubles, was_silent)

    home, last = pages[0], pages[-1]
    notes = [f"it has moved to {site_of(home.url)}"] if site_of(home.url) != site_of(listed) else []
    missed = [] if last.emails else [s.finding.note for s in setbacks if s.finding.note]
    notes += [f"not all of it was read: {note}" for note in missed[-1:]]
    finding = Finding(
        WebsiteStatus.LIVE,
        "; ".join(notes) or None,
        emails=last.emails,
        email_source=last.url if last.emails else None,
        phones=_all(page.phones for page in pages),
        social_links=_all(page.social_links for page in pages),
        contact_form=next((page.contact_form for page in pages if page.contact_form), None),
        builder=next((page.builder for page in pages if page.builder), None),
    )
    return Result(finding) if last.emails else Result(finding, may_pass, was_silent)


def _all(lists: Iterable[tuple[str, ...]]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(value for values in lists for value in values))
