"""One try at one website, on a thread: its robots.txt, the listed page, and a few more pages."""

import time
from collections import Counter
from collections.abc import Callable, Collection, Mapping
from dataclasses import replace
from urllib.parse import urljoin, urlsplit

from msgspec import structs

from scrape_yp.fetch import redirects, robots
from scrape_yp.fetch.guard import OffLimits, UnknownHost, spelled_out
from scrape_yp.fetch.robots import Robots
from scrape_yp.fetch.transport import Response
from scrape_yp.fetch.website_client import LONGEST_WAIT, AskedToWait, WebsiteClient, is_html
from scrape_yp.fetch.website_transport import HungUp, OnlyBrowsersCope
from scrape_yp.leads.cleaning import canonical_url
from scrape_yp.leads.company import WebsiteStatus
from scrape_yp.leads.websites import WebsiteKind, kind_of, link_key, site_of
from scrape_yp.resilience import FetchError
from scrape_yp.settings import Settings
from scrape_yp.sources import directory_host
from scrape_yp.sources.website import visit_steps
from scrape_yp.sources.website.page import WebPage
from scrape_yp.sources.website.visit_steps import Result, Setback, Trouble
from scrape_yp.words import duration
from scrape_yp.worker.visitor.host_cache import Recent

MAX_BYTES = 3_000_000  # of a larger page, the beginning is read
_LONGEST_CRAWL_DELAY = 30.0
_LAST_PAGE_BY = 120.0  # seconds into the visit
_MOST_RETURNS = 3  # to one page: a site may redirect to itself to set a cookie
_MOST_REQUESTS = 20
_MOST_SOURCES = 3


