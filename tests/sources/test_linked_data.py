"""Lists whose cards cannot be read, with their JSON-LD in each form that schema.org allows."""

import json

import pytest

from scrape_yp.leads.cleaning import clean
from scrape_yp.sources.yellowpages.page import read_page

LINK = "https://www.yellowpages.com/boston-ma/mip/joe-sons-123"
JOE = {
    "@type": "Plumber",
    "name": "Joe &amp; Sons",
    "url": LINK,
    "telephone": "(203) 555-0142 ext. 12",
    "address": {
        "streetAddress": "1 O&#39;Hare St",
        "addressLocality": "Boston",
        "addressRegion": "MA",
        "postalCode": 2138,
    },
}
CRUMB = {"@type": "ListItem", "item": {"@id": LINK, "name": "Crumb"}}
CRUMBS = {"@type": "BreadcrumbList", "@id": f"{LINK}#breadcrumb", "itemListElement": [CRUMB]}


@pytest.mark.parametrize(
    "documents",
    [
        [JOE],
        [[JOE]],
        [{"@graph": [JOE, CRUMBS]}],
        [{"@type": "ItemList", "itemListElement": [{"@type": "ListItem", "item": JOE}]}],
        [{"@type": "WebPage", "@id": LINK, "name": "Page", "mainEntity": JOE}],
        [JOE, CRUMBS, {"@id": f"{LINK}#breadcrumb", "name": "Crumb"}],
        [{**JOE, "address": [JOE["address"]], "telephone": [JOE["telephone"]]}],
    ],
)
def test_a_business_is_read_however_it_is_wrapped(documents):
    scripts = (f'<script type="application/ld+json">{json.dumps(d)}</script>' for d in documents)
    page = read_page(f'<html>"pageName":"search_results"{"".join(scripts)}</html>'.encode())
    (joe,) = (clean(listing).company for listing in page.listings)
    assert (joe.ypid, joe.name, joe.street, joe.zip) == (
        "123",
        "Joe & Sons",
        "1 O'Hare St",
        "02138",
    )
    assert (joe.phone, joe.phone_extension, joe.website) == ("+12035550142", "12", None)


def test_suggestions_on_a_page_with_no_results_are_not_results():
    script = f'<script type="application/ld+json">{json.dumps(JOE)}</script>'
    assert read_page(f'<html>"pageName":"no_results"{script}</html>'.encode()).kind == "no_results"
