"""The made-up businesses' own websites, with real ones' traps, and what a visit should find."""

import random
import re
import time
from collections.abc import Mapping, Sequence
from enum import Enum, auto
from html import escape

from msgspec.structs import replace

from scrape_yp.leads.company import Company, Person, WebsiteStatus
from scrape_yp.practice import faults
from scrape_yp.practice.loopback_hosts import Ports
from scrape_yp.practice.markup import dialled
from scrape_yp.practice.pages import Reply
from scrape_yp.practice.site import Exchange
from scrape_yp.words import slug

NETWORKS = ("127.0.0.1/32",)  # for `allowed_networks`


class Style(Enum):
    LINK_AT_HOME = auto()
    TEXT_ON_CONTACT_PAGE = auto()
    CLOAKED = auto()
    SLOW = auto()
    ONLY_A_FORM = auto()
    PARKED = auto()
    DISALLOWED = auto()
    DEAD = auto()
    SILENT = auto()


class Naming(Enum):
    """Whom a website names, and where."""

    OWNER_AT_HOME = auto()
    OWNER_ON_ABOUT_PAGE = auto()
    OWNER_WITH_ADDRESS = auto()  # on the About page, beside the general address
    REVIEWER = auto()
    DESIGNER = auto()


_NAMINGS = {
    Naming.OWNER_AT_HOME: 18, Naming.OWNER_ON_ABOUT_PAGE: 12, Naming.OWNER_WITH_ADDRESS: 10,
    Naming.REVIEWER: 35, Naming.DESIGNER: 25,
}  # fmt: skip
_FIRST_NAMES = ("Jane", "John", "Mary", "Richard", "Ann", "Tom")
_LAST_NAMES = ("Poe", "Roe", "Sample", "Testwell", "Madeup")
_OUTSIDERS = {
    Naming.REVIEWER: "<p>&ldquo;Fine work.&rdquo;</p><p>Pat Madeup, Owner of Otherco</p>",
    Naming.DESIGNER: "<p>Website designed by Sam Madeup, Founder of Pixelco</p>",
}

# Made up. Silent sites are left out, since each takes half a minute.
USUAL_MIX = {
    Style.LINK_AT_HOME: 27, Style.TEXT_ON_CONTACT_PAGE: 18, Style.CLOAKED: 5, Style.SLOW: 4,
    Style.ONLY_A_FORM: 30, Style.PARKED: 5, Style.DISALLOWED: 3, Style.DEAD: 8,
}  # fmt: skip

_UNREAD = {
    Style.PARKED: (WebsiteStatus.PARKED, None),
    Style.DISALLOWED: (WebsiteStatus.REFUSED, "its robots.txt disallows the page"),
    Style.DEAD: (
        WebsiteStatus.DEAD,
        "the connection was refused or could not be made (curl code 7)",
    ),
    Style.SILENT: (WebsiteStatus.DEAD, "the request timed out (curl code 28)"),
}
_ROBOTS = Reply(200, b"User-agent: *\nDisallow: /private/\n", {"Content-Type": "text/plain"})
_PARKED = b"<html><title>This domain is for sale</title><p>Write to sales@broker.example</p></html>"
_TRAPS = """
<style>/* Font by someone.else@gmail.com */ .logo{background:url(logo@2x.png)}</style>
<script>var form={placeholder:"user@domain.com"},dsn="https://0a1b2c3d4e5f6a7b@sentry.io/1"</script>
<link rel="stylesheet" href="/wp-content/themes/plain/style.css">"""
_FOOTER = """<footer><a href="https://www.facebook.com/sharer/sharer.php?u=here">Share</a>
<p>Website designed by <a href="mailto:studio@webdesigner.example">Pixel Studio</a></p></footer>"""
_FORM = """<form method="post"><input name="name"><input type="email" name="email">
<textarea name="message"></textarea><button>Send</button></form>"""
_SERVICES = (
    '<div class="card"><h3>Our work</h3><p>It is made up, and done <b>well</b>.</p></div>' * 150
)
_SCRIPT = "function show(e){return e&&e.classList.toggle('open')}\n" * 1500
_SLOW = 0.4  # seconds


