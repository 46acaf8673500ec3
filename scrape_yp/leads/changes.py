"""What a page that is read again changes in a business, and the record of those changes.

A business's card and its own page may disagree for ever, as when one shows a tracking number. So a
page is compared with what the same kind of page showed last, and never with the stored row.
"""

from collections.abc import Collection, Iterable, Iterator, Sequence
from operator import attrgetter

from msgspec import Struct
from msgspec.structs import replace

from scrape_yp.leads import ownership, streets
from scrape_yp.leads.business_names import words_of
from scrape_yp.leads.columns import Page
from scrape_yp.leads.company import Company, Finding, WebsiteStatus, fields_where, with_companions
from scrape_yp.leads.page_agreement import Identity
from scrape_yp.leads.updating import (
    ADDRESS,
    UNVISITED,
    merge,
    taking,
    with_finding,
    without_finding,
)
from scrape_yp.leads.websites import WebsiteKind, link_key
from scrape_yp.places import zips
from scrape_yp.words import slug

KEPT = 50  # the most changes that are kept for one business

ON_CARDS = fields_where(lambda column: Page.CARD in column.on)
ON_PAGES = fields_where(lambda column: Page.DETAIL in column.on)
_ONLY_ON_PAGES = fields_where(lambda column: column.on & ~Page.WEBSITE == Page.DETAIL)
_FROM_WEBSITES = fields_where(lambda column: Page.WEBSITE in column.on)
_ON_WEBSITES = ("website_status", *_FROM_WEBSITES)
IN_RELEASES = ("name", "phone", "street", "city", "state", "zip", "website", "emails")
_ALSO_ON_WEBSITES = ("emails", "extra_phones", "social_links")
_COUNTS = fields_where(lambda column: column.drifts)

_BLANKS = Company("", "")
_TOGETHER = [
    ADDRESS,
    *(with_companions(name) for name in ON_CARDS if name in ON_PAGES and name not in ADDRESS),
]

Value = str | int | float | tuple[str, ...] | None


class Change(Struct, frozen=True):
    field: str
    old: Value
    new: Value
    at: float

    @property
    def is_more_than_spelling(self) -> bool:
        """Whether the value really changed. From 835 Fable Ln to 835 Fable Lane is no change."""
        if self.field == "street" and isinstance(self.old, str) and isinstance(self.new, str):
            old, new = streets.parse(self.old), streets.parse(self.new)
            return not old.is_same(new) if old and new else slug(self.old) != slug(self.new)
        return not _is_same(self.field, self.old, self.new)


class Shown(Struct, frozen=True):
    """What a business's card and its own page last showed. None means that it is not known."""

    card: Company | None = None
    page: Company | None = None


class Entry(Struct, frozen=True):
    """A stored business: what the directory shows, with what its website gave added to that.

    Until its own page has been read, the directory's part is its card, and `shown` is None.
    """

    company: Company
    shown: Shown | None = None
    changes: tuple[Change, ...] = ()
    finding: Finding | None = None  # what it has from its website
    other_contacts: tuple[str, ...] = ()  # shown at some time, but not in `company` now

    @property
    def page(self) -> Company | None:
        return self.shown.page if self.shown else None

    @property
    def email_sources(self) -> dict[str, str | None]:
        """For each e-mail address, the page that showed it."""
        found = {each.email: each.source for each in self.finding.addresses} if self.finding else {}
        found_too = found | dict.fromkeys(self.listed.emails, self.company.listed_at)
        return {email: found_too[email] for email in self.company.emails}

    @property
    def listed(self) -> Company:
        """The business as the directory shows it, without what its website gave."""
        found = self.finding
        return without_finding(self.company, found, self.page or _BLANKS) if found else self.company


def is_blank(value: object) -> bool:
    return value is None or value == ()


def after_card(entry: Entry, seen: Company, erasable: Collection[str]) -> Entry:
    """The entry after its card is read.

    An `erasable` value that the card has dropped is removed.
    """
    stored, shown = entry.listed, entry.shown
    before = stored if shown is None else shown.card
    if seen == before == stored and not entry.finding:  # as most are
        return entry
    lost = vanished(before, seen, erasable)
    card = merge(_without(before or seen, lost, None), seen, card_after_details=False)
    if shown is None:
        return relisted(entry, card, contacts_of(seen))
    stored = _without(stored, lost, shown.page)
    now = merge(stored, _only_changed(seen, before, stored), card_after_details=True)
    return relisted(replace(entry, shown=Shown(card, shown.page)), now, contacts_of(seen))


def after_page(entry: Entry, seen: Company) -> Entry:
    """The entry after its own page on the directory is read.

    Nothing is removed, since one page cannot tell a removal from a change of markup.
    """
    stored, before = entry.listed, entry.page
    shown = entry.shown or Shown(card=taking(stored, _ONLY_ON_PAGES, _BLANKS))
    page = merge(before or seen, seen, card_after_details=False)
    now = merge(stored, _only_changed(seen, before, stored), card_after_details=False)
    return relisted(replace(entry, shown=Shown(shown.card, page)), now, contacts_of(seen))


def after_release(entry: Entry | None, seen: Company) -> Entry:
    """The entry after a release of Overture is read.

    Overture's row holds all that it knows of a place, so a blank there removes a value. A new
    spelling of a name or a street address is no change, and the stored spelling stays.
    """
    contacts = Company("", "", **{name: getattr(seen, name) for name in _ALSO_ON_WEBSITES})
    if entry is None:
        return Entry(seen, Shown(page=contacts))
    stored = entry.listed
    respelt = ["name"] if words_of(stored.name) == words_of(seen.name) else []
    respelt += (
        [] if Change("street", stored.street, seen.street, 0).is_more_than_spelling else ["street"]
    )
    respelt += ["city"] if zips.letters(stored.city or "") == zips.letters(seen.city or "") else []
    if {stored.phone, *stored.extra_phones} == {seen.phone, *seen.extra_phones}:  # in any order
        respelt += ["phone", "extra_phones", "phone_extension"]
    return relisted(replace(entry, shown=Shown(page=contacts)), taking(seen, respelt, stored))


