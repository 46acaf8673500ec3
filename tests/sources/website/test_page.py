"""Everything but addresses that is read from a page of a business's website."""

from html import escape

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scrape_yp.sources.website.page import WebPage, read_page

HOME = "https://www.joes.test/"


def read(html, url=HOME):
    return read_page(html.encode(), url)


def links(*hrefs):
    return "".join(f'<a href="{href}">Go</a>' for href in hrefs)


@pytest.mark.parametrize(
    "html",
    [
        "<title>Joes.test is for sale | Names</title>" + "<p>Pay by instalments.</p>" * 500,
        "<p>This domain may be for sale. sales@broker.test 512-555-0142",
        '<script>window.onload=function(){window.location.href="/lander"}</script>',
        '<html data-adblockkey="key"><title>joes.test</title>',
        '<title>Account Suspended</title><a href="mailto:webmaster@joes.test">Your host</a>',
        "<h1>The domain joes.test has expired</h1>",
        "<title>Apache2 Debian Default Page: It works</title>" + "<p>Configure it.</p>" * 200,
        "<h1>It works!</h1>",
        "<title>Index of /</title>",
        "<p>Sorry, this store is currently unavailable.",
        "<h1>Joe's</h1><h2>Our new website is coming soon!</h2>",
        "<title>joes.test - Under Construction</title>",
    ],
)
def test_a_stand_in_is_parked_and_gives_nothing(html):
    assert read(html) == WebPage(HOME, "parked")


@pytest.mark.parametrize(
    "html",
    [
        "<script>window._cf_chl_opt = {}</script><p>help@shield.test",
        '<meta http-equiv="refresh" content="0;/.well-known/sgcaptcha/?r=%2F">',
        "<title>403 Forbidden</title>",
        "<title>Just a moment...</title>",
    ],
)
def test_a_challenge_is_refused_and_gives_nothing(html):
    assert read(html) == WebPage(HOME, "refused")


@pytest.mark.parametrize(
    "html",
    [
        "",
        "<title>Blocked drains?</title><p>Access denied to your own sink? We fix it.",
        '<script src="/cdn-cgi/challenge-platform/scripts/jsd/main.js"></script><p>Welcome',
        "<title>Homes for sale</title><p>This house is for sale. Suspended ceilings fitted.",
        "<h1>Joe's</h1><p>New patio coming soon",
        "<h1>Coming soon</h1><p>Meanwhile, call 512-555-0142",
        '<h1>Coming soon</h1><a href="/contact">Contact</a>',
    ],
)
def test_alarming_words_leave_a_page_live(html):
    assert read(html).status == "live"


@pytest.mark.parametrize(
    "html",
    [
        '<a href="tel:+1%20512%20555%200142;ext=2">Call</a>',
        "Call (512) 555-0142 or 1-512-555-0142",
        "<span>TX 78701</span><span>512.555.0142</span>",
        "Phone: 512-555-0142 Fax: 512-555-0199",
        "512-555-0142 Fax 512-555-0199",
        "512-555-0142 (office), 512-555-0199 (fax)",
        '<p>512-555-0142</p><h4>Fax</h4><p><a href="tel:5125550199">512-555-0199</a></p>',
        "Phone/Fax: 512-555-0142",
        '<script type="application/ld+json">{"telephone": "+15125550142",'
        ' "faxNumber": "512-555-0199"}</script>512-555-0199',
        "<p>512-555-0142<p>Site by Pixel, 512-555-0177<p>License 512-555-0188",
        "512-555-0142, not 123-456-7890, (555) 555-5555, 5125550166 or 12-512-555-0155-7",
    ],
)
def test_only_the_businesss_voice_number_is_a_phone(html):
    assert read(html).phones == ("+15125550142",)


