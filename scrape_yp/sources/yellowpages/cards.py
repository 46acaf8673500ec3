"""One card of a result page. Phones and websites come out as written; `leads` cleans them."""

import re
from collections.abc import Mapping

from selectolax.lexbor import LexborNode

from scrape_yp.leads.company import Company, Listing
from scrape_yp.sources.markup import first_of_each_class, text_at, text_of, texts_at, value_of
from scrape_yp.sources.values import count, loose_json, number, table
from scrape_yp.sources.yellowpages import linked_data, urls
from scrape_yp.words import tidy

_STARS = {"one": 1, "two": 2, "three": 3, "four": 4, "five": 5, "half": 0.5}
_CLAIMED = {"mip_claimed": True, "mip_unclaimed": False}
_LOCALITY = re.compile(r"(?P<city>.*?),? ?\b(?P<state>[A-Z]{2})(?: (?P<zip>\d{5})(?:-\d{4})?)?")
_GRADE = re.compile(r"Rating: ?([A-F][+-]?)(?!\w)")
_RANK = re.compile(r"(\d{1,6})\.", re.ASCII)
_OWN_WORDS = "From Business:"  # any other snippet is a customer's review, which is not kept


def read_cards(
    cards: list[LexborNode], described: Mapping[str, linked_data.Entry]
) -> list[Listing]:
    """The listings of the cards that can be read. Each card is removed from the tree.

    Cards are read last first, since an unclosed card contains the next and would take its fields.
    """
    listings = []
    for card in reversed(cards):
        listings.append(_read_card(card, described))
        card.decompose(recursive=False)
    return list(filter(None, reversed(listings)))


def _read_card(card: LexborNode, described: Mapping[str, linked_data.Entry]) -> Listing | None:
    """The card's business, filled out from its JSON-LD. None if it has no id or no name."""
    part = first_of_each_class(card).get
    anchor = card.css_first("a.business-name")
    link = value_of(anchor, "href")
    ypid = card.attrs.get("data-ypid") or urls.ypid_of(link) or ""
    if not urls.is_ypid(ypid):
        return None
    analytics = table(loose_json(card.attrs.get("data-analytics")))
    tripadvisor = table(loose_json(value_of(part("ratings"), "data-tripadvisor")))
    city, state, zip_code = split_locality(text_of(part("locality")))
    listing_type = analytics.get("listing_type")
    company = Company(
        ypid=ypid,
        name=text_of(anchor) or "",
        phone=text_of(part("phones")),
        street=text_of(part("street-address")),
        city=city,
        state=state,
        zip=zip_code,
        service_area=_service_area(part("adr")),
        website=tidy(value_of(part("track-visit-website"), "href")),
        categories=texts_at(part("categories"), "a"),
        rating=stars(value_of(part("result-rating"), "class")),
        review_count=count(text_at(part("rating"), ".count")),
        tripadvisor_rating=number(tripadvisor.get("rating"), 0, 5),
        tripadvisor_count=count(tripadvisor.get("count")),
        bbb=_bbb(text_of(part("bbb-rating"), " ")),
        years_in_business=count(text_at(part("years-in-business"), ".count, .number", " ")),
        claimed=_CLAIMED.get(str(analytics.get("mip_claimed_status"))),
        advertiser=None if listing_type is None else listing_type == "sub",
        price_range=text_of(part("price-range")),
        amenities=texts_at(part("amenities-info"), "span"),
        description=_after(_OWN_WORDS, text_at(part("snippet"), "p.body")),
        yp_url=urls.public_url(link),
    )
    company = linked_data.fill(company, described.get(ypid))
    return Listing(company, _rank(text_of(part("n")))) if company.name else None


def stars(classes: str | None) -> float | None:
    """`four half` is 4.5. No stars means unrated."""
    if not classes:
        return None
    return min(float(sum(_STARS.get(word, 0) for word in classes.split())), 5.0) or None


def split_locality(text: str | None) -> tuple[str | None, str | None, str | None]:
    """City, state and ZIP, from `Austin, TX 78701` or as much of it as there is."""
    if match := _LOCALITY.fullmatch(text or ""):
        return match["city"] or None, match["state"], match["zip"]
    return text, None, None


def _service_area(address: LexborNode | None) -> str | None:
    if "Serving" not in (text_of(address) or ""):  # most have none, and a selector is slow
        return None
    return _after("Serving the", text_at(address, "p.adr", " "))


def _after(prefix: str, text: str | None) -> str | None:
    if not text or not text.startswith(prefix):
        return None
    return text.removeprefix(prefix).lstrip() or None


def _bbb(text: str | None) -> str | None:
    if text and (grade := _GRADE.search(text)):
        return grade[1]
    return "Accredited" if text and "Accredited" in text else None


def _rank(heading: str | None) -> int | None:
    match = _RANK.match(heading or "")
    return int(match[1]) if match else None
