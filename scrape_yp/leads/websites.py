"""Whose a link is: the business's own website, or a page on somebody else's site."""

import re
from collections.abc import Iterator
from contextlib import suppress
from enum import StrEnum
from functools import cache, lru_cache
from typing import NamedTuple
from urllib.parse import unquote, urlsplit, urlunsplit

from publicsuffixlist import PublicSuffixList

from scrape_yp.leads.streets import street_words
from scrape_yp.leads.urls import ascii_host
from scrape_yp.words import slug


class WebsiteKind(StrEnum):
    OWN = "own"
    SOCIAL = "social"
    PLATFORM = "platform"  # a page on a booking, ordering or review site
    DIRECTORY = "directory"  # a page that this or another directory made


_HOSTS = {
    WebsiteKind.SOCIAL: """
        bsky.app facebook.com fb.com fb.me instagram.com linkedin.com linktr.ee nextdoor.com
        pinterest.com snapchat.com threads.com threads.net tiktok.com twitter.com vimeo.com wa.me
        x.com youtu.be youtube.com
    """,
    WebsiteKind.PLATFORM: """
        acuityscheduling.com airbnb.com alignable.com allmenus.com amazon.com angi.com
        angieslist.com apartments.com as.me avvo.com bbb.org beyondmenu.com birdeye.com bit.ly
        booking.com booksy.com calendly.com care.com chownow.com clover.com doordash.com ebay.com
        etsy.com eventbrite.com ezcater.com foursquare.com fresha.com g.co g.page glossgenius.com
        goo.gl google.com groupon.com grubhub.com healthgrades.com homeadvisor.com
        housecallpro.com houzz.com lawyers.com martindale.com menufy.com menupages.com
        mindbodyonline.com mytime.com opentable.com order.online porch.com postmates.com
        psychologytoday.com realtor.com resy.com schedulicity.com seamless.com setmore.com
        slicelife.com squareup.com styleseat.com theknot.com thumbtack.com tinyurl.com
        toasttab.com tripadvisor.com ubereats.com vagaro.com vitals.com webmd.com weddingwire.com
        yelp.com zillow.com zocdoc.com
    """,
    WebsiteKind.DIRECTORY: """
        citygridmedia.com citysearch.com dexknows.com dexmedia.com hub.biz insiderpages.com
        localsearch.com manta.com mapquest.com merchantcircle.com mydex.com superpages.com
        thryv.com yellowbook.com yellowpages.com yp.com ypcdn.com
    """,
}
_KINDS = {host: kind for kind, hosts in _HOSTS.items() for host in hosts.split()}
# A site on one of these is the business's own, but the domain is not. The suffix list has others.
_BUILDERS = frozenset(
    {
        "business.site", "godaddysites.com", "homestead.com", "jimdosite.com", "mystrikingly.com",
        "site123.me", "sites.google.com", "square.site", "squarespace.com", "vpweb.com",
        "webnode.page", "webs.com", "weebly.com", "wix.com", "wordpress.com", "yolasite.com",
    }
)  # fmt: skip
RESERVED_ENDINGS = ("example", "test")
_INDEX_PAGE = re.compile(r"/(?:index|default)\.\w+$")
_SMALL_WORDS = frozenset({"the", "dr", "mr"})


def kind_of(website: str | None) -> WebsiteKind | None:
    if not website:
        return None
    host = _host(website)
    return WebsiteKind.OWN if host in _BUILDERS else _KINDS.get(_tail(host), WebsiteKind.OWN)


def own_domain(website: str | None) -> str | None:
    """The registered domain, unless it is an IP address or a host that many businesses share."""
    host = _host(website or "")
    if not host or _is_number(host) or _tail(host) in _KINDS or _tail(host) in _BUILDERS:
        return None
    return _suffixes(punycode="xn--" in host).privatesuffix(host)


def has_known_suffix(host: str) -> bool:
    """Whether a word with dots in it can be a host, as St.Louis cannot."""
    is_reserved = host.rpartition(".")[2] in RESERVED_ENDINGS
    return is_reserved or bool(_suffixes(punycode=False).publicsuffix(host, accept_unknown=False))


def is_suffix(name: str) -> bool:
    """Whether domains are sold under `name`, as they are under com or co.uk."""
    found = _suffixes(only_icann=True).publicsuffix(f"a.b.{name}", accept_unknown=False)
    return found in (name, f"b.{name}")


def site_of(url: str) -> str:
    """The server that one request budget covers: the host without www., with any unusual port."""
    return re.sub(r"^www\.|:(?:80|443)$", "", urlsplit(url).netloc.lower())


def link_key(url: str) -> str:
    """What all spellings of one link share: no scheme, www., index page or slash at the end."""
    parts = urlsplit(url)
    path = _INDEX_PAGE.sub("", unquote(parts.path).lower()).rstrip("/")
    rest = urlunsplit(("", "", "", "&".join(sorted(parts.query.split("&"))), parts.fragment))
    site = site_of(url)
    with suppress(ValueError):
        site = site if site.isascii() else ascii_host(site)
    return site + path + rest


def platform_of(url: str) -> str | None:
    """The domain that was bought: wixsite.com for joe.wixsite.com."""
    host = _host(url)
    return None if _is_number(host) else _suffixes(only_icann=True).privatesuffix(host)


class Tenant(NamedTuple):
    """A listing whose website may be on a shared domain that our lists of hosts do not have."""

    name: str
    website: str
    domain: str
    phone: str | None
    street: str | None

    @property
    def is_guest(self) -> bool:
        """Whether the link is to only a part of a domain that is not named after the business."""
        if not (self._has_a_path or _host(self.website).removeprefix("www.") != self.domain):
            return False
        words, label = self._words, self.domain.partition(".")[0].replace("-", "")
        first = words[0].removesuffix("s") if words else ""
        named = (len(first) > 3 and first in label) or label.startswith("".join(words[:2]))
        return not (named or label in "".join(words))

    @property
    def kind_if_shared(self) -> WebsiteKind:
        """A subdomain, as in joe.builder.example, is the business's own site. A path is not."""
        return WebsiteKind.PLATFORM if self._has_a_path else WebsiteKind.OWN

    def is_unrelated_to(self, other: "Tenant") -> bool:
        """Whether the two share no website, phone, name or street, as branches would."""
        pairs = zip(self._marks(), other._marks(), strict=True)
        return not any(one and one == another for one, another in pairs)

    def _marks(self) -> Iterator[object]:
        """The values that related listings may share, with the cheapest to compute first."""
        yield from (self.website, self.phone)
        yield self._words[:2]
        yield street_words(self.street)

    @property
    def _has_a_path(self) -> bool:
        url = urlsplit(self.website)
        return bool(url.query or url.fragment or url.path.strip("/"))

    @property
    def _words(self) -> list[str]:
        return [word for word in slug(self.name).split("-") if word not in _SMALL_WORDS]


@lru_cache(maxsize=256)  # each card asks several times
def _host(url: str) -> str:
    return urlsplit(url).hostname or ""


def _tail(host: str) -> str:
    return ".".join(host.split(".")[-2:])


def _is_number(host: str) -> bool:
    return ":" in host or host.rpartition(".")[2].isdigit()


@cache
def _suffixes(*, punycode: bool = False, only_icann: bool = False) -> PublicSuffixList:
    """The public suffix list. Punycode is optional, since it takes most of the time to load."""
    return PublicSuffixList(accept_encoded_idn=punycode, only_icann=only_icann)
