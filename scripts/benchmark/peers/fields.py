"""The main fields of a result page, through parsel, which both peers use."""

from collections.abc import Iterator
from typing import Any


def rows(page: Any) -> Iterator[dict[str, Any]]:
    for card in page.css("div.search-results.organic div.result"):
        yield {
            "ypid": card.attrib["data-ypid"],
            "name": "".join(card.css("a.business-name ::text").getall()),
            "phone": card.css(".phones::text").get(),
            "street": card.css(".street-address::text").get(),
            "locality": card.css(".locality::text").get(),
            "categories": card.css(".categories a::text").getall(),
            "website": card.css("a.track-visit-website::attr(href)").get(),
            "rating": card.css(".result-rating::attr(class)").get(),
            "review_count": card.css("a.rating .count::text").get(),
            "years_in_business": card.css(".years-in-business .count ::text").get(),
        }


def next_url(page: Any, url: str) -> str | None:
    search, _, number = url.partition("?page=")
    return f"{search}?page={int(number or 1) + 1}" if page.css(".pagination a.next") else None
