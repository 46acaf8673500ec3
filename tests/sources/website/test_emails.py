"""Which addresses a page gives as the business's own, and in what order."""

import pytest

from scrape_yp.sources.website.page import read_page

HOME = "https://www.joes.test/"
INFO = "info@joes.test"


def emails(html, url=HOME):
    return read_page(f"<title>Joe's Plumbing</title><body>{html}".encode(), url).emails


def cloudflare(text):
    return "5a" + bytes(byte ^ 0x5A for byte in text.encode()).hex()


def described(json):
    return f'<script type="application/ld+json">{json}</script>'


@pytest.mark.parametrize(
    "html",
    [
        '<a href="mailto:info@joes.test">Write</a>',
        '<a href=" MailTo: Info@Joes.TEST?subject=Hi&cc=x@other.test">Write</a>',
        '<a href="mailt&#111;:info&#64;j%6Fes.test">Write</a>',
        '<a href="mailto:%20info%40joes.test">Write</a>',
        '<a href="mailto:Joe%20%3Cinfo@joes.test%3E">Write</a>',
        '<a href="mailto:?to=info@joes.test">Write</a>',
        '<a href="mailto:info@mysite.com">info@joes.test</a>',
        '<a href="mailto:hi@template.test">info@joes.test</a>',
        '<i>questions</i><a href="mailto:info@joes.test">info@joes.test</a>',
        '<a href="http://info@joes.test/">Write</a>',
        '<map><area href="mailto:info@joes.test"></map>',
        "Write to info@joes.test.",
        "Write to 'info@joes.test'",
        "Write to...info@joes.test",
        "512-555-0142info@joes.test",
        "<b>info</b><i>@</i>joes<wbr>.test",
        "<span>i</span><span>nfo@joes.te</span><span>st</span>",
        "in\u200bfo@joes.test",
        "<div>Austin</div><div>info@joes.test</div><div>Hours</div>",
        "Austin<br>info@joes.test<br>Hours",
        "<span>Email</span><span>info@joes.test</span><span>Phone</span>",
        'info@<span style="display:none">remove</span>joes.test',
        '<span style="unicode-bidi:bidi-override;direction:rtl">tset.seoj@ofni</span>',
        "info [at] joes [dot] test",
        "info(AT)joes.test",
        "<i>info</i> {<b>at</b>} <i>joes {dot} test</i>",
        "Write to us at info at joes dot test",
        "info @ joes.test",
        "E-mail: info at joes.test",
        described('{"@graph": [{"contactPoint": {"email": "mailto:info@joes.test"}}]}'),
        described('//<![CDATA[\n{"email": ["info&#64;joes.test"]};\n//]]>'),
        '<meta itemprop="email" content="info@joes.test">',
        '<form action="https://forms.test/info@joes.test"></form>',
        '<form action="mailto:info@joes.test"></form>',
        '<form><input type="hidden" name="recipient" value="info@joes.test"></form>',
        f'<a href="/cdn-cgi/l/email-protection#{cloudflare(INFO)}">Write</a>',
        f'<span data-cfemail="{cloudflare(INFO)}">[email protected]</span>',
        '<joomla-hidden-mail first="aW5mbw==" last="am9lcy50ZXN0">Hidden</joomla-hidden-mail>',
        '<a data-enc-email="vasb[at]wbrf.grfg">Write</a>',
        '<a data-user="info" data-domain="joes.test">Write</a>',
        "<script>var p = 'ma' + 'il' + 'to'; var addy1 = '&#105;nfo' + '&#64;';"
        " addy1 = addy1 + 'joes' + '&#46;' + 'test'; document.getElementById('cloak1').innerHTML"
        " += '<a href=\\'' + p + ':' + addy1 + '\\'>Write<\\/a>';</script>",
        '<script>u = "info"; document.write(u + "@"); document.write("joes.test")</script>',
        '<script>document.write(unescape("info%40joes.test"))</script>',
        "<button onclick=\"location.href='mailto:' + 'info' + '@joes.test'\">Write</button>",
    ],
)
def test_an_address_is_read_in_every_form(html):
    assert emails(html) == (INFO,)


