"""The JSON-LD that describes businesses: a second source when the markup changes."""

import html
import re
from collections.abc import Iterator
from typing import Any

from msgspec.structs import replace

from scrape_yp.leads.company import Company
from scrape_yp.sources.markup import Node
from scrape_yp.sources.values import count, distinct, listed, loose_json, number, table
from scrape_yp.sources.yellowpages import urls
from scrape_yp.words import tidy

Entry = dict[str, Any]

_CONTAINERS = ("@graph", "mainEntity", "itemListElement", "item")
# These link to a business's page, and bear its name, without being the business.
_ABOUT_A_BUSINESS = re.compile("Breadcrumb|Page$|Review$|ImageObject$")
_ENTITY = re.compile(r"&#?\w{1,10};")  # only with its semicolon: `?a=1&copy=2` has none


def businesses(page: Node) -> dict[str, Entry]:
    """Every business that the page describes, by ypid.

    Of two entries for one, the fuller is kept.
    """
    found: dict[str, Entry] = {}
    for script in page.css('script[type="application/ld+json"]'):
        for entry in _entries(loose_json(script.text())):
            ypid = urls.ypid_of(_listing(entry))
            if ypid and (ypid not in found or _fullness(entry) > _fullness(found[ypid])):
                found[ypid] = entry
    return found


def fill(own: Company, entry: Entry | None) -> Company:
    """`own`, with its blanks taken from `entry`."""
    if entry is None:
        return own
    address, geo = _object(entry.get("address")), _object(entry.get("geo"))
    if own.city and own.city.lower() != (_text(address.get("addressLocality")) or own.city).lower():
        address = {}  # half of another address would not complete this one
    rating, payments = _object(entry.get("aggregateRating")), _text(entry.get("paymentAccepted"))
    return replace(
        own,
        name=own.name or _text(entry.get("name")) or "",
        phone=own.phone or _text(entry.get("telephone")),
        street=own.street or _text(address.get("streetAddress")),
        city=own.city or _text(address.get("addressLocality")),
        state=own.state or _text(address.get("addressRegion")),
        zip=own.zip or _zip(address.get("postalCode")),
        website=own.website or _website(entry),
        emails=own.emails or _texts(entry.get("email")),
        rating=own.rating or number(rating.get("ratingValue"), 0, 5) or None,
        review_count=own.review_count or count(rating.get("reviewCount")) or own.review_count,
        price_range=own.price_range or _text(entry.get("priceRange")),
        hours=own.hours or _texts(entry.get("openingHours")),
        latitude=number(geo.get("latitude"), -90, 90),
        longitude=number(geo.get("longitude"), -180, 180),
        payment_methods=own.payment_methods or distinct(payments.split(",") if payments else ()),
        yp_url=own.yp_url or urls.public_url(_listing(entry)),
    )


def _entries(document: object) -> Iterator[Entry]:
    """The objects in a JSON-LD document, in order, however they are wrapped."""
    pending = [document]
    while pending:
        value = pending.pop()
        if isinstance(value, list):
            pending += reversed(value)
        elif isinstance(value, dict):
            kind = str(value.get("@type"))
            if not _ABOUT_A_BUSINESS.search(kind):
                yield value
            if "Breadcrumb" not in kind:
                pending += [value[key] for key in _CONTAINERS if key in value]


def _fullness(entry: Entry) -> tuple[bool, int]:
    return "address" in entry or "telephone" in entry, len(entry)


def _listing(entry: Entry) -> str | None:
    """The link to the business's page on the directory: `@id` on that page, and `url` in a list."""
    links = (entry.get("@id"), entry.get("url"))
    return next((link for link in links if isinstance(link, str) and urls.ypid_of(link)), None)


def _website(entry: Entry) -> str | None:
    url = _text(entry.get("url"))
    return None if urls.ypid_of(url) else url


def _object(value: object) -> Entry:
    """The value as an object.

    Schema.org allows a list in place of any value: the first is taken.
    """
    return table(value[0] if isinstance(value, list) and value else value)


def _text(value: object) -> str | None:
    if value is None:
        return None
    if isinstance(value, list) and value:
        value = value[0]
    if isinstance(value, str) and "&" in value:
        value = _ENTITY.sub(lambda entity: html.unescape(entity[0]), value)
    return tidy(str(value) if type(value) is int else value)


def _texts(value: object) -> tuple[str, ...]:
    return distinct([_text(item) for item in listed(value)]) if value else ()


def _zip(value: object) -> str | None:
    """The ZIP code as text, with the leading zeros that it loses if it is given as a number."""
    if isinstance(value, int | float):
        return f"{int(value):05}" if 500 <= value <= 99999 else None
    return _text(value)