@pytest.mark.parametrize(
    "html",
    [
        '<a href="tel:3035550136">(346) 555-0144</a>',
        '<a href="tel:3035550136"><b>Call</b> 3465550144</a>',
        '<a href="tel:3035550136"><i class="icon"></i></a> 346.555.0144',
        '<a href="tel:3035550136">346-555-0144</a><p>Nights: 303-555-0136',
        '<script type="application/ld+json">{"telephone": "3035550136"}</script>346-555-0144',
    ],
)
def test_the_number_that_visitors_see_comes_first(html):
    assert read(html).phones == ("+13465550144", "+13035550136")


WEBCO = '<a href="https://webco.example/">WebCo</a>'
WEB_SOLUTIONS = '<a href="https://webco.example/">WebCo Web Solutions</a>'


@pytest.mark.parametrize(
    "credit",
    [
        f'<p class="credits">{WEB_SOLUTIONS}. (888) 555-0171</p>',
        f'<div id="credit">{WEBCO}<br>Tel: <a href="tel:8885550171">888-555-0171</a></div>',
        '<p><span class="footer-credits">WebCo 888-555-0171</span> | <a href="/map">Map</a></p>',
        f'<p class="credits">&copy; 2024 Joe\'s. {WEBCO} (888) 555-0171, pat@webco.example</p>',
        f'<div class="powered-by">(888) 555-0171 {WEBCO}</div>',
        f"<footer>{WEB_SOLUTIONS} | (888) 555-0171 | webco@gmail.com</footer>",
        "<p>Proudly designed by WebCo, (888) 555-0171</p>",
        "<p>Plumbing websites and videos by WebCo (888) 555-0171</p>",
    ],
)
def test_the_designers_contacts_are_left_out(credit):
    page = read(f"<p>512-555-0142</p>{credit}")
    assert (page.phones, page.emails) == (("+15125550142",), ())


@pytest.mark.parametrize(
    "html",
    [
        f'<footer>512-555-0142 <span class="credits">{WEBCO}</span></footer>',
        f'<div class="footer-credits"><p>&copy; Joe\'s</p><p>512-555-0142</p>{WEBCO}</div>',
        "<title>Joe's Plumbing</title><p class=\"credits\">Joe's Plumbing, 512-555-0142</p>",
        '<p class="credits"><a href="https://wordpress.org/">WordPress</a> 512-555-0142</p>',
        '<div class="credit-application tax-credits">Financing: 512-555-0142</div>',
        '<a href="https://joes.test/web">Web design</a> 512-555-0142',
        f"{WEB_SOLUTIONS} | Call us: 512-555-0142",
    ],
)
def test_the_businesss_number_is_kept_beside_a_credit(html):
    assert read(html).phones == ("+15125550142",)


def test_a_foreign_number_needs_its_country_code():
    assert read('+44 20 7946 0123 <a href="tel:0755500100">Call</a>').phones == ("+442079460123",)


def test_profiles_are_kept_once_each():
    profiles = (
        "https://www.facebook.com/joes/",
        "https://www.facebook.com/profile.php?id=42",
        "https://x.com/joes",
        "https://www.linkedin.com/company/joes",
        "https://www.youtube.com/@joes",
    )
    again = ("//m.facebook.com/Joes?ref=page", "https://twitter.com/joes")
    assert read(links(*profiles, *again)).social_links == profiles


def test_shares_posts_and_other_peoples_profiles_are_not_kept():
    html = links(
        "https://www.facebook.com/",
        "https://www.facebook.com/wix",
        "https://www.facebook.com/sharer/sharer.php?u=x",
        "https://www.facebook.com/joes/posts/1",
        "https://twitter.com/intent/tweet",
        "https://www.instagram.com/p/abc/",
        "https://www.youtube.com/watch?v=abc",
        "https://notfacebook.com/joes",
    )
    credit = '<p>Site by <a href="https://www.instagram.com/pixel">Pixel</a>'
    assert read(html + credit).social_links == ()


