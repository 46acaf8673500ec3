"""Trying the site, or a saved page, without storing anything."""

import collections
import time
from collections.abc import Callable, Collection, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext
from dataclasses import dataclass
from typing import BinaryIO

from msgspec.structs import asdict

from scrape_yp.app.workspace import Tell, Workspace
from scrape_yp.db.jobs import runs
from scrape_yp.db.records import Search, Source
from scrape_yp.db.reports import overview
from scrape_yp.errors import ExitCode, InputError, RunStopped
from scrape_yp.fetch.client import Client
from scrape_yp.fetch.files import FileClient
from scrape_yp.fetch.robots import Robots
from scrape_yp.fetch.transport import check_ca_bundle
from scrape_yp.leads.cleaning import canonical_url
from scrape_yp.leads.company import COMPANY_FIELDS, Company
from scrape_yp.places.place_names import place_of
from scrape_yp.resilience import FetchError, advice
from scrape_yp.resilience.gate import HostGate, open_gate, sharing_the_budget
from scrape_yp.resilience.gate_state import Reason, Wait
from scrape_yp.settings import Host, Settings
from scrape_yp.sources import overture_host, yellowpages
from scrape_yp.targets.searches import category_of, search_for
from scrape_yp.targets.sources import check_trade
from scrape_yp.words import counted, duration
from scrape_yp.worker.files import keep_evidence

Limit = Callable[[], AbstractContextManager[None]]  # limits the time and memory to parse a page

_LONGEST_PAUSE = 120.0  # seconds. The user is waiting for the answer
_VERDICTS = {
    ExitCode.OK: "At a first try, the site let us in, and its page could be read.",
    ExitCode.SOME_FAILED: "The site answers, but a first page was not all that it should be.",
    ExitCode.STOPPED: "The site gave no usable answer to a first try.",
}


@dataclass(frozen=True, slots=True)
class Parsed:
    document: dict[str, object]
    remarks: list[str]


def check(
    workspace: Workspace,
    category: str,
    place: str,
    say: Tell,
    limit: Limit,
    sources: Collection[str] = (),
) -> ExitCode:
    """Fetch one page of each source, within a crawl's budget. Raises `RunStopped` if refused.

    Each finding goes to `say` at once, since the next request may have to wait for the budget.
    """
    check_ca_bundle()
    search, codes = search_for(category_of(category), place_of(place)), []
    if Source.OVERTURE in sources:
        from scrape_yp.app.check_overture import check_overture  # imports pyarrow, which is slow

        check_trade(search.category)
        with _gate(workspace, host := overture_host(workspace.settings), say) as (settings, gate):
            client = FileClient(settings, gate, _CheckListener(say, limit), collections.Counter())
            codes.append(check_overture(host, client, search, say))
    if Source.YELLOWPAGES in sources or not sources:
        with _gate(workspace, workspace.host, say) as (settings, gate):
            codes.append(_Checkup(settings, workspace.host, gate, say, limit).run(search))
    return max(codes)


@contextmanager
def _gate(workspace: Workspace, host: Host, say: Tell) -> Iterator[tuple[Settings, HostGate]]:
    with ExitStack() as stack:
        on_server = workspace.settings.on_server  # then the gate's state is kept in the database
        database = stack.enter_context(workspace.open()) if on_server else None
        settings = stack.enter_context(sharing_the_budget(workspace.settings, host, say, say))
        yield settings, open_gate(settings, host, database, settings.hang_timeout)


def before_first_crawl(workspace: Workspace) -> None:
    """Run `check` on the first search, and store the result with the run for the dashboard."""
    lines: list[str] = []
    with workspace.open() as database:
        first = next(overview.members(database, overview.Group.SEARCHES, limit=1), None)
        if not (first and (run := runs.last(database))):
            return
        try:
            code = check(
                workspace, first.category, first.place, lines.append, nullcontext, [first.source]
            )
        except RunStopped as error:
            code, lines = ExitCode.STOPPED, [*lines, str(error)]
        runs.note_checkup(
            database, run.id, {"verdict": _VERDICTS[code], "passed": not code, "lines": lines}
        )


def parse(workspace: Workspace, file: BinaryIO, limit: Limit) -> Parsed:
    body = _saved_page(workspace, file)
    with limit():
        page = yellowpages.read(body)
    remarks = ["The page stops before its end. Save it again, whole."] if page.cut_short else []
    if page.unreadable_cards:
        remarks.append(f"{counted(page.unreadable_cards, 'card')} could not be read.")
    companies = [asdict(listing.company) for listing in page.listings]
    seen = {"kind": page.kind, "total": page.total, "has_next": page.has_next}
    return Parsed({**seen, "companies": companies}, remarks + yellowpages.warnings(page))


