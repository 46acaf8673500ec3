"""The JSON-LD that describes businesses: a second source when the markup changes."""

from dataclasses import fields, replace
from typing import Any

from db.records import Company
from scrape_yp.yellowpages import urls
from scrape_yp.yellowpages.text import (
    Node,
    count,
    distinct,
    listed,
    loose_json,
    number,
    table,
    tidy,
)

_FIELDS = [field.name for field in fields(Company)]


def businesses(page: Node) -> dict[str, Company]:
    """Every business that the page describes, by ypid."""
    scripts = page.css('script[type="application/ld+json"]')
    entries = (table(entry) for script in scripts for entry in listed(loose_json(script.text())))
    return {company.ypid: company for company in map(_business, entries) if company}


def fill(company: Company, fallback: Company | None) -> Company:
    """`company`, with its blanks taken from `fallback`."""
    if fallback is None:
        return company
    blanks = (name for name in _FIELDS if getattr(company, name) in (None, "", ()))
    return replace(company, **{name: getattr(fallback, name) for name in blanks})


def _business(entry: dict[str, Any]) -> Company | None:
    # On a result page `url` is the listing. On a detail page `@id` is, and `url` is the website.
    own_id, url = tidy(entry.get("@id")), tidy(entry.get("url"))
    link, website = (own_id, url) if urls.ypid_of(own_id) else (url, None)
    ypid = urls.ypid_of(link)
    if ypid is None:
        return None
    address, geo, rating = (table(entry.get(key)) for key in ("address", "geo", "aggregateRating"))
    return Company(
        ypid=ypid,
        name=tidy(entry.get("name")) or "",
        phone=tidy(entry.get("telephone")),
        street=tidy(address.get("streetAddress")),
        city=tidy(address.get("addressLocality")),
        state=tidy(address.get("addressRegion")),
        zip=tidy(address.get("postalCode")),
        website=website,
        emails=distinct(listed(entry.get("email"))),
        rating=number(rating.get("ratingValue"), 0, 5) or None,
        review_count=count(rating.get("reviewCount")) or None,
        price_range=tidy(entry.get("priceRange")),
        hours=distinct(listed(entry.get("openingHours"))),
        latitude=number(geo.get("latitude"), -90, 90),
        longitude=number(geo.get("longitude"), -180, 180),
        payment_methods=distinct((tidy(entry.get("paymentAccepted")) or "").split(",")),
        yp_url=urls.public_url(link),
    )