@pytest.mark.parametrize(
    "html",
    [
        '<form><input type="email"><textarea></textarea></form>',
        '<form><input name="name"><input type="tel"><button>Call me back</button></form>',
        '<div><input placeholder="Email"><textarea></textarea></div>',
        '<div class="sqs-block sqs-block-form"></div>',
        '<iframe src="https://form.jotform.com/1234"></iframe>',
        '<iframe src="https://forms.vendor.test/f/9a"></iframe>',
        '<iframe src="https://vendor.test/e/9a" title="Contact Form"></iframe>',
        '<iframe src="about:blank" data-src="//vendor.test/ContactUs.aspx?id=7"></iframe>',
        '<iframe src="https://vendor.test/joes/request-a-quote"></iframe>',
    ],
)
def test_a_contact_form_is_found(html):
    assert (read(html).contact_form, read(html).forwards_to) == (HOME, None)


@pytest.mark.parametrize(
    "html",
    [
        '<form action="/contact"><input name="name"><input type="email"></form>',
        '<form><input type="email"><input type="tel"><button>Subscribe</button></form>',
        '<form><input type="email"><textarea name="g-recaptcha-response"></textarea></form>',
        '<form role="search"><input name="q"></form>',
        '<iframe src="https://vendor.test/forms/9a" title="Newsletter"></iframe>',
        '<iframe src="https://www.google.com/maps/embed?pb=1" id="contact-map"></iframe>',
        '<iframe src="https://platform.vendor.test/like?href=joes.test/contact"></iframe>',
        '<iframe name="gform_ajax_frame_1" id="contact" src="about:blank"></iframe>',
        '<form><input name="phone"><input type="password"></form>',
        '<form id="commentform"><input type="email"><textarea></textarea></form>',
    ],
)
def test_other_forms_are_not_contact_forms(html):
    assert read(html).contact_form is None


@pytest.mark.parametrize(
    ("html", "builder"),
    [
        ('<script src="https://static.parastorage.com/a.js"></script>', "wix"),
        ('<meta name="generator" content="Joomla! 4">', "joomla"),
        ('<link href="/wp-content/a.css">' * 3 + '<img src="//cdn.shopify.com/a">', "wordpress"),
        ('<body id="dmRoot">', "duda"),
        ("<p>We left Wix and WordPress", None),
    ],
)
def test_the_builder_is_known_by_assets_and_markup(html, builder):
    assert read(html).builder == builder


def test_next_pages_are_chosen_by_text_and_path():
    html = (
        '<a href="/our-team">People</a><a href="http://joes.test/about.html#top">Story</a>'
        '<a href="austin plumber"><img alt="Contact us"></a><a href="/drains">Drains</a>'
        '<a href="/about.html">Again</a>'
    )
    expected = (HOME + "austin%20plumber", "http://joes.test/about.html", HOME + "our-team")
    assert read(html).next_pages == expected


@pytest.mark.parametrize("href", ["contact.iml", "contact.php5", "c.phtml", "a.cfml?p=2", "dr.lee"])
def test_a_page_may_have_any_ending(href):
    assert read(f'<a href="{href}">Contact Us</a>').next_pages == (HOME + href,)


def test_a_backslash_in_a_link_is_a_slash():
    assert read('<a href="pages\\contact.htm">Us</a>').next_pages == (HOME + "pages/contact.htm",)


def test_no_link_from_a_page_holds_a_control_character():
    page = read(links("https://www.facebook.com/jo\x1b\x9b\u202ees", "/contact\x1b[2J\x07"))
    assert page.social_links == ("https://www.facebook.com/joes",)
    assert page.next_pages == (HOME + "contact%1B[2J%07",)


def test_next_pages_are_other_pages_of_the_same_site():
    hrefs = (
        "#contact",
        "/index.html",
        "/contact.pdf",
        "/contact.VCF",
        "www.other.com",
        "//other.test/contact",
        "mailto:",
        "//[",
    )
    assert read("".join(f'<a href="{href}">Contact</a>' for href in hrefs)).next_pages == ()


def test_next_pages_honour_the_base_and_the_port():
    html = '<base href="/site/">' + links("contact", "http://127.0.0.1:9/about")
    assert read(html, "http://127.0.0.1:8123/").next_pages == (
        "http://127.0.0.1:8123/site/contact",
    )


