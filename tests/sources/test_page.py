import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import asdict, replace

from scrape_yp.leads.cleaning import clean
from scrape_yp.leads.company import Company
from scrape_yp.places.place_names import Place
from scrape_yp.practice import pages
from scrape_yp.practice.directory import Directory
from scrape_yp.sources.yellowpages import urls
from scrape_yp.sources.yellowpages.page import read_page
from scrape_yp.words import MAX_TEXT, tidy

DIRECTORY = Directory(["plumbers"], ["Austin, TX"], 200)
YPIDS = DIRECTORY.results("/austin-tx/plumbers")
GOOD = pages.respond(DIRECTORY, "/austin-tx/plumbers?page=2").body
FILLER = "<p>Lorem ipsum dolor sit amet.</p>" * 50


def companies(body):
    return [clean(listing).company for listing in read_page(body).listings]


def card(inside):
    html = (
        '<html><div class="search-results organic"><div class="result" data-ypid="7">'
        f'<a class="business-name">Seven</a>{inside}</div></div></html>'
    )
    return companies(html.encode())[0]


def test_a_result_page_gives_every_field_and_leaves_out_ads():
    page = read_page(GOOD)
    assert (page.kind, page.total, page.has_next, page.place) == (
        "results",
        200,
        True,
        "Austin, TX",
    )
    assert [listing.rank for listing in page.listings] == list(range(31, 61))
    assert companies(GOOD) == [DIRECTORY.listed(ypid) for ypid in YPIDS[30:60]]
    assert 200_000 < len(GOOD) < 300_000


@pytest.mark.parametrize(
    ("inside", "fields"),
    [
        (
            '<div class="locality">Weston, CT 06883-1234</div>',
            {"city": "Weston", "state": "CT", "zip": "06883"},
        ),
        ('<div class="locality">Weston, CT</div>', {"city": "Weston", "state": "CT"}),
        ('<p class="adr">Serving theDurham Area</p>', {"service_area": "Durham Area"}),
        ('<div class="categories"><a>A, B</a><a>C</a></div>', {"categories": ("A, B", "C")}),
        (
            '<div class="years-in-business"><div class="number">1</div></div>',
            {"years_in_business": 1},
        ),
        ('<div class="years-with-yp"><div class="count">9 Years</div></div>', {}),
        ('<div class="result-rating zero"></div>', {}),
        ('<a class="rating"><span class="count">(1,204)</span></a>', {"review_count": 1204}),
        ('<div class="snippet"><p class="body">Pat says: great!</p></div>', {}),
        ('<div class="bbb-rating"><i>Accredited</i><i>Business</i></div>', {"bbb": "Accredited"}),
        ('<div class="bbb-rating"></div><div class="price-range"> </div>', {}),
        ('<div class="ratings" data-tripadvisor="{broken"></div>', {}),
        ('<a class="track-visit-website" href="javascript:alert(1)"></a>', {}),
    ],
)
def test_the_traps_of_a_card(inside, fields):
    assert card(inside) == Company("7", "Seven", **fields)


@pytest.mark.parametrize(
    ("html", "status", "kind"),
    [
        (f"<html>{FILLER}<script>_cf_chl_opt</script></html>", 200, "blocked"),
        (f'<html><div id="cf-error-details"></div>{FILLER}</html>', 404, "blocked"),
        (f'<html><div id="px-captcha"></div>{FILLER}', 503, "blocked"),
        (f"<html><h1>Verify you are human</h1>{FILLER}</html>", 200, "blocked"),
        (f"<html><h1>Access Denied</h1>{FILLER}", 200, "blocked"),
        ("", 200, "blocked"),
        ("<html>ok</html>", 200, "blocked"),
        ("Please try again later", 503, "unknown"),
        ("Not Found", 404, "unknown"),
        (f"<html>{FILLER}</html>", 200, "unknown"),
        ('<html>"pageName":"home" captcha</html>', 200, "unknown"),
        (
            '<html>"pageName":"search_results"<div class="search-results organic"></div></html>',
            200,
            "unknown",
        ),
        ('<html>"pageName":"search_results"</html>', 404, "no_results"),
        ('<html>"pageName":"no_results_location"</html>', 200, "invalid_location"),
        ("<html><title>Invalid Search</title></html>", 200, "invalid_location"),
    ],
)
def test_kinds_of_page(html, status, kind):
    assert read_page(html.encode(), status).kind == kind


def test_a_good_page_is_good_whatever_words_it_holds():
    body = GOOD.replace(b"<body>", b"<body>Access denied Locksmiths <script>_cf_chl_opt</script>")
    assert read_page(body).kind == "results"


def test_a_renamed_phone_class_is_filled_from_json_ld():
    assert companies(GOOD.replace(b'class="phones', b'class="tel')) == companies(GOOD)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "windows-1252"])
def test_a_page_is_decoded_as_a_browser_would(encoding):
    assert any("ñ" in company.name for company in companies(GOOD))
    text = GOOD.decode().replace("utf-8", encoding) if "1252" in encoding else GOOD.decode()
    assert companies(text.encode(encoding)) == companies(GOOD)


def test_text_is_printable_and_bounded():
    assert card(f'<div class="price-range">\x1b[2J\u202ea\0{"b" * 9999}</div>').price_range == (
        "[2Ja".ljust(MAX_TEXT, "b")
    )


