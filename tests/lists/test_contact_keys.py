"""One contact has one key, whether it comes from a file or from a business."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scrape_yp.db.engine.statement import Statement
from scrape_yp.db.models import CompanyRow
from scrape_yp.leads.cleaning import real_website
from scrape_yp.leads.contact_keys import key_of, of_business
from scrape_yp.leads.packed_set import PackedSet
from scrape_yp.leads.websites import own_domain
from tests.lists.test_excluding import left_out, read

SPELLINGS = [
    ["+15125550142", "(512) 555-0142", "512.555.0142", "512-\u200b555-0142"],
    ["oakdrains@gmail.com", "Oak.Drains@gmail.com", "oak.drains+yp@googlemail.com"],
    ["pat.o'neil@oak.example", "pat.o\u2019neil@oak.example", "'pat.o'neil+a@OAK.example"],
    ["info@stra\u00dfe.example", "info@xn--strae-oqa.example", "info@strasse.example"],
    ["http://stra\u00dfe.example", "www.xn--strae-oqa.example", "https://STRASSE.example/"],
    ["http://pe\u00f1a.example", "pen\u0303a.example", "https://xn--pea-8ma.example"],
    ["\u043f\u0440\u0438\u043c\u0435\u0440.\u0440\u0444", "xn--e1afmkfd.xn--p1ai"],
    [
        "https://oak.business.site/?utm_source=gmb&utm_medium=referral", "oak.business.site",
        "http://www.oak.business.site:80/index.html#about", "oak.business.site?gclid=1",
        "https://www.yellowpages.com/click?to=https%3A%2F%2Foak.business.site",
    ],
    [
        "https://www.facebook.com/Oak's-Caf\u00e9/?ref=hl", "fb.com/oak%27s-caf%C3%A9",
        "https://en-gb.facebook.com/oak's-caf\u00e9?fref=ts&fbclid=1",
    ],
    ["facebook.com/profile.php?id=1&x=2", "https://m.facebook.com/profile.php?x=2&sk=about&id=1"],
]  # fmt: skip


def matches(text, link):
    """Whether it is the business's website now, or was once."""
    keys, website = read(text).keys, real_website(link)
    now = not keys.isdisjoint(of_business([], website, own_domain(website)))
    assert now is not keys.isdisjoint(of_business([website], None, None))
    return now


@pytest.mark.parametrize("spellings", SPELLINGS)
def test_every_spelling_has_one_key_and_is_found_in_a_file(spellings):
    [key] = set(map(key_of, spellings))
    assert key_of(key) == key
    for spelling in spellings:
        assert key in read(f'Oak,"{spelling}",2026').keys, spelling


@pytest.mark.parametrize(
    ("text", "link", "expected"),
    [
        ("oak.business.site/contact", "https://oak.business.site/menu", True),
        ("elm.business.site,business.site", "https://oak.business.site", False),
        ("xn--strae-oqa.example", "https://www.stra\u00dfe.example", True),
        ("strasse.example", "https://xn--strae-oqa.example", True),
        ("owner@stra\u00dfe.example", "https://strasse.example", True),
        (
            "https://oak.business.site/?utm_source=gmb",
            "https://oak.business.site/?utm_source=gmb",
            True,
        ),
        ("owner@oak.example", "https://shop.oak.example/a", True),
        ("facebook.com/oak", "https://facebook.com/oak/about", True),
        ("facebook.com/oak,facebook.com", "https://facebook.com/oakley", False),
        ("facebook.com/profile.php?id=1", "https://facebook.com/profile.php?id=2", False),
        ("facebook.com/profile.php", "https://facebook.com/profile.php?id=2", False),
        ("yelp.com/biz/elm,yelp.com/biz/", "https://yelp.com/biz/oak", False),
        ("yelp.com/biz/oak/photos", "https://yelp.com/biz/oak", True),
        ("sites.google.com/view/elm,sites.google.com", "https://sites.google.com/view/oak", False),
        ("oak.setmore.com/book", "https://oak.setmore.com", True),
        ("tiktok.com/@oak.drains", "https://www.tiktok.com/@oak.drains?lang=en", True),
        ("http://home.comcast.net/~oak", "http://home.comcast.net/~oak", True),
        ("http://home.comcast.net/~elm", "http://home.comcast.net/~oak", False),
    ],
)
def test_which_links_are_one_business_s(text, link, expected):
    assert matches(text, link) is expected


def test_dots_count_in_a_mailbox_that_is_not_at_gmail():
    assert key_of("oak.drains@yahoo.com") != key_of("oakdrains@yahoo.com")


@settings(derandomize=True, deadline=None)
@given(
    st.sampled_from(["oak.example", "www.facebook.com", "oak.business.site", "127.0.0.1:81"]),
    st.lists(st.sampled_from([*"/?&=#.,;'()@+!~:aB5\u00df", "%2C", "%0A", "utm_x=", "a.b"])),
)
def test_a_link_matches_itself_letter_for_letter(host, parts):
    link = f"https://{host}/{''.join(parts)}"
    assert matches(f'Oak,"{link}",2026', link)


@settings(derandomize=True, deadline=None)
@given(st.lists(st.text("ab\u00df", max_size=12)))
def test_a_packed_set_is_a_set(texts):
    packed, backwards = PackedSet(), PackedSet()
    assert sum(map(packed.add, texts)) == sum(map(backwards.add, texts[::-1])) == len(set(texts))
    assert list(packed) == list(backwards)
    assert sorted(packed) == sorted(set(texts))


def test_strings_that_share_a_bucket_stay_apart():
    packed = PackedSet()
    assert all(packed.add(str(number)) for number in range(0, 100_000, 2))
    assert all((str(number) in packed) == (number % 2 == 0) for number in range(100_000))
    assert sorted(map(int, packed)) == list(range(0, 100_000, 2))


def test_any_contact_that_a_business_has_shown_leaves_it_out(database, store, tmp_path):
    store(
        {"phone": "(512) 555-0100"},
        {"name": "Oak", "phone": "(512) 555-0101", "website": "https://mall.example/oak"},
        {"name": "Elm", "yp_url": "https://www.yellowpages.com/austin-tx/mip/elm-3"},
    )
    others = {
        "1": ["+15125550142", "oak.drains@gmail.com", "https://www.moved.example/home"],
        "2": ["https://mall.example/old-oak"],
    }
    with database.write():
        for ypid, contacts in others.items():
            update = CompanyRow.update(other_contacts=json.dumps(contacts), domain=None)
            database.change(Statement(update.where(CompanyRow.ypid == ypid)))
    cases = {
        "512 555 0142": "1",
        "oakdrains@gmail.com": "1",
        "moved.example": "1",
        "owner@moved.example": "1",
        "mall.example/old-oak": "2",
        "mall.example/ash": "",
        "mall.example": "2",
        "https://www.yellowpages.com/austin-tx/mip/elm-3?lid=7": "3",
        "https://www.yellowpages.com/austin-tx/mip/elm-33": "",
    }
    for text, ypids in cases.items():
        (path := tmp_path / "crm.csv").write_text(f"{text}\n")
        assert left_out(database, path) == ypids, text