def under_a_new_id(old: Entry, new: Entry, joined: Entry, at: float) -> Entry:
    """Give `joined` the changes and the past contacts of both `old` and `new`.

    Overture has given the place `old` the id of `new`. `joined` is `old` with the values of `new`.
    """
    earlier = recorded(old, joined, IN_RELEASES, at, at).changes
    history = sorted((*earlier, *new.changes), key=attrgetter("at"))
    joined = replace(joined, changes=tuple(history[-KEPT:]))
    return relisted(joined, joined.listed, (*new.other_contacts, *contacts_of(new.company)))


def after_removal(entry: Entry, name: str) -> Entry:
    """The entry without the value `name`, which its own page is now believed to have dropped."""
    card, page = (entry.shown or Shown()).card, entry.page
    shown = Shown(card, page and _without(page, [name], None))
    return relisted(replace(entry, shown=shown), _without(entry.listed, [name], card))


def after_visit(entry: Entry, found: Finding) -> Entry:
    listed, card = entry.listed, (entry.shown or Shown()).card or _BLANKS
    listing = Identity(listed, (listed.phone, listed.fax, card.phone, *listed.extra_phones))
    taken = ownership.judged(listing, entry.finding, found)
    return relisted(replace(entry, finding=taken), listed, found.forwards)


def relisted(entry: Entry, listed: Company, also_shown: Iterable[str] = ()) -> Entry:
    """The entry with `listed` as the directory's part.

    If the link changed, the finding is dropped.
    """
    found, link = entry.finding, listed.website if listed.has_own_website else None
    if not (found and link and link_key(link) == link_key(found.link)):
        company, found = listed, None
    elif link == found.link or found.status == WebsiteStatus.LIVE:
        company = replace(with_finding(listed, found), website=found.link)
    else:  # the new spelling may work where the old one did not, so it is yet to be visited
        company = replace(with_finding(listed, found), **UNVISITED)
    ever = dict.fromkeys((*entry.other_contacts, *contacts_of(entry.company), *also_shown))
    now = set(contacts_of(company))
    others = tuple(contact for contact in ever if contact not in now)
    return replace(entry, company=company, finding=found, other_contacts=others)


def contacts_of(company: Company) -> Iterator[str]:
    single = (company.phone, company.fax, company.website)
    return filter(None, (*single, *company.extra_phones, *company.emails))


def vanished(before: Company | None, seen: Company, names: Iterable[str]) -> list[str]:
    """Which of these fields had a value `before`, and are blank in `seen`.

    The directory may replace a removed link with a page of its own making, which counts as blank.
    """
    if before and before.website_kind != seen.website_kind == WebsiteKind.DIRECTORY:
        seen = replace(seen, website=None)
    had = (name for name in names if before and not is_blank(getattr(before, name)))
    return [name for name in had if is_blank(getattr(seen, name))]


def recorded(
    before: Entry, after: Entry, names: Iterable[str], now: float, refresh: float | None
) -> Entry:
    """`after`, with a change recorded for each of these fields that differs from `before`.

    `refresh` is when the current refresh began, if there is one. Outside a refresh, filling a blank
    is no change. Within one, each field gets at most one change, however many pages alter it.
    """
    if after.company == before.company:
        return after
    changes = list(before.changes)
    if before.finding and before.finding.link != after.company.website:  # they went with the link
        names = dict.fromkeys((*names, *_FROM_WEBSITES))
    for name in names:
        old, new = getattr(before.company, name), getattr(after.company, name)
        if _is_same(name, old, new) or (is_blank(old) and refresh is None):
            continue
        for again in [c for c in changes if c.field == name and c.at >= (refresh or now)]:
            changes.remove(again)
            old = again.old
        if not _is_same(name, old, new) and (name not in _COUNTS or is_blank(new)):
            changes.append(Change(name, old, new, now))
    return replace(after, changes=tuple(changes[-KEPT:]))


def visit_recorded(before: Entry, after: Entry, now: float, refresh: float | None) -> Entry:
    """`after`, with the changes that a visit to its website made.

    A first visit is no change. But the first visit to a new link completes the changes that were
    recorded when the link changed.
    """
    if before.company.website_status:
        return recorded(before, after, _ON_WEBSITES, now, refresh)
    relinked = max((each.at for each in before.changes if each.field == "website"), default=None)
    went = [each.field for each in before.changes if each.at == relinked]
    return recorded(before, after, [n for n in _FROM_WEBSITES if n in went], now, relinked)


def _is_same(name: str, old: Value, new: Value) -> bool:
    if name == "website" and isinstance(old, str) and isinstance(new, str):
        return link_key(old) == link_key(new)
    return set(old) == set(new) if isinstance(old, tuple) and isinstance(new, tuple) else old == new


def _only_changed(seen: Company, before: Company | None, stored: Company) -> Company:
    """`seen`, but with the stored values wherever the page shows the same as it did before."""
    if before is None:
        return seen
    same = (names for names in _TOGETHER if attrgetter(*names)(seen) == attrgetter(*names)(before))
    return taking(seen, [name for names in same for name in names], stored)


def _without(company: Company, lost: Sequence[str], other: Company | None) -> Company:
    """`company` without the `lost` values, each replaced by what the `other` kind of page shows."""
    if not lost:
        return company
    names = [each for name in lost for each in with_companions(name)]
    return taking(company, names, other or _BLANKS)