def test_a_detail_page_gives_its_own_business():
    for ypid in YPIDS[:25]:
        business = DIRECTORY.business(ypid)
        only_on_cards = dict.fromkeys(
            ["service_area", "tripadvisor_rating", "tripadvisor_count", "bbb", "years_in_business",
             "claimed", "advertiser", "price_range"]
        )  # fmt: skip
        expected = replace(business, amenities=(), **only_on_cards)
        assert companies(pages.detail_page(business)) == [expected]


@pytest.mark.parametrize(
    ("link", "emails"),
    [
        (
            '<a class="email-business" href="mailto:A@Shop.example?subject=Hi"></a>',
            ("a@shop.example",),
        ),
        (
            '<a class="email-business" href="mailto:a@x.example,%20b@x.example"></a>',
            ("a@x.example", "b@x.example"),
        ),
        (
            '<a class="email-business" href="/cdn-cgi/l/email-protection#107150723e737f"></a>',
            ("a@b.co",),
        ),
        ('<span data-cfemail="107150723e737f"></span>', ("a@b.co",)),
        ('<span data-cfemail="zz"></span>', ()),
        ('<a class="email-business" href="mailto:emailnotvalid@attinteractive.com"></a>', ()),
        ('<script>{"support": "help@other.example"}</script>', ()),
    ],
)
def test_email_addresses_on_a_detail_page_with_no_json_ld(link, emails):
    html = (
        '<html><main id="bpp"><header id="main-header"><h1 class="business-name">Seven</h1>'
        f'<a data-ypid="7"></a></header><section id="business-info">{link}'
        '<p class="social-links"><a href="https://www.facebook.com/platform"></a></p>'
        "</section></main></html>"
    )
    assert companies(html.encode()) == [Company("7", "Seven", emails=emails)]


@settings(max_examples=60)
@given(st.integers(20, len(GOOD) - 1))
def test_a_cut_page_is_never_read(end):
    page = read_page(GOOD[:end])
    assert (page.kind, page.cut_short, page.listings) == ("unknown", True, ())


@settings(max_examples=60)
@given(
    st.lists(
        st.tuples(st.integers(0, 45_000), st.integers(0, 300), st.binary(max_size=20)), max_size=20
    )
)
def test_damage_never_raises_and_what_is_read_can_be_stored(wounds):
    body = bytearray(GOOD)
    for start, length, junk in wounds:
        body[start : start + length] = junk
    for company in companies(bytes(body)):
        assert company.ypid
        assert company.name
        json.dumps(asdict(company), ensure_ascii=False, allow_nan=False).encode()


JSON = st.recursive(
    st.none() | st.booleans() | st.floats() | st.integers() | st.text(st.characters()),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(
        ["ratingValue", "reviewCount", "latitude", "postalCode"]), inner),
    max_leaves=4,
)  # fmt: skip
KEYS = ["telephone", "address", "geo", "aggregateRating", "openingHours", "email", "@id"]


@given(st.dictionaries(st.sampled_from(KEYS), JSON))
def test_json_ld_of_any_shape_costs_no_card(entry):
    source = json.dumps([{**entry, "url": "/a/mip/seven-7"}]).replace("<", "\\u003c")
    company = card(f'<script type="application/ld+json">{source}</script>')
    assert company.name == "Seven"
    json.dumps(asdict(company), ensure_ascii=False, allow_nan=False).encode()


@settings(max_examples=50)
@given(st.text(min_size=1).filter(lambda name: tidy(name) == name))
def test_any_name_comes_back_as_written(name):
    business = replace(DIRECTORY.listed(YPIDS[0]), name=name)
    assert companies(pages.results_page([business], Place("Austin", "TX"), 0, 1)) == [business]


@given(st.text("a \t\n\xa0\u2003\u200b\x1b\x85", max_size=8))
def test_tidy_text_is_printable_with_single_spaces(text):
    tidied = tidy(text) or ""
    assert tidied.isprintable()
    assert tidied == " ".join(tidied.split())
    assert tidied.count("a") == text.count("a")


@pytest.mark.parametrize(
    ("link", "path", "ypid"),
    [
        ("/waco-tx/mip/a-1-plumbing-77?lid=5#top", "/waco-tx/mip/a-1-plumbing-77", "77"),
        (" HTTPS://www.yellowpages.com/waco-tx/mip/77/ ", "/waco-tx/mip/77/", "77"),
        ("//www.yellowpages.com/waco-tx/mip/café-77", "/waco-tx/mip/caf%C3%A9-77", "77"),
        ("/waco-tx/mip/shop-77/reviews", None, None),
        ("/search?next=/waco-tx/mip/shop-77", None, None),
        (None, None, None),
    ],
)
def test_a_link_gives_a_businesss_page_and_id(link, path, ypid):
    assert (urls.detail_path(link), urls.ypid_of(link)) == (path, ypid)


def test_a_heading_of_the_same_class_around_the_name_is_not_taken_for_it():
    body = GOOD.replace(b'<h2 class="n"', b'<h2 class="n business-name"')
    assert body != GOOD
    assert companies(body) == companies(GOOD)


def test_a_charset_that_cannot_decode_the_page_makes_it_unknown():
    body = "<html><head><meta charset=punycode></head>Peñasco</html>".encode()
    assert read_page(body).kind == "unknown"
