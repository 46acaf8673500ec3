"""A made-up business in the site's own markup: as a card, as an ad, and as JSON-LD."""

import json
from html import escape

from scrape_yp.leads.company import Company
from scrape_yp.sources.yellowpages import urls

_STAR_WORDS = ("zero", "one", "two", "three", "four", "five")


def card(business: Company, rank: int) -> str:
    analytics = {
        "ypid": business.ypid,
        "listing_type": "sub" if business.advertiser else "free",
        "mip_claimed_status": "mip_claimed" if business.claimed else "mip_unclaimed",
    }
    link = path_of(business) + ("?lid=1001" if business.advertiser else "")
    website = business.website and f"{business.website}?utm_source=yp&utm_medium=listing"
    snippet = business.description and f"From Business: {business.description}"
    return f"""
<div class="result" data-ypid="{business.ypid}" data-analytics="{escape(json.dumps(analytics))}">
<div class="v-card"><div class="info"><div class="info-section info-primary">
<h2 class="n">{rank}. <a class="business-name" href="{link}">\
<span>{escape(business.name)}</span></a></h2>
<div class="categories">{each('<a href="#">{}</a>', business.categories)}</div>
{_ratings(business)}
<div class="links">{one('<a class="track-visit-website" href="{}">Website</a>', website)}</div>
<div class="badges">{one(_YEARS, business.years_in_business)}\
<div class="years-with-yp"><div class="count">3 Years</div></div></div>
<div class="amenities-info">{each("<span>{}</span>", business.amenities)}</div></div>
<div class="info-section info-secondary">
{one('<div class="phones phone primary">{}</div>', dialled(business.phone))}
{_address(business)}{one('<div class="price-range">{}</div>', business.price_range)}</div>
<div class="snippet"><p class="body">{escape(snippet or "They came on time, says a customer.")}</p>
</div></div></div></div>"""


_YEARS = '<div class="years-in-business"><div class="count"><strong>{} Years</strong></div></div>'


def ad(number: int) -> str:
    """Ads are businesses that no search lists, so a crawl that keeps one breaks the truth."""
    return (
        f'<div class="result flash-ad" data-ypid="9999{number}"><h2 class="n">'
        f'<a class="business-name" href="/nationwide/mip/sponsor-9999{number}?lid=7">'
        f'Sponsor {number}</a></h2><div class="phone">(800) 555-010{number}</div></div>'
    )


def linked_data(business: Company) -> dict[str, object]:
    address = {
        "streetAddress": business.street,
        "addressLocality": business.city,
        "addressRegion": business.state,
        "postalCode": business.zip,
    }
    rating = {"ratingValue": business.rating, "reviewCount": business.review_count}
    entry = {
        "@type": "LocalBusiness",
        "name": business.name,
        "url": business.yp_url,
        "telephone": dialled(business.phone),
        "address": business.street and address,
        "aggregateRating": business.rating and rating,
        "openingHours": business.hours,
    }
    return {key: value for key, value in entry.items() if value}


def path_of(business: Company) -> str:
    return urls.detail_path(business.yp_url) or ""


def dialled(phone: str | None) -> str | None:
    return phone and f"({phone[2:5]}) {phone[5:8]}-{phone[8:]}"


def one(template: str, value: object) -> str:
    return template.format(escape(str(value))) if value else ""


def each(template: str, values: tuple[str, ...]) -> str:
    return "".join(one(template, value) for value in values)


def _address(business: Company) -> str:
    if business.service_area:
        return one('<p class="adr">Serving the</br>{}</p>', business.service_area)
    street = one('<div class="street-address">{}</div>', business.street)
    locality = one(
        '<div class="locality">{}</div>', f"{business.city}, {business.state} {business.zip or ''}"
    )
    return f'<div class="adr">{street}{locality}</div>'


def _ratings(business: Company) -> str:
    advice = {"rating": str(business.tripadvisor_rating), "count": str(business.tripadvisor_count)}
    tripadvisor = one(' data-tripadvisor="{}"', business.tripadvisor_rating and json.dumps(advice))
    stars = ""
    if business.rating:
        words = _STAR_WORDS[int(business.rating)] + (" half" if business.rating % 1 else "")
        stars = (
            f'<a class="rating" href="#"><div class="result-rating {words}"></div>'
            f'<span class="count">({business.review_count})</span></a>'
        )
    bbb = one('<span class="bbb-rating">BBB Rating: {}</span>', business.bbb)
    return f'<div class="ratings"{tripadvisor}>{stars}{bbb}</div>'
