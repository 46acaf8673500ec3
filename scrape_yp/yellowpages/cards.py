"""One card of a result page. Phones and websites come out as written; `leads` cleans them."""

import re
from collections.abc import Mapping

from selectolax.lexbor import LexborNode

from db.records import Company, Listing
from scrape_yp.yellowpages import linked_data, urls
from scrape_yp.yellowpages.text import (
    attribute_at,
    count,
    loose_json,
    number,
    table,
    text_at,
    texts_at,
    tidy,
)

_STARS = {"one": 1, "two": 2, "three": 3, "four": 4, "five": 5, "half": 0.5}
_CLAIMED = {"mip_claimed": True, "mip_unclaimed": False}
_LOCALITY = re.compile(r"(?P<city>.*?),? ?\b(?P<state>[A-Z]{2})(?: (?P<zip>\d{5})(?:-\d{4})?)?")
_OWN_WORDS = "From Business:"  # any other snippet is a customer's review, which is not kept


def read_card(card: LexborNode, described: Mapping[str, Company]) -> Listing | None:
    """The card's business, filled out from its JSON-LD. None if it has no id or no name."""
    link = attribute_at(card, "a.business-name", "href")
    ypid = card.attrs.get("data-ypid") or urls.ypid_of(link) or ""
    if not urls.is_ypid(ypid):
        return None
    analytics = table(loose_json(card.attrs.get("data-analytics")))
    tripadvisor = table(loose_json(attribute_at(card, "[data-tripadvisor]", "data-tripadvisor")))
    city, state, zip_code = split_locality(text_at(card, ".locality"))
    listing_type = analytics.get("listing_type")
    company = Company(
        ypid=ypid,
        name=text_at(card, "a.business-name") or "",
        phone=text_at(card, ".phones"),
        street=text_at(card, ".street-address"),
        city=city,
        state=state,
        zip=zip_code,
        service_area=_after("Serving the", text_at(card, "p.adr", " ")),
        website=tidy(attribute_at(card, "a.track-visit-website", "href")),
        categories=texts_at(card, ".categories a"),
        rating=stars(attribute_at(card, ".result-rating", "class")),
        review_count=count(text_at(card, "a.rating .count")),
        tripadvisor_rating=number(tripadvisor.get("rating"), 0, 5),
        tripadvisor_count=count(tripadvisor.get("count")),
        bbb=_bbb(text_at(card, ".bbb-rating", " ")),
        years_in_business=count(
            text_at(card, ".years-in-business .count, .years-in-business .number", " ")
        ),
        claimed=_CLAIMED.get(str(analytics.get("mip_claimed_status"))),
        advertiser=None if listing_type is None else listing_type == "sub",
        price_range=text_at(card, ".price-range"),
        amenities=texts_at(card, ".amenities-info span"),
        description=_after(_OWN_WORDS, text_at(card, ".snippet p.body")),
        yp_url=urls.public_url(link),
    )
    company = linked_data.fill(company, described.get(ypid))
    return Listing(company, _rank(text_at(card, "h2.n"))) if company.name else None


def stars(classes: str | None) -> float | None:
    """`four half` is 4.5. No stars means unrated."""
    return min(float(sum(_STARS.get(word, 0) for word in (classes or "").split())), 5.0) or None


def split_locality(text: str | None) -> tuple[str | None, str | None, str | None]:
    """City, state and ZIP, from `Austin, TX 78701` or as much of it as there is."""
    if match := _LOCALITY.fullmatch(text or ""):
        return match["city"] or None, match["state"], match["zip"]
    return text, None, None


def _after(prefix: str, text: str | None) -> str | None:
    return tidy(text.removeprefix(prefix)) if text and text.startswith(prefix) else None


def _bbb(text: str | None) -> str | None:
    if grade := re.search(r"Rating: ?([A-F][+-]?)(?!\w)", text or ""):
        return grade[1]
    return "Accredited" if text and "Accredited" in text else None


def _rank(heading: str | None) -> int | None:
    match = re.match(r"(\d{1,6})\.", heading or "", re.ASCII)
    return int(match[1]) if match else None
