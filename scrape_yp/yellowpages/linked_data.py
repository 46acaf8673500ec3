"""The JSON-LD that describes businesses: a second source when the markup changes."""

from typing import Any

from msgspec.structs import replace

from db.records import Company
from scrape_yp.yellowpages import urls
from scrape_yp.yellowpages.markup import Node
from scrape_yp.yellowpages.text import count, distinct, listed, loose_json, number, table, tidy

Entry = dict[str, Any]


def businesses(page: Node) -> dict[str, Entry]:
    """Every business that the page describes, by ypid."""
    scripts = page.css('script[type="application/ld+json"]')
    entries = (table(entry) for script in scripts for entry in listed(loose_json(script.text())))
    return {ypid: entry for entry in entries if (ypid := urls.ypid_of(_links(entry)[0]))}


def fill(own: Company, entry: Entry | None) -> Company:
    """`own`, with its blanks taken from `entry`."""
    if entry is None:
        return own
    address, geo = table(entry.get("address")), table(entry.get("geo"))
    rating, payments = table(entry.get("aggregateRating")), tidy(entry.get("paymentAccepted"))
    listing, website = _links(entry)
    return replace(
        own,
        name=own.name or tidy(entry.get("name")) or "",
        phone=own.phone or tidy(entry.get("telephone")),
        street=own.street or tidy(address.get("streetAddress")),
        city=own.city or tidy(address.get("addressLocality")),
        state=own.state or tidy(address.get("addressRegion")),
        zip=own.zip or tidy(address.get("postalCode")),
        website=own.website or tidy(website),
        emails=own.emails or distinct(listed(entry.get("email"))),
        rating=own.rating or number(rating.get("ratingValue"), 0, 5) or None,
        review_count=own.review_count or count(rating.get("reviewCount")) or own.review_count,
        price_range=own.price_range or tidy(entry.get("priceRange")),
        hours=own.hours or distinct(listed(entry.get("openingHours"))),
        latitude=number(geo.get("latitude"), -90, 90),
        longitude=number(geo.get("longitude"), -180, 180),
        payment_methods=own.payment_methods or distinct(payments.split(",") if payments else ()),
        yp_url=own.yp_url or urls.public_url(listing),
    )


def _links(entry: Entry) -> tuple[str | None, object]:
    """The listing and the website. On a result page there is only `url`, and it is the listing."""
    own_id, url = entry.get("@id"), entry.get("url")
    if isinstance(own_id, str) and urls.ypid_of(own_id):
        return own_id, url
    return url if isinstance(url, str) else None, None