def parse_website(workspace: Workspace, file: BinaryIO, origin: str, limit: Limit) -> Parsed:
    """Read a saved page of a business's website, as if it came from the URL `origin`."""
    from scrape_yp.sources.website.page import read_page  # slow to import, and seldom needed
    from scrape_yp.sources.website.people import leader_of

    if not (url := canonical_url(origin)):
        raise InputError("--from must be the page's address, such as https://example.com/contact.")
    body = _saved_page(workspace, file)
    with limit():
        page = read_page(body, origin.strip() if "://" in origin else url, with_people=True)
    names = ("status", "emails", "phones", "social_links", "contact_form", "builder", "next_pages")
    remarks = [f"The page forwards to {page.forwards_to}"] if page.forwards_to else []
    seen = {name: getattr(page, name) for name in names}
    person = leader_of([page.people], page.emails) if page.people else None
    contact = {"contact_name": person and person.name, "contact_title": person and person.title}
    return Parsed({"kind": "website", **seen, **contact}, remarks)


def _saved_page(workspace: Workspace, file: BinaryIO) -> bytes:
    most = workspace.settings.max_page_bytes
    if len(body := file.read(most + 1)) > most:
        raise InputError(
            f"{file.name} is over {most:,} bytes. Raise --max-page-bytes if it really is one page."
        )
    return body


class _CheckListener:
    """The `Listener` of a check's client."""

    def __init__(self, say: Tell, limit: Limit) -> None:
        self.reading = limit
        self._say = say
        self._told: Reason | None = None

    def waiting(self, wait: Wait) -> None:
        if wait.reason is not Reason.BUDGET and wait.seconds > _LONGEST_PAUSE:
            raise RunStopped(f"Try again in {duration(wait.seconds)}, after {wait.reason}.")
        if wait.seconds > 1 and wait.reason is not self._told:
            self._told = wait.reason
            self._say(f"Waiting {duration(wait.seconds)} for {wait.reason}.")
        time.sleep(min(wait.seconds, 1))

    def sending(self, url: str) -> None:
        self._told = None

    def notice(self, message: str) -> None:
        self._say(message)

    def breaker_opened(self, error: FetchError) -> None:
        self._say("That is several failures in a row, so requests to this host will pause.")


class _Checkup:
    def __init__(
        self, settings: Settings, host: Host, gate: HostGate, say: Tell, limit: Limit
    ) -> None:
        self._settings = settings
        self._host = host
        self._gate = gate
        self._say = say
        self._client = Client(
            settings, gate, yellowpages, _CheckListener(say, limit), collections.Counter()
        )

    def run(self, search: Search) -> ExitCode:
        self._say(f"Checking {self._host.name} with {search.category} in {search.place}.")
        url = self._host.url(search.path)
        asking = "robots.txt"
        try:
            rules = Robots(self._client.robots_text(self._host.base_url))
            self._gate.set_crawl_delay(rules.crawl_delay)
            later_pages = rules.allows(self._host.url(yellowpages.page_path(search.path, 2)))
            self._say(f"robots.txt: {_permission(rules, rules.allows(url), later_pages)}")
            if not rules.allows(url):
                return ExitCode.SOME_FAILED
            asking = search.path
            page = self._client.page(url, self._client.wait_turn(), rules).page
        except FetchError as error:
            kept = error.body and keep_evidence(self._settings, "check", error.body)
            saved = f" What came back is saved as {kept}." if kept else ""
            failure, cure = error.summary, advice.cure(error.type, from_the_start=True)
            raise RunStopped(f"No usable answer for {asking}. {failure}.{saved} {cure}") from None
        return ExitCode.OK if self._describe(page) and later_pages else ExitCode.SOME_FAILED

    def _describe(self, page: yellowpages.Page) -> bool:
        """Say what the page holds, and return whether it is all that a crawl needs."""
        if page.kind is not yellowpages.PageKind.RESULTS:
            self._say(f"Access: we are let in, but got no list ({page.kind}). Try other -c and -l.")
            return False
        companies = [listing.company for listing in page.listings]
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
        blank = ", ".join(name for name, count in filled.items() if not count)
        self._say(f"Blank here: {blank}.")
        self._say("That is usual for e-mail addresses, which come from other pages.")
        warnings = yellowpages.faults(page)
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
