"""The practice directory's pages, with the real site's structure and weight."""

import json
import re
from dataclasses import dataclass, field
from html import escape
from urllib.parse import parse_qs, urlsplit

from scrape_yp.leads.company import Company
from scrape_yp.places.place_names import Place
from scrape_yp.practice import markup
from scrape_yp.practice.directory import Directory
from scrape_yp.practice.markup import each, one
from scrape_yp.sources.yellowpages import urls

ROBOTS = "User-agent: *\nDisallow: /search\nDisallow: /contribute/\n"

# Like the real ones, good pages are mostly script and menus, and mention captchas and blocks.
_SCRIPT = 'function guard(e){return e.blocked?captcha(e,"rate limit"):"/challenge-platform/"}\n'
_MENU = "".join(f'<li><a href="/nearby-{n}">Nearby place {n}</a></li>' for n in range(900))
_BALLAST = f"<nav><ul>{_MENU}</ul></nav><script>{_SCRIPT * 2000}</script>"


@dataclass(frozen=True, slots=True)
class Reply:
    status: int
    body: bytes
    headers: dict[str, str] = field(default_factory=dict)


def respond(directory: Directory, target: str) -> Reply:
    """What a healthy site answers to a request for `target`, a path with its query."""
    url = urlsplit(target)
    if url.path == "/robots.txt":
        return Reply(200, ROBOTS.encode(), {"Content-Type": "text/plain"})
    if (ypid := urls.ypid_of(url.path)) and (business := directory.business(ypid)):
        return Reply(200, detail_page(business))
    number = parse_qs(url.query).get("page", ["1"])[0]
    if not re.fullmatch("/[^/]+/[^/]+", url.path) or not re.fullmatch("[1-9][0-9]{0,3}", number):
        return Reply(404, b"Not Found")
    place = directory.place(url.path.split("/")[1])
    if place is None:
        return Reply(200, _frame("Invalid Search", "no_results_location", "<h1>Where?</h1>"))
    everything = directory.results(url.path)[: urls.LAST_PAGE * urls.PAGE_SIZE]
    start = (int(number) - 1) * urls.PAGE_SIZE
    businesses = [directory.listed(ypid) for ypid in everything[start : start + urls.PAGE_SIZE]]
    if not businesses:
        return nothing_found(place)
    return Reply(200, results_page(businesses, place, start, len(everything)))


def nothing_found(place: Place | None = None) -> Reply:
    return Reply(404, _frame("No results", "no_results", "<h1>Nothing found</h1>", place))


def results_page(businesses: list[Company], place: Place, start: int, total: int) -> bytes:
    end = start + len(businesses)
    cards = "".join(markup.card(listed, rank) for rank, listed in enumerate(businesses, start + 1))
    more = '<a class="next" href="/search?page=next">Next</a>' if end < total else ""
    content = f"""
<div class="search-results center-ads">{markup.ad(1)}{markup.ad(2)}</div>
<div class="search-results organic">{cards}</div>
<div class="pagination"><span>Showing {start + 1}-{end} of {total}<span>More info</span></span>\
<ul><li>1</li><li>2</li><li>{more}</li></ul></div>
{_json_script([markup.linked_data(business) for business in businesses])}"""
    return _frame(f"Made-up businesses in {place}", "search_results", content, place)


def detail_page(business: Company) -> bytes:
    described = {
        **markup.linked_data(business),
        "@id": markup.path_of(business),
        "url": business.website,
        "geo": {"latitude": business.latitude, "longitude": business.longitude},
    }
    phones = [f"Phone: {markup.dialled(phone)}" for phone in business.extra_phones]
    faxes = [f"Fax: {markup.dialled(business.fax)}"] if business.fax else []
    emails = business.emails or ("emailnotvalid@attinteractive.com",)
    content = f"""
<main id="bpp"><header id="main-header"><h1 class="business-name">{escape(business.name)}</h1>
<a class="add-to-favorites" data-ypid="{business.ypid}"></a></header>
<section id="business-info"><dl>
{one('<dd class="general-info">{}</dd>', business.description)}
<dd>{each('<a class="email-business" href="mailto:{}">Email Business</a>', emails)}</dd>
<dd class="extra-phones">{each("<p>{}</p>", (*phones, *faxes))}</dd>
<dd class="features-services">{each("<span>{}</span>", business.services)}</dd>
<dd class="payment">{", ".join(business.payment_methods)}</dd>
<dd class="social-links">{each('<a href="{}"></a>', business.social_links)}</dd>
<dd class="categories">{each('<a href="#">{}</a>', business.categories)}</dd>
</dl></section><aside>{markup.ad(3)}</aside></main>{_json_script(described)}"""
    return _frame(business.name, "more_info_details", content)


def _json_script(value: object) -> str:
    source = json.dumps(value).replace("<", "\\u003c")
    return f'<script type="application/ld+json">{source}</script>'


def _frame(title: str, page_name: str, content: str, place: Place | None = None) -> bytes:
    location = {"city": place.city, "state": place.state} if place else {}
    tracking = json.dumps({"pageName": page_name, "location": location}, separators=(",", ":"))
    return (
        f'<!DOCTYPE html><html><head><meta charset="utf-8"><title>{escape(title)}</title>'
        f"<script>var Tracking = {tracking};</script></head><body>{content}{_BALLAST}</body></html>"
    ).encode()