@pytest.mark.parametrize(
    ("html", "address"),
    [
        ("joe.b@gmail.com.We answer fast", "joe.b@gmail.com"),
        ("joe.b@gmail.comPhone", "joe.b@gmail.com"),
        ("<b>joe.b@gmail.com</b><b>www.joes.test</b>", "joe.b@gmail.com"),
        ("<span>J</span><span>oeB@gmail.com</span>", "joeb@gmail.com"),
        ("<span>JoesPlumbing</span><span>512@gmail.com</span>", "joesplumbing512@gmail.com"),
        ("joe77 at gmail.com", "joe77@gmail.com"),
        ("joe dot b at gmail dot com", "joe.b@gmail.com"),
        ("o'neil@joes.com.au", "o'neil@joes.com.au"),
        ("jane@parent-firm.test", "jane@parent-firm.test"),
        ("<footer>Powered by WordPress | joe@gmail.com</footer>", "joe@gmail.com"),
        ("<footer>joe@gmail.com | Site by Pixel</footer>", "joe@gmail.com"),
        ("Order a cake designed by Jane from jane@gmail.com", "jane@gmail.com"),
        ('<p class="preview">joe@gmail.com</p>', "joe@gmail.com"),
    ],
)
def test_an_address_need_not_be_on_the_sites_domain(html, address):
    assert emails(html) == (address,)


@pytest.mark.parametrize(
    "html",
    [
        "Find us at joes.test, or e-mail us at joes.test/contact",
        "More info at joes.test",
        "Great pipes at joes dot test",
        "Follow us @joes.test or on Instagram @joes.pizza",
        "Email Joe at joes.test",
        "filler@godaddy.com info@mysite.com you@example.com yourname@joes.test name@email.com",
        "noreply@joes.test do-not-reply@joes.test",
        'logo@2x.png hero@large.jpg <img src="a@2x.png" alt="joe@gmail.com">',
        "https://0123456789abcdef0123456789abcdef@errors.test/1",
        '<script>var help = {to: "help@plugin.test"}; var a = "mailto:b@plugin.test"</script>',
        "<style>/* by fonts@gmail.com */</style><!-- old@joes.test -->",
        '<input placeholder="jo@joes.test" value="jo@joes.test"><textarea>a@joes.test</textarea>',
        '<a href="mailto:?subject=Look&body=joe@gmail.com">Share</a><a href="mailto:">Write</a>',
        f'<a href="/cdn-cgi/l/email-protection#{cloudflare("?body=a@joes.test")}">Share</a>',
        '<a href="https://www.tiktok.com/@joes.pizza">TikTok</a>',
        'Website designed and hosted by <a href="mailto:pat@gmail.com">Pat</a>',
        "\u00a9 2024 Joe's. Designed by Pixel (pat@pixel.test)",
        '<a href="mailto:pat@pixel.test">Webmaster</a>',
        '<p>Site by <a href="https://pixel.test/">Pixel</a></p><p>Hi</p><p>hi@pixel.test</p>',
        '<div class="testimonial-item"><p>Great work</p><cite>sam@gmail.com</cite></div>',
        '"Great work!" - Sam, sam@gmail.com',
        described('{"review": [{"author": {"email": "sam@gmail.com"}}]}'),
        "help@accessibe.com complaints@plumbing.texas.gov board@tsbpe.state.tx.us",
        "You may lodge a complaint with the board at desk@board.test",
    ],
)
def test_a_trap_gives_no_address(html):
    assert emails(html) == ()


def test_a_privacy_policy_gives_only_addresses_that_look_like_the_businesss():
    html = "<p>dpo@tracker.test</p><p>privacy@joes.test</p><p>joe@joesplumbing.test</p>"
    found = emails(html, HOME + "privacy-policy")
    assert found == ("joe@joesplumbing.test", "privacy@joes.test")


def test_a_link_may_have_several_recipients():
    html = '<a href="mailto:al@joes.test,bo@joes.test;%20cy@joes.test">Write</a>'
    assert emails(html) == ("al@joes.test", "bo@joes.test", "cy@joes.test")


def test_addresses_side_by_side_stay_apart():
    assert emails("<b>al@gmail.com</b><b>bo@gmail.com</b>") == ("al@gmail.com", "bo@gmail.com")


def test_the_front_desk_comes_first_and_roles_last():
    html = "jobs@joes.test, pat@other.test, joe@gmail.com, info@joes.test"
    assert emails(html) == (INFO, "joe@gmail.com", "pat@other.test", "jobs@joes.test")


@pytest.mark.parametrize("branch", ["austin@joes.test", "maria@joes.test"])
def test_a_branch_comes_before_head_office(branch):
    html = f"<header>{INFO}</header><p>{branch}</p><footer>{INFO}</footer>"
    assert emails(html, HOME + "locations/austin-tx") == (branch, INFO)