@pytest.mark.parametrize("charset", ["windows-1252", "utf-16"])
def test_the_parser_decodes_the_page(charset):
    body = f'<meta charset="{charset}"><p>Caf\xe9:\xa0info@joes.test'.encode(charset)
    assert read_page(body, HOME).emails == ("info@joes.test",)


@pytest.mark.parametrize(
    ("content_type", "meta", "charset"),
    [
        ("text/html; charset=windows-1252", "", "cp1252"),
        ('text/html;Charset="ISO-8859-1"', '<meta charset="utf-8">', "cp1252"),
        ("text/html; charset=utf-16le", "", "utf-16-le"),
        ("text/html; charset=macintosh", "", "mac-roman"),
        ("text/html; charset=utf-8", '<meta charset="utf-16">', "utf-8"),
        ("text/html; charset=windows-1252", "", "utf-8-sig"),
        ("text/html; charset=none", '<meta charset="punycode">', "cp1252"),
        ("text/html", "", "cp1252"),
    ],
)
def test_the_charset_is_settled_as_a_browser_settles_it(content_type, meta, charset):
    body = f"{meta}<p>Email:\xa0joe@joes.test".encode(charset)
    assert read_page(body, HOME, {"content-type": content_type}).emails == ("joe@joes.test",)


@pytest.mark.parametrize(
    ("refresh", "path"),
    [
        ("0; URL='/home'", "home"),
        ('0;url="/home" and more', "home"),
        ("5 , url = /our home", "our%20home"),
        ("0.5;/home", "home"),
        ("0; url=/joe's", "joe's"),
        ("0; url=\\a\\home?b=\\", "a/home?b=%5C"),
        ("30", None),
        ("0; url=''", None),
        ("0; url=javascript:go()", None),
    ],
)
def test_a_refresh_is_read_alike_in_a_header_and_in_the_page(refresh, path):
    in_the_page = read(f'<meta http-equiv="refresh" content="{escape(refresh)}">')
    in_a_header = read_page(b"", HOME, {"refresh": refresh})
    assert in_the_page.forwards_to == in_a_header.forwards_to == (path and HOME + path)


def test_a_full_page_is_left_only_by_a_refresh_that_a_browser_obeys_at_once():
    menu, refresh = links("/a", "/b", "/c"), '<meta http-equiv="refresh" content="{};url=/new">'
    assert read(refresh.format(0) + menu).forwards_to == HOME + "new"
    assert read(refresh.format(900) + menu).forwards_to is None
    assert read(f"<noscript>{refresh.format(0)}</noscript>{menu}").forwards_to is None


def test_depth_hides_no_address():
    deep_json = f'<script type="application/ld+json">{"[" * 50_000}</script>'
    assert read(deep_json + "<div>" * 100_000 + "info@joes.test").emails == ("info@joes.test",)


PIECES = st.sampled_from(
    [
        b'<a href="', b'">', b"</a>", b"mailto:", b"tel:+", b"http://", b"//[", b"@", b"%00",
        b"joes.test", b"/contact", b"facebook.com/", b" [at] ", b" dot ", b"512-555-0142", b"<p>",
        b"<script>", b"</script>", b"document.write(", b"unescape(", b"'", b'"', b"+", b"\\ud800",
        b'<script type="application/ld+json">', b'{"email":"', b'{"sameAs":"', b'"}', b"&#", b"%ff",
        b'<b data-cfemail="', b'<base href="', b"<form>", b"<textarea>", b"<frameset>", b"<svg>",
        b'<span style="display:none">', b'<joomla-hidden-mail first="', b'<meta charset="utf-7">',
    ]
)  # fmt: skip


@settings(max_examples=1000)
@given(st.lists(PIECES | st.binary(max_size=4), max_size=40).map(b"".join))
def test_no_bytes_make_it_raise(body):
    page = read_page(body, HOME)
    assert page.status in ("live", "parked", "refused")
    assert all(address == address.lower() and address.count("@") == 1 for address in page.emails)
