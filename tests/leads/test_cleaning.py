import pytest
from hypothesis import given
from hypothesis import strategies as st

from scrape_yp.leads.cleaning import canonical_url, clean, e164
from scrape_yp.leads.company import Company, Listing
from scrape_yp.leads.websites import own_domain


@pytest.mark.parametrize(
    ("written", "phone"),
    [
        ("(512) 555-0142", "+15125550142"),
        ("1-512-555-0142 ext. 3", "+15125550142"),
        ("555-0142", None),
        ("Call now", None),
        (None, None),
    ],
)
def test_phones(written, phone):
    assert e164(written) == phone


@given(st.from_regex(r"\([0-9]{3}\) [0-9]{3}-[0-9]{4}", fullmatch=True))
def test_the_shortcut_for_the_sites_own_spelling_agrees_with_the_library(written):
    assert e164(written) == e164(written.replace("-", " "))


@pytest.mark.parametrize(
    ("written", "url"),
    [
        ("HTTP://WWW.Shop.Example:80/", "http://www.shop.example"),
        ("shop.example/Menu", "http://shop.example/Menu"),
        ("shop.example:8080", "http://shop.example:8080"),
        ("https://a.example/?utm_source=yp&gclid=1#top", "https://a.example"),
        (
            "https://a.example/s?id=7&utm_x=1&q=a%20b&cid=9",
            "https://a.example/s?id=7&q=a%20b&cid=9",
        ),
        ("https://a.example/#/store/7", "https://a.example/#/store/7"),
        ("https://user:secret@a.example/x", "https://a.example/x"),
        ("https://a.example/\x1b]0;x\x07\x9b?b=\u202e\x00c", "https://a.example/]0;x?b=c"),
        ("\x1bhttps://a.exam\x7fple/\r\nmenu", "https://a.example/menu"),
        ("http:\\\\a.example\\menu", "http://a.example/menu"),
        ("https://WWW.Stra\xdfe.example/", "https://www.xn--strae-oqa.example"),
        ("stra%C3%9Fe.example", "http://xn--strae-oqa.example"),
        ("http://XN--STRAE-OQA.example", "http://xn--strae-oqa.example"),
        ("http://pin\u0303a\u3002example", "http://xn--pia-8ma.example"),
        ("javascript:alert(1)", None),
        ("/austin-tx/mip/x-1", None),
        ("http://[broken", None),
        ("", None),
    ],
)
def test_websites_lose_tracking_and_keep_working_parameters(written, url):
    assert canonical_url(written) == url


@pytest.mark.parametrize(
    ("website", "domain"),
    [
        ("https://www.shop.example.co.uk/a", "example.co.uk"),
        ("https://a.wixsite.com/shop", "a.wixsite.com"),
        ("https://www.shop.xn--55qx5d.cn", "shop.xn--55qx5d.cn"),
        ("https://m.facebook.com/shop", None),
        ("https://shop.localsearch.com", None),
        ("http://192.0.2.7", None),
    ],
)
def test_a_domain_is_the_businesss_own(website, domain):
    assert own_domain(website) == domain


@given(
    st.sampled_from(["", "http://", "https://a.example/"]), st.text("ab.:/?#&=@[] %_ñ1ß\\\x1b\n")
)
def test_a_canonical_url_is_its_own_canonical_form(start, rest):
    url = canonical_url(start + rest)
    assert canonical_url(url) == url
    assert url is None or url.isprintable()
    assert own_domain(url) is None or own_domain(url) in url


def test_a_listing_is_stored_with_plain_links_and_e_mail_addresses():
    listed = Company(
        "1",
        "Pat's",
        website="https://www.yellowpages.com/go?to=http://stra%C3%9Fe.example/%1Ba",
        emails=("mailto:Pat.O%E2%80%99Neil@gmail.com",),
        social_links=("https://facebook.com/\x1bpat",),
    )
    stored = clean(Listing(listed)).company
    assert stored.website == "http://xn--strae-oqa.example/a"
    assert stored.domain == "xn--strae-oqa.example"
    assert stored.emails == ("pat.o'neil@gmail.com",)
    assert stored.social_links == ("https://facebook.com/pat",)