class Websites:
    """Each website is a folder on a loopback port.

    `hosts` is a number of ports, or the ports of an earlier run, to serve on again.
    Every answer takes at least `delay` seconds.
    """

    def __init__(
        self,
        server: Ports,
        hosts: int | Sequence[int],
        mix: Mapping[Style, int] = USUAL_MIX,
        delay: float = 0,
    ) -> None:
        wanted = [0] * hosts if isinstance(hosts, int) else hosts
        self._mix, self._delay = mix, delay
        self._businesses: dict[str, Company] = {}
        # A tenth refuse connections, and a tenth never answer.
        answers = [None, faults.silence, *[self._answer] * 8]
        self.ports = [server.open(answers[n % 10], port) for n, port in enumerate(wanted)]
        self._hosts = {
            Style.DEAD: self.ports[::10],
            Style.SILENT: self.ports[1::10],
            Style.LINK_AT_HOME: [port for n, port in enumerate(self.ports) if n % 10 > 1],
        }

    def hosting(self, business: Company) -> Company:
        """The business, with its website, if it has one, moved here."""
        if not business.website:
            return business
        style = self._style(business.ypid)
        ports = self._hosts.get(style, self._hosts[Style.LINK_AT_HOME])
        folder = "private/" if style is Style.DISALLOWED else ""
        url = f"http://127.0.0.1:{ports[int(business.ypid) % len(ports)]}/{folder}{business.ypid}/"
        self._businesses[business.ypid] = moved = replace(business, website=url, domain=None)
        return moved

    def gives_address(self, business: Company) -> bool:
        style = self._style(business.ypid)
        return bool(business.website) and style not in (*_UNREAD, Style.ONLY_A_FORM)

    def visited(self, business: Company) -> Company:
        """The business as it is stored after a perfect visit to its website."""
        if not business.website:
            return business
        if (style := self._style(business.ypid)) in _UNREAD:
            status, note = _UNREAD[style]
            return replace(business, website_status=status, website_note=note)
        contact = f"{business.website}reach-us"
        on_contact_page = style in (Style.TEXT_ON_CONTACT_PAGE, Style.ONLY_A_FORM)
        business = replace(
            business,
            website_status=WebsiteStatus.LIVE,
            website_builder="wordpress",
            contact_form=contact if on_contact_page else None,
        )
        if not self.gives_address(business):
            return business
        source = business.email_source or (contact if on_contact_page else business.website)
        return replace(business, emails=(*business.emails, _address(business)), email_source=source)

    def owner(self, business: Company) -> Person | None:
        """Whom a perfect visit finds, if it looks for a person."""
        style = self._style(business.ypid)
        return _owner(business, style) if business.website and style not in _UNREAD else None

    def _style(self, ypid: str) -> Style:
        return random.Random(f"website {ypid}").choices([*self._mix], [*self._mix.values()])[0]

    def _answer(self, exchange: Exchange) -> None:
        time.sleep(self._delay)
        path = re.fullmatch(r"(?:/private)?/(\d+)/(reach-us|our-story)?", exchange.path)
        if not (path and (business := self._businesses.get(path[1]))):
            return exchange.send(_ROBOTS if exchange.path == "/robots.txt" else Reply(404, b"No"))
        style = self._style(business.ypid)
        time.sleep(_SLOW if style is Style.SLOW else 0)
        body = _PARKED if style is Style.PARKED else _page(business, style, path[2])
        return exchange.send(Reply(200, body))


def _address(business: Company) -> str:
    return f"office@{slug(business.name)}.example"


def _naming(business: Company) -> Naming:
    return random.Random(f"naming {business.ypid}").choices([*_NAMINGS], [*_NAMINGS.values()])[0]


def _owner(business: Company, style: Style) -> Person | None:
    if (naming := _naming(business)) in _OUTSIDERS:
        return None
    chance = random.Random(f"owner {business.ypid}")
    first, last = chance.choice(_FIRST_NAMES), chance.choice(_LAST_NAMES)
    has_address = naming is Naming.OWNER_WITH_ADDRESS and style is not Style.ONLY_A_FORM
    address = f"{first.lower()}@{slug(business.name)}.example" if has_address else None
    return Person(first, last, chance.choice(("Owner", "Founder", "President")), address)


def _people(business: Company, style: Style, path: str | None) -> str:
    naming, owner = _naming(business), _owner(business, style)
    if owner is None:
        return _OUTSIDERS[naming]
    if path != (None if naming is Naming.OWNER_AT_HOME else "our-story"):
        return ""
    addresses = f"<p>Write to {_address(business)} or {owner.email}</p>" if owner.email else ""
    return f"<div><h3>{owner.name}</h3><p>{owner.title}</p>{addresses}</div>"


def _page(business: Company, style: Style, path: str | None) -> bytes:
    address, name = _address(business), escape(business.name)
    if path == "our-story":
        content = "<h2>Our story</h2>"
    elif path == "reach-us":
        shown = "" if style is Style.ONLY_A_FORM else f"Email: {address.replace('@', ' [at] ')}"
        content = f"<p>{shown}</p>{_FORM}"
    elif style is Style.CLOAKED:
        cloak = bytes([0x5A, *(byte ^ 0x5A for byte in address.encode())]).hex()
        content = f'<a href="/cdn-cgi/l/email-protection#{cloak}">Write to us</a>'
    elif style in (Style.LINK_AT_HOME, Style.SLOW):
        content = f'<a href="mailto:{address}?subject=Hello">Write to us</a>'
    else:
        content = ""
    return (
        f'<!DOCTYPE html><html><head><meta charset="utf-8"><title>{name}</title>{_TRAPS}</head>'
        f'<body><nav><a href="./">Home</a> <a href="reach-us">Contact Us</a> '
        f'<a href="our-story">Our Story</a></nav><h1>{name}</h1>'
        f"<p>Call {dialled(business.phone or '')}</p>{content}"
        f"{_people(business, style, path)}{_SERVICES}{_FOOTER}"
        f"<script>{_SCRIPT}</script></body></html>"
    ).encode()