class Visit:
    """A visit to one website.

    `read` parses a page, within the limit on its cost. `heard` is called with each URL that
    answers, and `rules` caches the robots.txt files of all visits.
    """

    def __init__(
        self,
        settings: Settings,
        client: WebsiteClient,
        read: Callable[[bytes, str, Mapping[str, str]], WebPage],
        heard: Callable[[str], None],
        rules: Recent[Robots],
    ) -> None:
        self._client = client
        self._read = read
        self._heard = heard
        self._directory = site_of(directory_host(settings).base_url)
        self._limit = min(settings.max_page_bytes, MAX_BYTES)
        self._proxied = bool(settings.proxies)
        self._rules = rules  # by the URL of their file
        self._requests = 0
        self._pages: list[WebPage] = []
        self._setbacks: list[Setback] = []
        self._on_the_way: list[str] = []  # the URLs asked for on the way to the first page

    def make(self, listed: str, sources: Collection[str], *, wants_person: bool) -> Result:
        """Visit the `listed` URL. `sources` are the pages that gave e-mail addresses before."""
        deadline, tried, asked = time.monotonic() + _LAST_PAGE_BY, {listed}, 0
        why_missing = None
        self._try_page(listed, home=None)
        if not self._pages and (home_page := visit_steps.stand_in_for(listed, self._setbacks[0])):
            why_missing = self._setbacks[0].finding.note
            self._try_page(home_page, home=None)
        while self._pages and asked < visit_steps.MORE_PAGES and time.monotonic() < deadline:
            url = visit_steps.next_page(self._pages, tried, wants_person=wants_person)
            if url is None or any(setback.ends_the_visit for setback in self._setbacks):
                break
            tried.add(url)
            before = self._requests
            self._try_page(url, home=self._pages[0].url)
            asked += self._requests > before
        for url in sorted(sources)[:_MOST_SOURCES]:
            self._read_again(url, tried)
        result = visit_steps.result_of(listed, self._pages, self._setbacks, why_missing)
        forwards = tuple(url for url in self._on_the_way if site_of(url) != site_of(listed))
        return replace(result, finding=structs.replace(result.finding, forwards=forwards))

    def _read_again(self, url: str, tried: Collection[str]) -> None:
        """Only the page that gave an e-mail address can show that it has been taken down."""
        known = {link_key(each) for each in (*tried, *(page.url for page in self._pages))}
        is_over = any(setback.ends_the_visit for setback in self._setbacks)
        if not self._pages or is_over or link_key(url) in known:
            return
        if site_of(url) == site_of(home := self._pages[0].url):
            before = len(self._setbacks)
            self._try_page(url, home)
            # Nothing that was read has led there, so if it is missing, it has been deleted.
            self._setbacks[before:] = [
                each for each in self._setbacks[before:] if each.trouble is not Trouble.MISSING
            ]

    def _try_page(self, url: str, home: str | None) -> None:
        try:
            self._pages.append(self._page(url, home) if home else self._first_page(url))
        except Setback as setback:
            self._setbacks.append(setback)
        except OffLimits as refusal:
            self._setbacks.append(visit_steps.declined(str(refusal)))
        except AskedToWait as wait:
            self._setbacks.append(visit_steps.asked_to_wait(wait.seconds))
        except OnlyBrowsersCope as error:
            self._setbacks.append(visit_steps.unreadable(str(error)))
        except FetchError as error:
            self._setbacks.append(visit_steps.unanswered(_in_words(error)))

    def _first_page(self, url: str) -> WebPage:
        try:
            return self._page(url, None)
        except FetchError as error:
            is_unknown_host = isinstance(error, UnknownHost)
            if other := visit_steps.other_spelling(url, is_unknown_host=is_unknown_host):
                try:
                    return self._page(other, None)
                except OnlyBrowsersCope:
                    raise
                except FetchError:
                    pass  # the note is to name the failure of the link that is listed
            raise

    def _page(self, url: str, home: str | None) -> WebPage:
        seen: Counter[str] = Counter()
        while seen[url := spelled_out(url)] < _MOST_RETURNS:  # `_get` ends an endless chain
            seen[url] += 1
            if not home and (link := canonical_url(url)):
                self._on_the_way.append(link)
            visit_steps.check_move(url, home)
            if not self._rules_for(url).allows(url):
                raise visit_steps.declined("its robots.txt disallows the page")
            response = self._get(url, self._limit, only_html=True)
            if not (onward := _redirect(url, response)):
                page = self._checked(url, response)
                if not (onward := page.forwards_to) or onward in seen:
                    self._note_damage(response, page)
                    return page
            url = onward
        raise visit_steps.leads_nowhere("it redirects in a loop")

    def _note_damage(self, response: Response, page: WebPage) -> None:
        if len(response.body) > self._limit:
            self._setbacks.append(visit_steps.declined("the page is too large to be read whole"))
        elif note := "the page broke off" if response.failure else visit_steps.fault_of(page):
            self._setbacks.append(Setback(Trouble.FAULT, WebsiteStatus.LIVE, note))

    def _checked(self, url: str, response: Response) -> WebPage:
        body = response.body
        if response.failure:  # drop the cut-off end: half an e-mail address is a wrong one
            body = body[: body.rfind(b">") + 1]
        page = self._read(body, url, response.headers) if is_html(response.headers) else None
        return visit_steps.check_answer(response.status, page, proxied=self._proxied)

    def _rules_for(self, url: str) -> Robots:
        file = urljoin(url, robots.PATH)
        hops: list[str] = []
        if (rules := self._rules.get(file)) is None:
            rules = Robots(self._robots_text(file, hops))
        for hop in (hop for hop in hops if urlsplit(hop).path == robots.PATH):
            self._rules.put(hop, rules)  # so http:// and then https://www. cost one reading
        if rules.crawl_delay > _LONGEST_CRAWL_DELAY:
            delay = duration(rules.crawl_delay)
            raise visit_steps.declined(f"its robots.txt asks for {delay} between requests")
        self._client.obey_crawl_delay(url, rules.crawl_delay)
        return rules

    def _robots_text(self, url: str, hops: list[str]) -> str:
        """Fetch robots.txt, adding each URL on the way to `hops`.

        By RFC 9309, a 4xx or endless redirects mean that there are no rules, while a 5xx or no
        answer means that no page may be asked for.
        """
        while len(hops) <= redirects.MOST and kind_of(url) is WebsiteKind.OWN:
            hops.append(url)
            try:
                response = self._get(url, robots.MAX_BYTES)
            except FetchError as error:
                if urlsplit(url).path != robots.PATH:
                    break  # the site sends every unknown path there, so it has no such file
                if isinstance(error, HungUp) or site_of(url) != site_of(hops[0]):
                    raise _without_robots_txt(error) from None
                raise
            if onward := _redirect(url, response):
                url = spelled_out(onward)
            elif response.status // 100 == 2:
                if response.failure and len(response.body) <= robots.MAX_BYTES:
                    raise _without_robots_txt(response.failure)
                return robots.decode(response.body)
            else:
                if response.status >= 500 or response.status in (407, 408, 429):
                    try:
                        self._checked(url, response)
                    except Setback as setback:
                        raise visit_steps.without_rules(setback, response.status) from None
                break
        return ""

    def _get(self, url: str, limit: int, *, only_html: bool = False) -> Response:
        if site_of(url) == self._directory:  # the directory has a budget of its own
            raise visit_steps.declined("it leads back to the directory")
        if self._requests >= _MOST_REQUESTS:
            raise visit_steps.declined("it redirects too often")
        self._requests += 1
        response = self._client.get(url, limit, only_html=only_html)
        if not self._proxied or response.status < 400:  # an error page may be the proxy's own
            self._heard(url)
        if response.status >= 400 and (wait := self._client.rest(url)) > LONGEST_WAIT:
            raise AskedToWait(wait)
        return response


def _redirect(url: str, response: Response) -> str | None:
    if not redirects.leads_on(response):
        return None
    try:
        return redirects.destination(url, response)
    except ValueError:
        raise OffLimits("it redirects to a malformed link") from None


def _without_robots_txt(error: FetchError) -> Setback:
    """The setback for a server that is there but gave no robots.txt. People may still reach it."""
    why = _in_words(error)
    return visit_steps.unreadable(
        f"its robots.txt was not read, so no page may be asked for: {why}"
    )


def _in_words(error: FetchError) -> str:
    return str(error).replace("took longer than request_timeout", "timed out")