def test_a_site_may_be_on_an_ip_address():
    html = "info@joes-plumbing.example"
    assert emails(html, "http://127.0.0.1:8123/") == (html,)


def test_ten_addresses_are_the_most():
    assert len(emails(" ".join(f"agent{n}@joes.test" for n in range(40)))) == 10


@pytest.mark.parametrize(
    "html",
    [
        '<p>Photography by <a href="mailto:kate@kate.test">Kate</a></p>',
        "<p>by mike@seo.test | 3 March</p>",
        "<p>Send mail to kevin@kweb.test with questions or comments about this web site.</p>",
        "<p>In a crisis, write to help@listening.test</p>",
        "<p>Listing courtesy of Bill Ames, bill@homes.test</p>",
        "<p>Enter your address (e.g. john.smith@gmail.com)</p>",
        "<p>jos\ufffd.perez@gmail.com</p>",
    ],
)
def test_somebody_else_who_is_named_in_passing_is_left_out(html):
    assert emails(f"{html}<p>{INFO}</p>") == (INFO,)


@pytest.mark.parametrize(
    ("html", "address"),
    [
        ("Managed by Sue Hill: sue.hill@gmail.com", "sue.hill@gmail.com"),
        ("Vendor inquiries: market@downtown.test", "market@downtown.test"),
        ("infoNOSPAM@joes.test (remove NOSPAM)", INFO),
        ("info@nospam.joes.test", INFO),
    ],
)
def test_the_owner_is_not_taken_for_somebody_else(html, address):
    assert emails(html) == (address,)


@pytest.mark.parametrize(
    "before",
    [
        "Weston, CT", "Weston CT", "WESTON,CT", "Weston, CT 06883", "Weston</span><span>CT",
        "Weston, </span><span>CT", "12 Main St, Suite B", "12 Main St #4", "Route 7", "Open 24/7",
        "9:00-5:00", "CT", "Hours: 9am-5pm",
        "9am to 5 pm", "Open daily", "We are open daily.", "Email us today",
        'questions<i class="fa fa-envelope"></i>', 'hi<img src="at.png">',
    ],
)  # fmt: skip
def test_the_end_of_the_text_before_an_address_is_no_part_of_it(before):
    assert emails(f"<span>{before}</span><span>eva7@gmail.com</span>") == ("eva7@gmail.com",)


@pytest.mark.parametrize("lead", ["", "Email: ", "Write to ", "Weston, CT | ", "Eva Smith: "])
@pytest.mark.parametrize("address", ["eva.smith7@gmail.com", "24hourjoe@gmail.com"])
def test_an_address_is_joined_wherever_a_tag_divides_it(lead, address):
    for at in range(1, len(address)):
        divided = f"<span>{lead}{address[:at]}</span><b>{address[at:]}</b>"
        assert emails(divided) == (address,), divided


@pytest.mark.parametrize(
    "html",
    [
        "pat.o&#8217;neil@gmail.com",
        "&lsquo;pat.o&lsquo;neil@gmail.com&rsquo;",
        "pat.o&acute;neil@gmail.com",
        "pat.o\xe2\u20ac\u2122neil@gmail.com",
        "pat.o<span>&rsquo;</span>neil@gmail.com",
        "pat.o&rsquo;neil at gmail dot com",
        '<a href="mailto:pat.o%E2%80%99neil@gmail.com">Write</a>',
    ],
)
def test_any_apostrophe_is_part_of_the_name(html):
    assert emails(html) == ("pat.o'neil@gmail.com",)


def test_the_end_of_a_name_is_never_taken_for_the_whole():
    assert emails("pat&#8209;neil@joes&#8209;drains.test") == ("pat-neil@joes-drains.test",)
    assert emails("r&amp;d@joes.test, jose\u0301.perez@gmail.com") == ()


@pytest.mark.parametrize(
    "html",
    [
        f'<a href="mailto:{INFO}">joe@gmail.com</a>',
        f'<a href="mailto:{INFO}">Write</a> <a href="mailto:{INFO}">joe@gmail.com</a>',
        f'<p><a href="mailto:{INFO}"><i class="icon"></i></a> joe@gmail.com</p>',
    ],
)
def test_the_address_that_visitors_see_comes_first(html):
    assert emails(html) == ("joe@gmail.com", INFO)
