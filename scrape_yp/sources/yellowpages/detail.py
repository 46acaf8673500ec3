"""A business's own page, the only place where the site shows e-mail addresses."""

import re
from collections.abc import Iterator
from itertools import pairwise

from msgspec.structs import replace
from selectolax.lexbor import LexborHTMLParser, LexborNode

from scrape_yp.leads.company import Company
from scrape_yp.sources.markup import text_at, text_of, texts_at, value_of
from scrape_yp.sources.values import distinct, unmasked_email
from scrape_yp.sources.yellowpages import linked_data, urls
from scrape_yp.sources.yellowpages.cards import stars
from scrape_yp.words import tidy

_INFO = "#business-info"
_EMAIL_PLACEHOLDER = "@attinteractive.com"
_SOCIAL_PLACEHOLDER = re.compile(r"facebook\.com/platform/?($|\?)")


def read_detail(page: LexborHTMLParser) -> Company | None:
    """The business that the page is about, and none of the competitors that it also shows."""
    described = linked_data.businesses(page)
    ypid = (
        value_of(page.css_first("#main-header [data-ypid], #gallery[data-ypid]"), "data-ypid")
        or urls.ypid_of(value_of(page.css_first("link[rel=canonical]"), "href"))
        or next(iter(described), "")
    )
    if not urls.is_ypid(ypid):
        return None
    phones, faxes = _extra_phones(page)
    links = (link.attrs.get("href") or "" for link in page.css(f"{_INFO} .social-links a"))
    in_markup = Company(
        ypid=ypid,
        name=text_at(page, "h1.business-name") or "",
        phone=text_at(page, "#default-ctas a.phone"),
        website=tidy(value_of(page.css_first("a.website-link"), "href")),
        categories=texts_at(page, f"{_INFO} dd.categories a"),
        rating=stars(value_of(page.css_first("#main-header .rating-stars"), "class")),
        description=text_at(page, f"{_INFO} dd.general-info", " "),
        hours=distinct(time.attrs.get("datetime") for time in page.css(".open-details time")),
        extra_phones=phones,
        fax=next(iter(faxes), None),
        social_links=distinct(link for link in links if not _SOCIAL_PLACEHOLDER.search(link)),
        payment_methods=distinct((text_at(page, f"{_INFO} dd.payment") or "").split(",")),
        services=_services(page),
    )
    company = linked_data.fill(in_markup, described.get(ypid))
    emails = distinct([*company.emails, *_emails(page)])
    real = tuple(email for email in emails if _EMAIL_PLACEHOLDER not in email.lower())
    return replace(company, emails=real) if company.name else None


def _emails(page: LexborHTMLParser) -> Iterator[str]:
    for node in page.css(f"a.email-business, {_INFO} [data-cfemail]"):
        href = node.attrs.get("href") or ""
        if hidden := node.attrs.get("data-cfemail") or href.partition("email-protection#")[2]:
            yield unmasked_email(hidden)
        elif href.lower().startswith("mailto:"):
            yield href


def _extra_phones(page: LexborHTMLParser) -> tuple[tuple[str, ...], tuple[str, ...]]:
    rows = [row.rpartition(":") for row in texts_at(page, f"{_INFO} dd.extra-phones p")]
    return (
        distinct(number for label, _, number in rows if "fax" not in label.lower()),
        distinct(number for label, _, number in rows if "fax" in label.lower()),
    )


def _services(page: LexborHTMLParser) -> tuple[str, ...]:
    entry = page.css_first(f"{_INFO} dd.features-services") or _entry(page, "Services/Products")
    return texts_at(entry, "li") or texts_at(entry, "span") or distinct([text_of(entry, " ")])


def _entry(page: LexborHTMLParser, title: str) -> LexborNode | None:
    """The `dd` under a heading, for entries that have no class."""
    pairs = pairwise(page.css(f"{_INFO} dt, {_INFO} dd"))
    return next((entry for term, entry in pairs if text_of(term) == title), None)
