"""What a page that is read again changes in a business, and the record of that.

A business's card and its own page may disagree for ever, as when one shows a tracking number. So
a page is held against what the same kind of page showed last, and never against the stored row.
"""

from collections.abc import Collection, Iterable, Sequence
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from scrape_yp.leads.company import COMPANY_FIELDS, Company, Finding
from scrape_yp.leads.merging import ADDRESS, UNVISITED, merge, with_finding, without_finding

KEPT = 50  # changes a business

_ON_BOTH = ("name", "phone", "street", "city", "state", "zip", "website", "rating", "hours")
# These move by themselves, so only their removal is news.
_COUNTS = ("review_count", "tripadvisor_rating", "tripadvisor_count", "years_in_business")
_ONLY_ON_PAGES = (
    "emails", "extra_phones", "fax", "social_links", "payment_methods", "services", "latitude",
    "longitude",
)  # fmt: skip
# A card's categories and description depend on the search, and so tell nothing.
ON_CARDS = (*_ON_BOTH, "bbb", "price_range", *_COUNTS)
ON_PAGES = (*_ON_BOTH, "categories", "description", *_ONLY_ON_PAGES)
ON_WEBSITES = ("website_status", "emails", "extra_phones", "social_links", "contact_form")

_BLANKS = Company("", "")
_WITH = {
    "phone": ("phone_extension",),
    "website": ("domain", "website_kind"),
    "emails": ("email_source",),
}
_TOGETHER = [
    ADDRESS,
    *((name, *_WITH.get(name, ())) for name in ("name", "phone", "website", "rating", "hours")),
]

Value = str | int | float | tuple[str, ...] | None


class Change(Struct, frozen=True):
    field: str
    old: Value
    new: Value
    at: float


class Shown(Struct, frozen=True):
    """What a business's card and its own page last showed. None is not known."""

    card: Company | None = None
    page: Company | None = None


class Entry(Struct, frozen=True):
    """A stored business. Until its own page has been read, it is its card, and `shown` is None."""

    company: Company
    shown: Shown | None = None
    changes: tuple[Change, ...] = ()


def is_blank(value: object) -> bool:
    return value is None or value == ()


def after_card(entry: Entry, seen: Company, erasable: Collection[str]) -> Entry:
    """A value among the `erasable` goes, if the card has shown it and no longer does."""
    stored, shown = entry.company, entry.shown
    before = stored if shown is None else shown.card
    lost = vanished(before, seen, erasable)
    if shown is None:
        now = merge(stored, seen, card_after_details=False)
        return replace(entry, company=_without(now, lost, None))
    card = _without(merge(before or seen, seen, card_after_details=False), lost, None)
    now = merge(stored, _only_news(seen, before, stored), card_after_details=True)
    return replace(entry, company=_without(now, lost, shown.page), shown=Shown(card, shown.page))


def after_page(entry: Entry, seen: Company) -> Entry:
    """Its own page on the directory. One page cannot tell a removal from a change of markup."""
    stored, before = entry.company, last_page(entry)
    shown = entry.shown or Shown(card=_only(stored, set(COMPANY_FIELDS) - set(_ONLY_ON_PAGES)))
    page = merge(before or seen, seen, card_after_details=False)
    now = merge(stored, _only_news(seen, before, stored), card_after_details=False)
    return replace(entry, company=now, shown=Shown(shown.card, page))


def after_removal(entry: Entry, name: str) -> Entry:
    """Its own page is now believed to have dropped this value."""
    card, page = (entry.shown or Shown()).card, last_page(entry)
    shown = Shown(card, page and _without(page, [name], None))
    return replace(entry, company=_without(entry.company, [name], card), shown=shown)


def after_visit(entry: Entry, earlier: Finding | None, found: Finding) -> Entry:
    """What the website gave before and `found` lacks goes, unless the directory shows it too."""
    company, page = entry.company, (entry.shown or Shown()).page
    if earlier and page:
        earlier = replace(
            earlier,
            addresses=tuple(each for each in earlier.addresses if each.email not in page.emails),
            phones=tuple(set(earlier.phones) - set(page.extra_phones)),
            social_links=tuple(set(earlier.social_links) - set(page.social_links)),
        )
    rest = without_finding(company, earlier) if earlier else company
    return replace(entry, company=with_finding(rest, found))


def standing(earlier: Finding | None, found: Finding) -> Finding:
    """A visit that failed, or missed a page, takes nothing away."""
    if earlier is None or found.is_whole:
        return found
    dropped = (each for each in earlier.addresses if each.email not in found.emails)
    return replace(
        found,
        addresses=(*found.addresses, *dropped),
        phones=tuple(dict.fromkeys((*found.phones, *earlier.phones))),
        social_links=tuple(dict.fromkeys((*found.social_links, *earlier.social_links))),
        contact_form=found.contact_form or earlier.contact_form,
        builder=found.builder or earlier.builder,
    )


def last_page(entry: Entry) -> Company | None:
    """If that was not kept, as by an earlier release: the values that no card can have given."""
    if entry.shown is None or entry.shown.page:
        return (entry.shown or Shown()).page
    return _only(entry.company, (*_ONLY_ON_PAGES, "email_source", "yp_url"))


def vanished(before: Company | None, seen: Company, names: Iterable[str]) -> list[str]:
    had = (name for name in names if before and not is_blank(getattr(before, name)))
    return [name for name in had if is_blank(getattr(seen, name))]


def recorded(
    before: Entry, after: Entry, names: Iterable[str], now: float, refresh: float | None
) -> Entry:
    """`after`, with a change for each of these fields that differs.

    Outside a `refresh`, which is when that began, a blank that fills is only better knowledge.
    Within one, a field changes once, however many pages have a say.
    """
    if after.company == before.company:
        return after
    changes = list(before.changes)
    for name in names:
        old, new = getattr(before.company, name), getattr(after.company, name)
        if _is_same(old, new) or (is_blank(old) and refresh is None):
            continue
        for again in [c for c in changes if c.field == name and c.at >= (refresh or now)]:
            changes.remove(again)
            old = again.old
        if not _is_same(old, new) and (name not in _COUNTS or is_blank(new)):
            changes.append(Change(name, old, new, now))
    return replace(after, changes=tuple(changes[-KEPT:]))


def _is_same(old: Value, new: Value) -> bool:
    return set(old) == set(new) if isinstance(old, tuple) and isinstance(new, tuple) else old == new


def _only_news(seen: Company, before: Company | None, stored: Company) -> Company:
    """Where the page shows what it showed before, the stored value stands."""
    same = (names for names in _TOGETHER if before and _of(seen, names) == _of(before, names))
    return replace(seen, **_of(stored, [name for names in same for name in names]))


def _without(company: Company, lost: Sequence[str], other: Company | None) -> Company:
    """What the `other` kind of page shows takes the place of a lost value."""
    if not lost:
        return company
    names = [each for name in lost for each in (name, *_WITH.get(name, ()))]
    rest = replace(company, **_of(other or _BLANKS, names))
    return rest if rest.website == company.website else replace(rest, **UNVISITED)


def _only(company: Company, names: Iterable[str]) -> Company:
    return replace(_BLANKS, **_of(company, names))


def _of(company: Company, names: Iterable[str]) -> dict[str, Any]:
    return {name: getattr(company, name) for name in names}
