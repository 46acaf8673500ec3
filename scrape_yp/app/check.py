"""`check`: robots.txt and one page, through the same gate as a crawl. Nothing is stored."""

import collections
import time
from collections.abc import Callable
from contextlib import AbstractContextManager

from scrape_yp.db.records import Search
from scrape_yp.errors import ExitCode, RunStopped
from scrape_yp.fetch.client import Client
from scrape_yp.fetch.robots import Robots
from scrape_yp.leads.cleaning import clean
from scrape_yp.leads.company import COMPANY_FIELDS, Company
from scrape_yp.resilience import FetchError, advice
from scrape_yp.resilience.gate import HostGate
from scrape_yp.resilience.gate_state import Reason, Wait
from scrape_yp.settings import Settings
from scrape_yp.sources.yellowpages import layout, pager, urls
from scrape_yp.sources.yellowpages.page import Page, PageKind
from scrape_yp.system.watchdog import Watchdog
from scrape_yp.words import counted, duration
from scrape_yp.worker.files import keep_evidence

_LONGEST_PAUSE = 120.0  # someone is watching


class Checkup:
    """Its own client's `Listener`."""

    def __init__(
        self, settings: Settings, gate: HostGate, say: Callable[[str], None], watchdog: Watchdog
    ) -> None:
        self._settings = settings
        self._say = say
        self._gate = gate
        self._watchdog = watchdog
        self._client = Client(settings, self._gate, self, collections.Counter())
        self._told: Reason | None = None

    def run(self, search: Search) -> ExitCode:
        """Raises `RunStopped` if we are not let in."""
        self._say(f"Checking {self._settings.host} with {search.category} in {search.place}.")
        url = self._settings.url(search.path)
        asking = "robots.txt"
        try:
            rules = Robots(self._client.robots_text())
            self._gate.set_crawl_delay(rules.crawl_delay)
            later_pages = rules.allows(self._settings.url(urls.page_path(search.path, 2)))
            self._say(f"robots.txt: {_permission(rules, rules.allows(url), later_pages)}")
            if not rules.allows(url):
                return ExitCode.SOME_FAILED
            asking = search.path
            page = self._client.page(url, self._client.wait_turn(), rules).page
        except FetchError as error:
            kept = error.body and keep_evidence(self._settings, "check", error.body)
            saved = f" What came back is saved as {kept}." if kept else ""
            failure, cure = error.summary, advice.cure(error.summary)
            raise RunStopped(f"No usable answer for {asking}. {failure}.{saved} {cure}") from None
        return ExitCode.OK if self._describe(page) and later_pages else ExitCode.SOME_FAILED

    def waiting(self, wait: Wait) -> None:
        if wait.reason is not Reason.BUDGET and wait.seconds > _LONGEST_PAUSE:
            raise RunStopped(f"Try again in {duration(wait.seconds)}, after {wait.reason}.")
        if wait.seconds > 1 and wait.reason is not self._told:
            self._told = wait.reason
            self._say(f"Waiting {duration(wait.seconds)} for {wait.reason}.")
        time.sleep(min(wait.seconds, 1))

    def sending(self, url: str) -> None:
        self._told = None

    def reading(self) -> AbstractContextManager[None]:
        return self._watchdog.watching()

    def notice(self, message: str) -> None:
        self._say(message)

    def breaker_opened(self, error: FetchError) -> None:
        self._say("That is several failures in a row, so requests to this host will pause.")

    def _describe(self, page: Page) -> bool:
        """Say what the page holds, and return whether it is all that a crawl needs."""
        if page.kind is not PageKind.RESULTS:
            self._say(f"Access: we are let in, but got no list ({page.kind}). Try other -c and -l.")
            return False
        companies = [clean(listing).company for listing in page.listings]
        total = f", of {page.total:,} in all" if page.total else ""
        read = counted(len(companies), "business", "businesses")
        self._say(f"Access: we are let in. The page lists {read}{total}.")
        filled = {
            name: sum(_has(company, name) for company in companies) for name in COMPANY_FIELDS
        }
        self._say("Fields that fill:")
        for name, count in filled.items():
            if count:
                self._say(f"  {name:20}{count:3} of {len(companies)}")
        self._say("Blank here: " + ", ".join(name for name, n in filled.items() if not n) + ".")
        if page.unreadable_cards:
            self._say(f"Warning: {counted(page.unreadable_cards, 'card')} could not be read.")
        warnings = layout.warnings(page)
        missing = [name for name in layout.WATCHED_FIELDS if not filled[name]]
        if missing and page.from_json_ld < len(companies):
            warnings.append(
                f"Warning: {', '.join(missing)} should fill. The layout may have changed."
            )
        if (due := pager.cards_due(page, 1, page.total)) - len(companies) > pager.FEW:
            warnings.append(f"Warning: by the site's own count, the page should list {due}.")
        for warning in warnings:
            self._say(warning)
        return not warnings


def _has(company: Company, name: str) -> bool:
    return getattr(company, name) not in (None, ())


def _permission(rules: Robots, first_page: bool, later_pages: bool) -> str:
    if not first_page:
        return "disallows this search. scrape-yp obeys it, so a crawl would fetch nothing."
    delay = f", with {duration(rules.crawl_delay)} between requests" if rules.crawl_delay else ""
    return f"allows the crawl{delay}." if later_pages else f"allows only first pages{delay}."
